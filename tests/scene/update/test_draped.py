"""A draped cable through drags, edits of the scene, frames, undo and reopening."""

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.scene.data import caches
from catenary.solver.general import resting
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture
def solves(monkeypatch):
    """Lists the piles that are settled."""
    found, real = [], resting.settle
    monkeypatch.setattr(resting, "settle", lambda *given: found.append(given[0]) or real(*given))
    return found


def over_a_crate(y=0, **settings):
    a, b = stage.empties((-2, y, 0.5), (2, y, 0.5))
    crate = rooms.crate((0, y, 0.5))
    return api.hang(a, b, collide="SCENE", **{"length_factor": 0.5} | settings), b, crate


def drag(anchor, *places, steps=15):
    for place in places:
        for each in np.linspace(anchor.location, place, steps + 1)[1:]:
            anchor.location = each
            bpy.context.view_layer.update()


def test_a_drag_goes_on_without_a_jump_and_is_saved(tmp_path, solves):
    rooms.floor()
    cable, end, _ = over_a_crate()
    for _ in range(20):
        before = stage.line(cable)
        end.location.y += 0.02
        assert abs(stage.line(cable) - before).max() < 0.06
    dragged = stage.line(cable)
    solves.clear()
    stage.reopen(tmp_path / "dragged.blend")
    cable = bpy.data.objects["Cable"]
    stage.select(cable)
    bpy.ops.catenary.rebuild()
    assert np.array_equal(stage.line(cable), dragged)
    assert api.measure(cable).polyline(96)[0] == approx(dragged, abs=1e-6)
    assert not solves


def test_it_does_not_creep_when_it_is_settled_again_and_again():
    rooms.floor().rotation_euler.x = 0.3
    a, b = stage.empties((-2, 0, 0.5), (2, 0, 0.5))
    before = stage.line(cable := api.hang(a, b, collide="SCENE", length_factor=0.6))
    drag(b, *[(2, 0, 0.5001), (2, 0, 0.5)] * 25, steps=1)
    assert abs(stage.line(cable) - before).max() < 0.01


@pytest.mark.parametrize("shape", [{"length": 5}, {"length_factor": 0.1}])
@pytest.mark.slow
@pytest.mark.once
def test_a_drag_pulls_it_round_a_leg_until_it_is_dropped_again(shape):
    rooms.floor(), rooms.put("Desk", rooms.desk((0, 0, 0)))
    a, b = stage.empties((-1, -1, 0.1), (2, -1, 0.1))
    cable = api.hang(a, b, collide="SCENE", radius=0.008, **shape)
    drag(b, (1.5, 0, 0.1), (0, 0, 0.1), steps=30)
    rooms.assert_clear(cable)
    assert stage.line(cable)[:, 0].max() > 0.68
    cable.catenary.length_factor = 0.02
    assert stage.line(cable)[:, 0].max() > 0.68
    api.drop_again(cable)
    assert stage.line(cable)[:, 0].max() < 0.05


def test_undo_gives_the_very_same_shape():
    rooms.floor()
    cable, end, _ = over_a_crate()
    first = stage.line(cable)
    bpy.ops.ed.undo_push()
    drag(end, (1.5, 1.5, 0.5), (2, 0, 0.5))
    dragged = stage.line(cable)
    assert abs(dragged - first).max() > 0.05
    bpy.ops.ed.undo_push()
    for step, line in ((bpy.ops.ed.undo, first), (bpy.ops.ed.redo, dragged)):
        step()
        cable = bpy.data.objects["Cable"]
        assert np.array_equal(stage.line(cable), line)
        assert api.measure(cable).polyline(96)[0] == approx(line, abs=1e-6)


def test_an_obstacle_settles_the_cables_near_it_and_no_others(solves):
    rooms.floor()
    (near, _, crate), (far, *_) = over_a_crate(), over_a_crate(y=3)
    untouched = stage.line(far)
    solves.clear()

    def raise_vertices():
        for vertex in crate.data.vertices:
            vertex.co.z += 0.2 * (vertex.co.z > 0)

    for edit, top in (
        (lambda: setattr(crate.location, "z", 0.3), 0.8),
        (raise_vertices, 1),
        (lambda: bpy.data.objects.remove(crate), 0.48),
    ):
        edit()
        assert stage.line(near)[:, 2].max() == approx(top + 0.03, abs=0.03)
        rooms.assert_clear(near)
    assert len(solves) == 3
    assert np.array_equal(stage.line(far), untouched)


