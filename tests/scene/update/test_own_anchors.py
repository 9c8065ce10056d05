"""Moving, copying and deleting a cable that has anchors of its own, and what holds an anchor."""

import math

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.viewport import hang_tool
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def at_cursor():
    stage.select()
    bpy.ops.catenary.add_at_cursor()
    bpy.context.view_layer.update()
    return bpy.context.object


def clicked(*anchors, stroke=()):
    cable = hang_tool.cable_from_clicks(hang_tool.encode_clicks(anchors, stroke), {})
    bpy.context.view_layer.update()
    return cable


def assert_ends(cable, *ends):
    np.testing.assert_allclose(stage.line(cable)[[0, -1]], ends, atol=2e-5)


def names():
    bpy.context.view_layer.update()
    return sorted(bpy.data.objects.keys())


def test_it_takes_its_empties_along_and_turns_with_them():
    cable = at_cursor()
    cable.location.z += 3
    stage.assert_hangs(stage.line(cable), (-2, 0, 3), (2, 0, 3), factor=0.05)
    cable.rotation_euler.z = math.pi / 2
    assert_ends(cable, (-2, 0, 3), (-2, 4, 3))
    assert names() == ["Anchor", "Anchor.001", "Cable"]


def test_it_takes_points_and_places_on_surfaces_but_not_the_users_objects():
    wall, hook = looks.box(location=(0, 0, 0)), stage.add("Hook", location=(9, 0, 0))
    wall.rotation_euler.z, wall.scale = math.pi / 2, (2, -2, 2)
    cable = clicked(api.Anchor(wall, offset=(0, 0, 1), normal=(0, 0, 1)), (4, 0, 2), hook)
    cable.location.y += 1
    np.testing.assert_allclose(stage.ends(cable)[:, 0], [(0, 1, 2), (4, 1, 2)], atol=1e-5)
    assert (hook.location[:], wall.location[:]) == ((9, 0, 0), (0, 0, 0))
    # What moves with it has moved the anchor already.
    cable.location.z += 1
    wall.location.z += 1
    assert_ends(cable, (0, 1, 3), (9, 0, 0))


def test_other_cables_stay_on_their_anchors():
    own = at_cursor()
    other = api.hang(own.catenary.anchors[1].object, (5, 0, 0))
    own.location.z = other.location.z = 3
    assert_ends(own, (-2, 0, 3), (2, 0, 3))
    assert_ends(other, (2, 0, 0), (5, 0, 0))


def test_a_copy_can_be_moved_away_and_deleted():
    first = at_cursor()
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.location.y += 2
    assert_ends(copy, (-2, 2, 0), (2, 2, 0))
    assert_ends(first, (-2, 0, 0), (2, 0, 0))
    bpy.ops.object.delete()
    assert names() == ["Anchor", "Anchor.001", "Cable"]
    bpy.data.objects.remove(first)
    assert names() == []


def test_deleting_keeps_an_empty_that_is_in_use_or_was_the_users(tmp_path):
    stage.select(stage.add("Mine", location=(5, 0, 0)))
    bpy.ops.catenary.add_at_cursor()
    stage.add("Lamp", parent=at_cursor().catenary.anchors[0].object)
    stage.reopen(tmp_path / "own.blend")
    stage.select(*(bpy.data.objects[name] for name in ("Cable", "Cable.001")))
    bpy.ops.object.delete()
    assert names() == ["Anchor.001", "Lamp", "Mine"]


def test_a_stroke_goes_along():
    line = [(0, 0, 0), (1, 1, 0), (2, 0, 0)]
    cable = hang_tool.cable_from_clicks(
        hang_tool.encode_clicks([line[0], line[-1]], line), {"settle": False}
    )
    before = stage.line(cable)
    cable.location.x += 7
    np.testing.assert_allclose(
        stage.line(cable) - before, np.tile((7, 0, 0), (len(before), 1)), atol=1e-5
    )


@pytest.mark.parametrize("change", ["origin", "apply", "parent", "keys", "zero", "far"])
def test_what_is_no_move_leaves_the_anchors(scene, change):
    stage.select(cable := at_cursor())
    anchors = [each.object for each in cable.catenary.anchors]
    if change == "origin":
        scene.cursor.location = 1, 2, 3
        bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    elif change == "apply":
        bpy.ops.object.transform_apply()
    elif change == "parent":
        cable.parent = stage.add("Group", location=(0, 0, 4))
    elif change == "keys":
        stage.key(cable, "location", {1: (0, 0, 0), 5: (0, 0, 4)})
        scene.frame_set(3)
    else:
        for is_changed in (True, False):
            cable.scale = (1 - (is_changed and change == "zero"),) * 3
            for anchor in anchors * (change == "far"):
                anchor.location.y = 5000 * is_changed
            bpy.context.view_layer.update()
    cable.catenary.length_factor = 0.1
    assert_ends(cable, (-2, 0, 0), (2, 0, 0))


