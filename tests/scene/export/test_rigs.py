"""Armatures made from cables, and users' chains of bones."""

from itertools import pairwise

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable, distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


def joints(rig):
    bones = stage.evaluated(rig).pose.bones
    return stage.to_world(rig, [*(bone.head for bone in bones), bones[-1].tail])


def moving(**settings):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 5: (3, 6, 2)})
    bpy.context.scene.frame_end = 5
    bpy.context.scene.frame_set(1)
    return api.hang(a, b, **{"length": 12, **settings})


@pytest.mark.parametrize("look", [*looks.ALL, "LINE"])
def test_bones_and_skin_follow_the_cable(look):
    cable = moving(**looks.settings(look))
    rig = api.to_armature(cable, 24, frames=(1, 5))
    (skin,) = rig.children
    assert joints(rig) == approx(TRUE.at(np.linspace(0, 1, 25)), abs=1e-5)
    assert looks.triangles(skin) >= 0.95 * looks.triangles(cable)
    bpy.data.objects.remove(cable)
    bpy.context.scene.frame_set(5)
    moved = Cable((0, 0, 0), (3, 6, 2), 12)
    assert joints(rig) == approx(moved.at(np.linspace(0, 1, 25)), abs=1e-4)
    reach = distance_to_polyline(stage.surface(skin)[::23], moved.dense()[::10])
    assert reach.max() < {"CHAIN": 0.2, "COIL": 0.26}.get(look, 0.085)


def test_each_span_has_its_own_chain():
    rig = api.to_armature(api.hang(*((5 * x, 0, 0) for x in range(8))), 3)
    (skin,) = rig.children
    for vertex in skin.data.vertices:
        assert sum(group.weight for group in vertex.groups) == approx(1)
        bone = rig.data.bones[skin.vertex_groups[vertex.groups[0].group].name]
        assert (bone.head_local - vertex.co).length < 2.8
    assert sum(bone.parent is None for bone in rig.data.bones) == 7


@pytest.mark.parametrize("kind", ["gltf", "fbx"])
def test_the_animation_goes_through_an_exporter(kind, tmp_path):
    rig = api.to_armature(moving(), frames=(1, 5))
    stage.select(rig, *rig.children)
    path = str(tmp_path / f"rig.{kind.replace('gltf', 'glb')}")
    options = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    export = getattr(bpy.ops.export_scene, kind)
    export(filepath=path, use_selection=True, **(options if kind == "fbx" else {}))
    bpy.ops.wm.read_homefile(use_empty=True)
    getattr(bpy.ops.import_scene, kind)(filepath=path)
    (skin,) = (thing for thing in bpy.data.objects if thing.vertex_groups)
    for frame, end in zip(bpy.data.actions[0].frame_range, [(10, 0, 0), (3, 6, 2)], strict=True):
        bpy.context.scene.frame_set(round(frame))
        points = stage.surface(skin)
        assert distance_to_polyline(points, Cable((0, 0, 0), end, 12).dense()[::10]).max() < 0.07