def test_obstacles_come_and_go():
    rooms.floor()
    cable, _, crate = over_a_crate(length_factor=0.2)
    bpy.data.objects.remove(crate)
    assert stage.line(cable)[48, 2] == approx(0.02, abs=0.002)
    crate = rooms.crate((0, 3, 0.15), (0.6, 1, 0.3))
    for _ in range(40):
        crate.location.y -= 0.075
        rooms.assert_clear(cable)


def test_it_gains_no_length_from_a_route_that_it_does_not_take():
    rooms.floor()
    crate = rooms.crate((0, 0.6, 0.5))
    cable = api.hang((-2, 0, 0.02), (2, 0, 0.02), collide="SCENE")
    for _ in range(20):
        crate.location.y -= 0.015
        assert rooms.length(stage.line(cable)) == approx(4.22, abs=0.025)  # Over it is 5.4.
    assert stage.line(cable)[:, 2].max() < 0.05


def test_an_obstacle_in_edit_mode_counts():
    rooms.floor()
    cable, _, crate = over_a_crate()
    stage.select(crate)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, -0.3))
    assert stage.line(cable)[:, 2].max() == approx(0.73, abs=0.03)


@pytest.mark.parametrize(
    ("place", "cause"), [((0, 0, 0.5), 'inside "Crate"'), ((4, 0, 0.5), "too short")]
)
def test_a_fault_keeps_the_last_good_shape(place, cause):
    rooms.floor()
    cable, end, _ = over_a_crate()
    cable.catenary.length = 5
    before = stage.line(cable)
    end.location = place
    assert cause in api.message(cable)
    assert np.array_equal(stage.line(cable), before)
    end.location = 2, 0, 0.5
    assert api.message(cable) == ""
    assert np.array_equal(stage.line(cable), before)


def test_a_frame_does_not_depend_on_the_one_before(scene):
    rooms.floor()
    cable, end, crate = over_a_crate()
    upper = api.hang((-1.2, -2, 0), (-1.2, 2, 0), collide="SCENE")
    stage.key(end, "location", {10: (2, 1, 1), 1: (2, 0, 0.5)})
    stage.key(crate, "location", {10: (-0.3, 0, 0.7), 1: (0, 0, 0.5)})
    first = np.vstack((stage.line(cable), stage.line(upper)))
    seen = {1: first}
    for frame in (*range(1, 11), 3, 9, 1, 5, 10):
        scene.frame_set(frame)
        line = np.vstack((stage.line(cable), stage.line(upper)))
        assert np.array_equal(seen.setdefault(frame, line), line), frame
        rooms.assert_clear(cable)
        if frame == 9:
            caches.clear_all()
    baked = api.bake(cable, 1, 10)
    scene.frame_set(4)
    assert np.array_equal(stage.line(cable), seen[4][:97])
    key = baked.data.shape_keys.key_blocks["Frame 4"]
    assert stage.to_world(baked, [each.co for each in key.data]) == approx(seen[4][:97], abs=1e-6)


def test_a_render_shows_the_saved_shape_with_no_solve(scene, tmp_path, solves):
    rooms.floor().hide_render = True
    cable, *_ = over_a_crate(radius=0.05)
    line = stage.line(cable)
    solves.clear()
    stage.front_camera(centre=(0, 0), width=5)
    scene.frame_end = 2
    stage.render(tmp_path / "frame", animation=True)
    assert not solves
    assert np.array_equal(stage.line(cable), line)


def crossing_cables():
    rooms.floor()
    settings = {"collide": "SCENE", "length_factor": 0.01}
    a, b = stage.empties((-2, 0, 0), (2, 0, 0))
    return api.hang(a, b, name="Z", **settings), api.hang(
        (0, -2, 0), (0, 2, 0), name="Y", **settings
    )


def tops(*cables):
    return [stage.line(cable)[:, 2].max() for cable in cables]


