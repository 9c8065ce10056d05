"""A cable's layout outlasts every edit that is no act on it."""

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.scene.data import caches
from mathutils import Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
SHAPINGS = ["dropped", "dragged", "laid"]


def named(name):
    return bpy.data.objects[name]


def a_set(shaping="dropped"):
    """A floor, a crate and a slack cable over it, all in the collection "Set" but for the cable."""
    home = stage.collection("Set")
    for part in (rooms.floor(), rooms.crate((0, 0, 0.3), (0.6,) * 3)):
        bpy.context.scene.collection.objects.unlink(part)
        home.objects.link(part)
    a, b = stage.empties((-2, 0, 0.3), (2, 0, 0.3))
    if shaping == "laid":
        x = np.linspace(-2, 2, 81)
        heights = np.interp(abs(x), (0, 0.35, 0.5, 1.7, 2), (0.62, 0.62, 0.02, 0.02, 0.3))
        path = np.column_stack((x, 0.4 * np.sin(np.pi * x) * (abs(x) > 1), heights))
        cable = api.lay(path, radius=0.005)
        cable.catenary.anchors[0].object, cable.catenary.anchors[1].object = a, b
    else:
        cable = api.hang(a, b, collide="SCENE", radius=0.005, length_factor=0.5)
    for y in (0.2, 0.4, 0.6, 0.4, 0.2, 0) if shaping == "dragged" else ():
        b.location.y = y
        bpy.context.view_layer.update()
    return cable, stage.line(cable)


def moved(line, matrix):
    return line @ np.array(matrix)[:3, :3].T + np.array(matrix)[:3, 3]


def furthest(line, other):
    """How far any point of a line is from another line."""
    dense = rooms.dense(other, 0.002)
    return np.linalg.norm(line[:, None] - dense, axis=2).min(axis=1).max()


def parented(*names):
    whole = stage.add("Whole")
    for name in names:
        named(name).parent = whole
    return whole


@pytest.mark.parametrize("shaping", SHAPINGS)
@pytest.mark.parametrize("name", ["Floor", "Crate"])
def test_hiding_an_obstacle_changes_nothing(shaping, name):
    cable, line = a_set(shaping)
    for is_hidden in (True, False):
        named(name).hide_set(is_hidden)
        assert np.array_equal(stage.line(cable), line)


@pytest.mark.parametrize("kind", ["plain", "modifier", "instance"])
@pytest.mark.parametrize("way", ["exclude", "disable", "hide"])
def test_nor_does_excluding_it_even_through_a_drag_and_reopening(scene, tmp_path, kind, way):
    cable, _ = a_set()
    crate = named("Crate")
    if kind == "modifier":
        crate.modifiers.new("Displace", "DISPLACE").strength = 0.2
    elif kind == "instance":
        (kit := bpy.data.collections.new("Kit")).objects.link(crate)
        (home := bpy.data.collections["Set"]).objects.unlink(crate)
        holder = stage.add("Holder", collection=home)
        holder.instance_type, holder.instance_collection = "COLLECTION", kit
    line = stage.line(cable)

    def switch(is_off):
        layer = bpy.context.view_layer.layer_collection.children["Set"]
        owner = layer.collection if way == "disable" else layer
        setattr(owner, "exclude" if way == "exclude" else "hide_viewport", is_off)

    for is_off in (True, False, True):
        switch(is_off)
        assert stage.line(cable) == approx(line, abs=1e-6)
    stage.reopen(tmp_path / "off.blend")
    cable = named("Cable")
    assert stage.line(cable) == approx(line, abs=1e-6)
    named("B").location.y = 0.01
    assert abs(stage.line(cable) - line).max() < 0.03
    switch(False)
    rooms.assert_clear(cable)


