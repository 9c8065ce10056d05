"""Copies that follow their anchors by nodes alone."""

import json

import bpy
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from oracle import Cable
from processes import run_python
from pytest import approx


def moving(**settings):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 5: (6, 2, 3)})
    return api.hang(a, b, **settings)


def assert_follows(scene, cable, within=2e-4):
    copy = api.to_nodes(cable)
    assert (api.is_cable(copy), copy.hide_render, cable.hide_render) == (False, False, True)
    for frame in (5, 1, 3):
        scene.frame_set(frame)
        assert looks.points(copy) == approx(looks.points(cable), abs=within)
    return copy


@pytest.mark.parametrize("look", looks.ALL)
def test_it_follows_in_every_style(scene, look):
    assert_follows(scene, moving(length=12, **looks.settings(look)))


@pytest.mark.parametrize("name", ["Festoon", "Tied Bundle", "Power Cord"])
def test_it_keeps_what_hangs_from_it(scene, name):
    api.apply_preset(cable := moving(), name)
    api.update(cable, bending_length=0)
    assert_follows(scene, cable, 1e-3)


@pytest.mark.parametrize("shape", ["length_factor", "length", "sag"])
def test_it_follows_keyed_settings(scene, shape):
    least, most = (11, 14) if shape == "length" else (0.1, 2)
    cable = moving(**{shape: least}, sway=0.3)
    stage.key(cable.catenary, shape, {1: least, 5: most})
    stage.key(cable.catenary, "radius", {1: 0.02, 5: 0.1})
    stage.drive(cable.catenary, "sway", "frame / 10")
    stage.key(cable.catenary.anchors[0], "offset", {1: (0, 0, 0), 5: (0, 1, 1)})
    assert_follows(scene, cable)


def test_it_follows_keys_in_strips(scene):
    cable = moving(style="CHAIN")
    stage.key(cable.catenary, "length_factor", {1: 0.1, 5: 0.6})
    animation = cable.animation_data
    animation.nla_tracks.new().strips.new("Slack", 1, animation.action)
    animation.action = None
    assert_follows(scene, cable)


def test_it_follows_points_bones_and_vertices(scene):
    rig, box = stage.armature(), looks.box()
    stage.key(rig.pose.bones["Arm"], "location", {1: (0, 0, 0), 5: (1, 0, 2)})
    stage.key(box, "rotation_euler", {1: (0, 0, 0), 5: (1, 0, 2)})
    bone = api.Anchor(rig, bone="Arm", head_tail=0.3, offset=(0.1, 0.2, 0))
    vertex = api.Anchor(box, vertex=3, offset=(0, 0.2, 0.1))
    cable = api.hang((5, -4, 1), bone, vertex, api.Anchor(box, offset=(2, 0, 0)), route="LOOP")
    assert_follows(scene, cable)


def test_it_follows_on_a_turned_scaled_and_moving_parent(scene):
    cable, parent = moving(length=13), stage.add("Parent", location=(1, 2, 3))
    cable.parent, parent.scale = parent, (2, 2, 2)
    stage.key(parent, "rotation_euler", {1: (0.3, 0, 0), 5: (1, 0.5, 2)})
    assert_follows(scene, cable)


def test_it_keeps_its_shape_far_from_the_origin(scene):
    start, end = (500_000.1, 4_000_000.2, 30), (500_040.3, 4_000_010.1, 32)
    cable = api.hang(start, end, style="LINE")
    copy = api.to_nodes(cable)
    stage.assert_hangs(stage.surface(copy) - start, (0, 0, 0), np.subtract(end, start), factor=0.05)


def test_a_curve_cable_gives_a_tube(scene):
    copy = api.to_nodes(moving(output="CURVE", length=12, sides=8))
    scene.frame_set(5)
    rings = stage.surface(copy).reshape(-1, 8, 3)
    stage.assert_hangs(rings.mean(axis=1), (0, 0, 0), (6, 2, 3), 1e-4, length=12)
    assert np.linalg.norm(rings - rings.mean(axis=1)[:, None], axis=2) == approx(0.02, abs=1e-5)