@pytest.mark.parametrize("kind", ["OBJECT", "BONE", "VERTEX", "CABLE", "DELETED"])
def test_held_by_point_keeps_the_end_where_it_is(kind):
    rig = stage.armature() if kind == "BONE" else looks.box()
    rig.location, rig.rotation_euler.z = (5, 1, 2), 1
    anchor = {
        "BONE": lambda: api.Anchor(rig, bone="Arm", head_tail=1, direction=(0, 1, 0)),
        "VERTEX": lambda: api.Anchor(rig, vertex=3),
        "CABLE": lambda: api.Anchor(api.hang((4, 0, 3), (6, 3, 3)), place=0.3),
    }.get(kind, lambda: api.Anchor(rig, offset=(1, 0, 0), direction=(-1, 0, 0)))()
    cable = api.hang((0, 0, 0), anchor)
    before = stage.line(cable)
    if kind == "DELETED":
        stage.select(rig)
        bpy.ops.object.delete()
    cable.catenary.anchors[1].kind = "POINT"
    rig.location.z += 1
    np.testing.assert_allclose(stage.line(cable), before, atol=1e-4)
    assert looks.warning(cable) == ""


def test_a_script_may_give_the_point_first():
    cable = api.hang(*stage.pair())
    cable.catenary.anchors[1].point = 1, 2, 3
    cable.catenary.anchors[1].kind = "POINT"
    assert_ends(cable, (0, 0, 0), (1, 2, 3))


def test_a_length_follows_the_scale_of_a_rig(scene):
    rig = stage.add("Rig")
    rig.scale = (0.01,) * 3
    a, b = (stage.add("End", location=(x, 0, 0), parent=rig) for x in (0, 400))
    cable = api.hang(a, b, length=5, scale_object=rig)
    stage.key(rig, "scale", {1: (0.01,) * 3, 2: (-0.03, 0.03, 0.03)})
    scene.frame_set(1)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (4, 0, 0), length=5)
    scene.frame_set(2)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (-12, 0, 0), length=15)

    stage.select(cable)
    sag = stage.sag(cable)
    bpy.ops.catenary.drag_handle(kind="BELLY", offset=(0, 0, -1))
    cable.catenary.mode = "FACTOR"
    cable.catenary.mode = "LENGTH"
    assert stage.sag(cable) == approx(sag + 1, abs=1e-4)
    assert cable.catenary.shown_length == approx(3 * cable.catenary.length)


def test_a_length_stays_when_it_no_longer_follows_a_scale():
    cable = api.hang((0, 0, 0), (4, 0, 0), length=5, scale_object=(rig := stage.add("Rig")))
    rig.scale = 2, 2, 2
    before = stage.line(cable)
    cable.catenary.scale_object = None
    assert (cable.catenary.length, stage.line(cable)) == (10, approx(before))


def test_held_by_point_keeps_the_end_of_an_object_that_was_removed():
    cable = api.hang(*(ends := stage.pair()))
    bpy.data.objects.remove(ends[1])
    cable.catenary.anchors[1].kind = "POINT"
    assert_ends(cable, (0, 0, 0), (10, 0, 0))


@pytest.mark.parametrize("edit", ["longer", "closer"])
def test_a_service_drop_stays_on_its_wire(edit):
    line = api.hang_along(guide := stage.guide([(0, 0, 0), (60, 0, 0)]), "WOODEN")
    drop = api.hang(api.Anchor(line, place=0.3), (20, 8, 5))
    before = stage.line(drop)[0]
    if edit == "longer":
        guide.data.vertices[1].co.x = 90
    else:
        line.catenary.max_span = 20
    after = stage.line(drop)[0]
    assert (after[:2], after[2]) == (approx(before[:2], abs=0.15), approx(before[2], abs=0.4))


TOUCHES = {
    "keys": lambda empty: empty.keyframe_insert("location"),
    "driver": lambda empty: stage.drive(empty, "pass_index", "1"),
    "constraint": lambda empty: empty.constraints.new("LIMIT_LOCATION"),
    "parent": lambda empty: setattr(empty, "parent", looks.box()),
    "property": lambda empty: empty.__setitem__("socket", "A4"),
    "name": lambda empty: setattr(empty, "name", "Hook"),
    "place": lambda empty: setattr(empty.location, "z", 3),
    "display": lambda empty: setattr(empty, "empty_display_type", "CUBE"),
    "collection": lambda empty: stage.collection("Hooks").objects.link(empty),
    "asset": lambda empty: empty.asset_mark(),
}


@pytest.mark.parametrize("remove", [api.remove, lambda cable: bpy.ops.object.delete()])
@pytest.mark.parametrize("touch", TOUCHES)
def test_only_an_untouched_empty_goes_with_its_cable(touch, remove):
    cable = at_cursor()
    touched = cable.catenary.anchors[0].object
    TOUCHES[touch](touched)
    cable.location.y += 1  # That it is taken along does not make it ours again.
    stage.select(cable)
    remove(cable)
    assert set(names()) - {"Box"} == {touched.name}