def test_what_was_excluded_all_along_is_no_obstacle_unless_another_layer_renders_it(scene):
    cable, line = a_set()
    bpy.context.view_layer.layer_collection.children["Set"].exclude = True
    api.drop_again(cable)
    assert stage.line(cable)[:, 2].min() < -1
    scene.view_layers.new("Other")
    api.drop_again(cable)
    assert stage.line(cable) == approx(line, abs=1e-6)


@pytest.mark.parametrize("shaping", SHAPINGS)
@pytest.mark.parametrize("has_floor", [True, False])
def test_it_rides_along_with_a_set(shaping, has_floor):
    cable, line = a_set(shaping)
    whole = parented("Crate", "A", "B", *["Floor"] * has_floor)
    for step in (*range(1, 20), 180, 90, 0):
        whole.rotation_euler.z, whole.location.x = np.radians(step), step / 100
        assert stage.line(cable) == approx(moved(line, whole.matrix_basis), abs=1e-4)


@pytest.mark.parametrize("change", [{"rotation_euler": (0.7, 0, 0)}, {"scale": (2, 2, 2)}])
def test_it_is_back_when_a_tilt_or_a_scale_is_taken_back(change):
    cable, line = a_set("dragged")
    whole = parented("Crate", "A", "B", "Floor")
    for name, value in change.items():
        setattr(whole, name, value)
    rooms.assert_clear(cable)
    whole.matrix_basis = Matrix()
    assert stage.line(cable) == approx(line, abs=1e-5)


def test_a_copy_of_a_set_is_dragged_away_and_both_are_as_the_first_was():
    cable, line = a_set("dragged")
    stage.select(*map(named, ("Crate", "A", "B")), cable)
    bpy.ops.object.duplicate()
    copies = list(bpy.context.selected_objects)
    for step in (0, 0.05, 0.2, 0.75, 3):
        for each in copies:
            each.location.y += step
        bpy.context.view_layer.update()
    assert stage.line(cable) == approx(line, abs=1e-5)
    assert stage.line(named("Cable.001")) == approx(line + np.array((0, 4, 0)), abs=1e-4)
    named("Crate").location.y += 0.1
    assert stage.line(named("Cable.001")) == approx(line + np.array((0, 4, 0)), abs=1e-4)


def test_an_appended_set_lies_as_it_did(scene, tmp_path):
    cable, line = a_set("dragged")
    upper = stage.line(api.hang((-1.2, -2, 0), (-1.2, 2, 0), collide="SCENE", name="Upper"))
    line = stage.line(cable)
    parented("Crate", "A", "B", "Floor")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    rooms.crate((30, 0, 0)), api.hang((29, 0, 1), (31, 0, 1), collide="SCENE", name="Own")
    with bpy.data.libraries.load(str(tmp_path / "set.blend")) as (there, here):
        here.objects = there.objects
    for each in here.objects:
        bpy.context.scene.collection.objects.link(each)
    assert stage.line(named("Cable")) == approx(line, abs=1e-5)
    assert stage.line(named("Upper")) == approx(upper, abs=1e-5)


@pytest.mark.parametrize("shaping", SHAPINGS)
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("collide", ["NONE"]),
        ("seed", range(1, 7)),
        ("segments", [128]),
        ("radius", [0.03]),
        ("length_factor", [0, 1]),
    ],
)
def test_a_setting_that_is_taken_back_brings_it_back(shaping, name, values):
    cable, line = a_set(shaping)
    first = getattr(cable.catenary, name)
    for value in values[: 2 if shaping != "dragged" else None]:
        setattr(cable.catenary, name, value)
        assert api.message(cable) == ""
    setattr(cable.catenary, name, first)
    assert stage.line(cable) == approx(line, abs=1e-6)