def users_rig(lengths=(1, 2, 3, 2, 4)):
    rig = stage.add("Cord", bpy.data.armatures.new("Cord"), (4, 5, 6))
    rig.rotation_euler = (1, 2, 3)
    stage.select(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    last, heights = None, np.cumsum((0, *lengths))
    for number in range(len(lengths)):
        bone = rig.data.edit_bones.new(f"B{number}")
        bone.head.z, bone.tail.z, bone.roll = heights[number], heights[number + 1], number
        bone.parent, bone.use_connect, last = last, bool(last), bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ", "AXIS_ANGLE"])
def test_a_users_bones_keep_their_lengths_along_the_cable(mode):
    rig, cable = users_rig(), moving()
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    api.pose_bones(rig, cable, frames=(1, 5))
    for frame, end in ((5, (3, 6, 2)), (1, (10, 0, 0))):
        bpy.context.scene.frame_set(frame)
        found = joints(rig)
        assert np.linalg.norm(np.diff(found, axis=0), axis=1) == approx((1, 2, 3, 2, 4), abs=1e-4)
        assert distance_to_polyline(found[:-1], Cable((0, 0, 0), end, 12).dense()).max() < 1e-3
        assert np.linalg.norm(found[-1] - end) < 0.5


def test_unsuitable_armatures():
    rig, cable = users_rig(), moving()
    rig.pose.bones["B4"].constraints.new("IK")
    for thing, bones, message in (
        (cable, None, "not an armature"),
        (rig, ["B0", "B2"], "not one chain"),
        (rig, ["B1", "B2"], "connected to its parent"),
        (rig, ["Tail"], "no bone 'Tail'"),
        (rig, None, "has a constraint"),
    ):
        with pytest.raises(api.CatenaryError, match=message):
            api.pose_bones(thing, cable, bones)
    assert all(bone.matrix_basis.is_identity for bone in rig.pose.bones)


def test_operators(caplog):
    rig, cable = users_rig(), moving()
    for name, made in (("to_rigid_bodies", "Links"), ("to_cloth", "Cloth"), ("to_armature", "Rig")):
        stage.select(cable)
        getattr(bpy.ops.catenary, name)()
        assert bpy.context.object.name in bpy.data.collections[f"Cable {made}"].objects
    stage.select(rig, cable)
    bpy.ops.catenary.pose_bones()
    assert joints(rig)[0] == approx((0, 0, 0), abs=1e-5)


def rolls(before, after):
    """Degrees by which bones have turned about themselves."""
    turns = [
        a.to_quaternion().rotation_difference(b.to_quaternion())
        for a, b in zip(before, after, strict=True)
    ]
    return np.degrees([2 * np.arctan(abs(turn.y / turn.w)) for turn in turns])


def matrices(rig):
    return [rig.matrix_world @ bone.matrix for bone in stage.evaluated(rig).pose.bones]


@pytest.mark.parametrize("whose", ["ours", "the user's"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("beside", [0, 0.05])
def test_bones_do_not_flip_as_a_cable_swings_through_the_vertical(whose, order, beside):
    a, b = stage.pair()
    stage.key(b, "location", {1: (-9, beside, -12), 18: (9, beside, -12)})
    cable = api.hang(*(a, b)[::order], length_factor=0)
    if whose == "ours":
        rig = api.to_armature(cable, 4, frames=(1, 18))
    else:
        api.pose_bones(rig := users_rig(), cable, frames=(1, 18))
    poses = []
    for frame in range(1, 19):
        bpy.context.scene.frame_set(frame)
        poses.append(matrices(rig))
    assert max(rolls(*pair).max() for pair in pairwise(poses)) < 1


def test_bones_do_not_twist_in_wind_or_on_a_floor():
    windy = api.hang((0, 0, 0), (6, 1, 2), length=9, wind_pressure=400, weight=2)
    api.add_weight(windy, 0.3, 5)
    for cable in (windy, api.hang((0, 0, 0.1), (1, 0, 0.1), length=6, floor_height=0)):
        rig = api.to_armature(cable, 40, frames=(1, 2))
        for bones in (matrices(rig), [bone.matrix_local for bone in rig.data.bones]):
            assert rolls(bones[:-1], bones[1:]).max() < 0.1


@pytest.mark.parametrize("end", [(-3, 1, -9), (-4, -3, 5), (-3, -5, 2)])
def test_a_skin_turns_as_the_live_cable_does(end):
    a, b = stage.pair()
    stage.key(b, "location", {1: (np.linalg.norm(end), 0, 0), 2: end})
    cable = api.hang(a, b, length_factor=0, style="RIBBON")
    (skin,) = api.to_armature(cable, 4, frames=(1, 2)).children
    bpy.context.scene.frame_set(2)
    assert stage.surface(skin) == approx(stage.surface(cable), abs=1e-3)