def test_the_order_of_a_pile_survives_renaming_and_reopening(tmp_path):
    lower, upper = crossing_cables()
    lower.name, upper.name = "Lower", "Cable"
    stage.reopen(tmp_path / "pile.blend")
    lower, upper = bpy.data.objects["Lower"], bpy.data.objects["Cable"]
    api.drop_again(upper), api.drop_again(lower)
    assert tops(lower, upper) == approx((0.02, 0.06), abs=0.005)
    lower.catenary.radius = 0.04
    assert tops(lower, upper) == approx((0.04, 0.1), abs=0.01)


@pytest.mark.parametrize("way", ["delete", "off", "move"])
def test_a_cable_falls_when_the_one_beneath_it_goes(way):
    lower, upper = crossing_cables()
    assert tops(upper) == approx([0.06], abs=0.005)
    if way == "delete":
        bpy.data.objects.remove(lower)
    elif way == "off":
        lower.catenary.collide = "NONE"
    else:
        bpy.data.objects["A"].location.y = bpy.data.objects["B"].location.y = 4
    assert tops(upper) == approx([0.02], abs=0.005)


def test_a_copy_lies_on_its_original(scene):
    lower, _ = crossing_cables()
    scene.collection.objects.link(copy := lower.copy())
    copy.catenary.anchors[0].object, copy.catenary.anchors[1].object = stage.empties(
        (-2, 1, 0), (1, -1, 0)
    )
    assert rooms.apart(stage.line(copy), stage.line(lower)) > 0.038
    assert tops(lower) == approx([0.02], abs=0.005)


def test_what_is_made_from_it_is_no_obstacle():
    rooms.floor()
    cable, *_ = over_a_crate()
    line = stage.line(cable)
    api.game_mesh(cable), api.to_armature(cable), api.bake(cable, 1, 2)
    assert np.array_equal(stage.line(cable), line)


def test_a_cable_that_hangs_from_it_follows_an_obstacle():
    rooms.floor()
    cable, _, crate = over_a_crate()
    hung = api.hang(api.Anchor(cable, place=0.5), (0, 0, 3))
    crate.location.z = 0.2
    line = rooms.dense(stage.line(cable), 1e-3)
    assert stage.line(hung)[0] == approx(line[len(line) // 2], abs=0.02)
    assert rooms.apart(stage.line(hung)[:1].repeat(2, axis=0), line) < 1e-3
    assert stage.line(hung)[0, 2] == approx(0.72, abs=0.01)


def test_collide_is_turned_on_and_off_again():
    rooms.floor(), rooms.crate()
    cable = api.hang((-2, 0, 0.5), (2, 0, 0.5))
    free = stage.line(cable)
    cable.catenary.collide = "SCENE"
    rooms.assert_clear(cable)
    draped = stage.line(cable)
    for mode in ("LENGTH", "SAG", "FACTOR"):
        cable.catenary.mode = mode
        assert stage.line(cable) == approx(draped, abs=5e-3)
    stage.select(cable)
    bpy.ops.catenary.drag_handle(kind="BELLY", offset=(0, 0, 0.2))
    assert rooms.length(stage.line(cable)) == approx(rooms.length(draped) + 0.4, abs=0.05)
    cable.catenary.collide, cable.catenary.length_factor = "NONE", 0.05
    assert stage.line(cable) == approx(free, abs=1e-6)


def test_a_new_style_is_worn_though_a_frame_change_comes_first(scene):
    cable, *_ = over_a_crate()
    cable.catenary.style = "LINE"
    scene.frame_set(2)
    assert len(stage.surface(cable)) == 97


@pytest.mark.parametrize(("degrees", "scale"), [(45, 1), (180, 1), (0, 0.5)])
def test_a_set_that_is_turned_or_scaled_keeps_its_cable_as_long(degrees, scale):
    whole, floor = stage.add("Set"), rooms.floor()
    cable, _, crate = over_a_crate(length_factor=0.3)
    for part in (floor, crate, *(anchor.object for anchor in cable.catenary.anchors)):
        part.parent = whole
    before = rooms.length(stage.line(cable))
    whole.rotation_euler.z, whole.scale = np.radians(degrees), (scale,) * 3
    rooms.assert_clear(cable)
    assert rooms.length(stage.line(cable)) == approx(scale * before, rel=0.01)