@pytest.mark.parametrize("before", ["crate", "slack", "seed", "thing", "nothing"])
def test_a_small_edit_makes_a_small_change(before):
    cable, _ = a_set()
    if before == "crate":
        named("Crate").location.xy = 0.3, 0.1
    elif before == "slack":
        cable.catenary.length_factor = 1.2
    elif before == "seed":
        cable.catenary.seed = 4
    elif before == "thing":
        rooms.crate((1.2, 0, 0.1), (0.3, 2, 0.2), name="Thing")
    line = stage.line(cable)
    cable.catenary.radius += 1e-4
    assert abs(stage.line(cable) - line).max() < 0.005
    cable.catenary.segments = 128
    assert furthest(stage.line(cable), line) < 0.03
    cable.catenary.length_factor += 0.01
    assert furthest(stage.line(cable), line) < 0.05
    rooms.assert_clear(cable)


@pytest.mark.parametrize("shaping", SHAPINGS)
@pytest.mark.parametrize("preset", ["Power Cord", "Mooring Rope", "Barrier Chain"])
def test_a_preset_keeps_its_lie(shaping, preset):
    cable, line = a_set(shaping)
    api.apply_preset(cable, preset)
    assert api.message(cable) == ""
    assert furthest(stage.line(cable), line) < 0.1


def test_more_length_feeds_into_the_bends_that_it_has():
    cable, line = a_set()
    cable.catenary.length_factor = 0.6
    longer = stage.line(cable)
    assert rooms.length(longer) == approx(rooms.length(line) * 1.6 / 1.5, rel=2e-3)
    assert furthest(longer, line) < 0.1
    on_crate = line[:, 2] > 0.59
    assert abs(longer - line)[on_crate].max() < 0.01


def test_what_passes_through_it_or_is_deleted_leaves_no_trace():
    cable, line = a_set("dragged")
    thing = rooms.crate((1.2, -2, 0.1), (0.3, 0.3, 0.2), name="Thing")
    for y in np.linspace(-1, 1.5, 11):
        thing.location.y = y
        rooms.assert_clear(cable)
    assert stage.line(cable) == approx(line, abs=1e-6)
    (home := bpy.data.collections["Set"]).objects.unlink(crate := named("Crate"))
    assert stage.line(cable)[:, 2].max() == approx(0.3)
    home.objects.link(crate)
    assert stage.line(cable) == approx(line, abs=1e-6)


def test_it_rides_on_a_crate_but_not_on_a_floor_that_is_moved_or_enlarged():
    cable, line = a_set()
    named("Floor").location.x, named("Floor").scale.xy = 0.5, (3, 3)
    assert stage.line(cable) == approx(line, abs=1e-6)
    stage.select(named("Crate"))
    bpy.ops.object.transform_apply()
    assert stage.line(cable) == approx(line, abs=1e-6)
    named("Crate").location.y = 0.4
    on_crate = line[:, 2] > 0.59
    assert (stage.line(cable) - line)[on_crate, 1] == approx(0.4, abs=0.05)
    rooms.assert_clear(cable)


def test_an_edit_on_another_frame_leaves_the_layout(scene):
    cable, line = a_set("dragged")
    stage.key(named("B"), "location", {10: (1.5, 1.5, 1), 1: (2, 0, 0.3)})
    stage.key(named("Crate"), "location", {10: (0.3, 0, 0.3), 1: (0, 0, 0.3)})
    scene.frame_set(10)
    for radius in (0.01, 0.005):
        cable.catenary.radius = radius
        rooms.assert_clear(cable)
    caches.clear_all()
    scene.frame_set(1)
    assert stage.line(cable) == approx(line, abs=1e-6)


def test_a_hidden_cable_still_bears_another():
    lower, _ = a_set()
    upper = api.hang((-1.2, -2, 0), (-1.2, 2, 0), collide="SCENE", length_factor=0.01)
    line = stage.line(upper)
    assert line[:, 2].max() > 0.025
    for way in (lambda on: lower.hide_set(on), lambda on: setattr(lower, "hide_viewport", on)):
        for is_hidden in (True, False):
            way(is_hidden)
            assert np.array_equal(stage.line(upper), line)