def test_it_outlives_its_cable(scene):
    cable = api.hang(*stage.pair(), style="LINE")
    copy = api.to_nodes(cable)
    api.remove(cable)
    bpy.data.objects["B"].location.z = 4
    stage.assert_hangs(stage.surface(copy), (0, 0, 0), (10, 0, 4), 1e-4, factor=0.05)


def test_it_keeps_the_empties_that_were_made_for_its_cable(scene):
    bpy.ops.catenary.add_at_cursor()
    cable = bpy.context.active_object
    copy, line = api.to_nodes(cable), stage.surface(cable)
    stage.select(cable)
    bpy.ops.object.delete()
    assert stage.surface(copy) == approx(line, abs=1e-4)
    assert len(scene.objects) == 3


@pytest.mark.parametrize("is_linked", [False, True])
def test_it_plays_with_no_extension_and_no_scripts(scene, tmp_path, is_linked):
    cable = moving(length=12, style="LINE")
    stage.key(cable.catenary, "length", {1: 12, 5: 9})
    api.to_nodes(cable)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    code = f"""
    import bpy
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    if {is_linked}:
        with bpy.data.libraries.load("set.blend", link=True) as (_, wanted):
            wanted.objects = ["Cable Standalone"]
        bpy.context.scene.collection.objects.link(wanted.objects[0])
    else:
        bpy.ops.wm.open_mainfile(filepath="set.blend", use_scripts=False)
    assert not hasattr(bpy.types.Object, "catenary")
    bpy.context.scene.frame_set(5)
    copy = bpy.data.objects["Cable Standalone"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    print("Points", [list(copy.matrix_world @ vertex.co) for vertex in copy.data.vertices])
    """
    points = json.loads(run_python(code, tmp_path).split("Points")[1].splitlines()[0])
    stage.assert_hangs(np.array(points), (0, 0, 0), (6, 2, 3), 1e-4, length=9)
    assert min(z for *_, z in points) == approx(
        Cable((0, 0, 0), (6, 2, 3), 9).lowest_point[2], 0.02
    )


def scripted():
    stage.drive((cable := moving()).catenary, "length_factor", "[0.1, 0.2][frame > 3]")
    return cable


def weighted():
    api.add_weight(cable := moving())
    return cable


def colliding():
    rooms.floor()
    return moving(collide="SCENE")


def baked():
    api.bake(cable := moving(), 1, 5)
    return cable


REFUSED = {
    "Stiffness": lambda: moving(bending_length=0.3),
    "Collide": colliding,
    "Physics": lambda: moving(physics=True),
    "weight": weighted,
    "floor": lambda: moving(floor_height=-1),
    "loose strands": lambda: moving(strands=3),
    "an arch": lambda: api.arch(*stage.pair()),
    "edges of a mesh": lambda: api.hang_along(stage.guide([(0, 0, 0), (4, 0, 0)])),
    "fixed": lambda: api.hang_spans([(0, 0, 0)], [(4, 0, 0)]),
    "another cable": lambda: api.hang(api.Anchor(moving(), place=0.5), (0, 5, 0)),
    "Python driver": scripted,
    "Unbake it first": baked,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_it_cannot_carry_is_refused_by_name(scene, cause):
    cable = REFUSED[cause]()
    before, was_hidden = stage.census(), cable.hide_render
    with pytest.raises(api.CatenaryError, match=cause):
        api.to_nodes(cable)
    assert (stage.census(), cable.hide_render) == (before, was_hidden)


def test_the_operator_copies_each_selected_cable(scene):
    stage.select(moving(name="One"), moving(name="Two"))
    bpy.ops.catenary.to_nodes()
    names = {obj.name for obj in bpy.context.selected_objects}
    assert names == {"One Standalone", "Two Standalone"}
    assert api.check_for_farm() == {}