@pytest.fixture
def rendered(scene, tmp_path):
    """Renders, and gives a cable's line on each frame as the render had it."""

    def render(cable, frames=1):
        found, scene.frame_end = [], frames
        stage.front_camera(centre=(0, 0), width=5, pixels=8)
        note = lambda *_: found.append(stage.stored_line(cable))  # noqa: E731
        bpy.app.handlers.render_post.append(note)
        try:
            stage.render(tmp_path / "frame", animation=frames > 1)
        finally:
            bpy.app.handlers.render_post.remove(note)
        return found

    return render


def test_in_a_render_it_meets_the_finer_mesh_and_then_comes_back(rendered):
    rooms.floor()
    smooth = rooms.crate((0, 0, 0.5), (1.5,) * 3).modifiers.new("Subdivision", "SUBSURF")
    smooth.levels, smooth.render_levels = 1, 2
    cable = api.hang((-2, 0.1, 0.5), (2, 0.1, 0.5), collide="SCENE", radius=0.01)
    line = stage.line(cable)
    (in_render,) = rendered(cable)
    assert np.array_equal(stage.line(cable), line)
    smooth.levels = 2
    corners = rooms.shown_triangles()
    top = in_render[in_render[:, 2].argmax()][None].repeat(2, axis=0)
    assert not rooms.crosses(in_render, corners)
    assert rooms.clearance(top, corners, 1) == approx(0.01, abs=0.003)


def test_a_proxy_that_does_not_render_keeps_its_modifiers_there(rendered):
    rooms.floor()
    proxy = rooms.crate((0, 0, 0.125), (1, 1, 0.25))
    array = proxy.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 4, (0, 0, 1)
    a, b = stage.empties((-2, 0, 0.5), (2, 0, 0.5))
    cable = api.hang(a, b, collide="SCENE")
    stage.key(b, "location", {3: (2, 0.2, 0.5), 1: (2, 0, 0.5)})
    proxy.hide_render = True
    bpy.context.view_layer.update()
    assert [line[:, 2].max() for line in rendered(cable, 3)] == approx([1.02] * 3, abs=0.02)


def test_fog_is_no_obstacle():
    cable, line = a_set()
    (fog := bpy.data.materials.new("Fog")).use_nodes = True
    nodes, links = fog.node_tree.nodes, fog.node_tree.links
    links.clear()
    links.new(
        nodes.new("ShaderNodeVolumePrincipled").outputs[0], nodes["Material Output"].inputs[1]
    )
    rooms.crate((2, 0, 0), (2, 2, 2), name="Fog").data.materials.append(fog)
    assert api.message(cable) == ""
    assert np.array_equal(stage.line(cable), line)


def test_one_click_lets_it_through_water():
    rooms.floor()
    water = rooms.put("Water", rooms.box((0, 0, 0.5), (9, 9, 0)))
    cable = api.hang((-2, 0, 1), (2, 0, 1), collide="SCENE", length_factor=0.3)
    stage.select(cable)
    for lowest in (0.02, 0.52):
        bpy.ops.catenary.pass_through(name="Water")
        assert stage.line(cable)[:, 2].min() == approx(lowest, abs=0.002)
    sunk = api.hang((-1, 1, 1), (1, 1, 0.1), collide="SCENE", pass_through=[water])
    assert api.message(sunk) == ""
    api.update(sunk, pass_through=[])
    assert '"Water"' in api.message(sunk)


def test_a_seed_that_is_tried_costs_the_cables_beside_it_nothing():
    lower, _ = a_set("dragged")
    upper = api.hang((-1.2, -2, 0), (-1.2, 2, 0), collide="SCENE", length_factor=0.1)
    lines = stage.line(lower), stage.line(upper)
    for cable in (lower, upper):
        for seed in (1, 2, 0):
            cable.catenary.seed = seed
            assert api.message(cable) == ""
        assert np.array_equal((stage.line(lower), stage.line(upper)), lines)
