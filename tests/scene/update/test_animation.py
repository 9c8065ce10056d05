"""Whatever moves an anchor or a setting carries the cable in the same frame."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import messages
from pytest import approx

SAG_OF_12_METRES = {6: 4.77833, 8: 4.02107, 10: 2.92344}


def moving(name="Mover"):
    """At x = 5 + frame."""
    thing = stage.add(name)
    stage.key(thing, "location", {1: (6, 0, 0), 11: (16, 0, 0)})
    return thing


def by_keys():
    return moving()


def by_parent():
    return stage.add("B", parent=moving())


def by_constraint():
    anchor = stage.add("B")
    anchor.constraints.new("COPY_LOCATION").target = moving()
    return anchor


def by_driver():
    anchor = stage.add("B")
    stage.drive(anchor, "location", "5 + frame", 0)
    return anchor


def swinging_rig():
    rig = stage.armature()
    stage.key(rig.pose.bones["Arm"], "location", {1: (6, -2, 0), 11: (16, -2, 0)})
    return rig


def by_bone_parent():
    anchor = stage.add("B", parent=swinging_rig())
    anchor.parent_type, anchor.parent_bone = "BONE", "Arm"
    return anchor


def on_bone():
    return api.Anchor(swinging_rig(), bone="Arm", head_tail=0.5, offset=(0, 1, 0))


def on_vertex():
    sheet = stage.mesh("Sheet", [(0, 5, 0), (5, 0, 0)], location=(1, 0, 0))
    sheet.shape_key_add()
    shape = sheet.shape_key_add()
    shape.data[1].co.x = 15
    stage.key(shape, "value", {1: 0, 11: 1})
    return api.Anchor(sheet, vertex=1)


def on_hooked_vertex():
    sheet = stage.mesh("Sheet", [(0, 0, 0)])
    hook = sheet.modifiers.new("Hook", "HOOK")
    hook.object, hook.falloff_type = moving(), "NONE"
    hook.matrix_inverse.identity()
    hook.vertex_indices_set([0])
    return api.Anchor(sheet, vertex=0)


def by_offset():
    holder = stage.add("B")
    holder.rotation_euler.z = -np.pi / 2
    stage.key(holder, "scale", {1: (1, 3, 1), 11: (1, 8, 1)})
    return api.Anchor(holder, offset=(0, 2, 0))


MOVERS = [
    by_keys,
    by_parent,
    by_constraint,
    by_driver,
    by_bone_parent,
    on_bone,
    on_vertex,
    on_hooked_vertex,
    by_offset,
]


@pytest.mark.parametrize("hidden", [False, True], ids=["shown", "excluded"])
@pytest.mark.parametrize("mover", MOVERS)
def test_cable_follows_in_the_same_frame_in_any_order(scene, mover, hidden):
    cable = api.hang(stage.add("A"), mover(), length=12)
    if hidden:
        away = stage.collection("Away")
        for thing in [thing for thing in scene.objects if thing != cable]:
            scene.collection.objects.unlink(thing)
            away.objects.link(thing)
        bpy.context.view_layer.layer_collection.children["Away"].exclude = True
    for span in (8, 6, 13, 10, 6):
        scene.frame_set(span - 5)
        points = stage.stored_line(cable)
        assert len(points) == 33
        assert points[-1] == approx((span, 0, 0), abs=1e-5)
        assert -points[:, 2].min() == approx(SAG_OF_12_METRES.get(span, 0), abs=2e-5)
        assert ("Too short" in messages.warning(cable)) == (span == 13)
        assert api.measure(cable).status[0] == (api.Status.TOO_SHORT if span == 13 else 0)


def test_rigid_body_anchor(scene):
    bpy.ops.mesh.primitive_cube_add(location=(8, 0, 3))
    bpy.ops.rigidbody.object_add()
    cable = api.hang((0, 0, 0), falling := bpy.context.object, length_factor=0.1)
    for frame in range(1, 15):
        scene.frame_set(frame)
        stage.assert_hangs(stage.stored_line(cable), (0, 0, 0), stage.where(falling), factor=0.1)
    assert stage.where(falling)[2] < 2


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
@pytest.mark.parametrize(
    ("setting", "first", "last", "sags"),
    [
        ("length_factor", 0.05, 0.2, (1.39304, 2.92344)),
        ("length", 12, 30, (2.92344, 13.34155)),
        ("sag", 1, 2, (1, 2)),
        ("lowest", -1, -3, (1, 3)),
        ("tension", 5, 10, (5 * (np.cosh(1) - 1), 10 * (np.cosh(0.5) - 1))),
    ],
)
@pytest.mark.parametrize("way", ["keyed", "driven"])
def test_shape_inputs_animate(scene, setting, first, last, sags, output, way):
    cable = api.hang(*stage.pair(), output=output, **{setting: first})
    if way == "keyed":
        stage.key(cable.catenary, setting, {1: first, 2: last})
    else:
        stage.drive(cable.catenary, setting, f"{first} if frame < 2 else {last}")
    for frame in (1, 2, 1):
        scene.frame_set(frame)
        assert -stage.stored_line(cable)[:, 2].min() == approx(sags[frame - 1], abs=2e-5)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_the_other_continuous_settings_animate(scene, output):
    cable = api.hang((0, 0, 0), stage.add("B", location=(9, 0, 0)), tension=10, output=output)
    settings = cable.catenary
    stage.key(settings, "radius", {1: 0.1, 2: 0.3})
    stage.key(settings, "weight", {1: 1, 2: 2})
    stage.key(settings, "gravity", {1: (0, 0, -1), 2: (0, 0, 1)})
    stage.key(settings.anchors[0], "point", {1: (0, 0, 0), 2: (1, 0, 0)})
    stage.key(settings.anchors[1], "offset", {1: (1, 0, 0), 2: (2, 0, 0)})
    scene.frame_set(1)
    assert stage.surface(cable)[:, 2].min() == approx(-10 * (np.cosh(0.5) - 1) - 0.1, abs=1e-3)
    scene.frame_set(2)
    assert stage.surface(cable)[:, 2].max() == approx(5 * (np.cosh(1) - 1) + 0.3, abs=1e-3)
    assert stage.line(cable)[[0, -1], 0] == approx((1, 11))


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_radius_alone_animates(scene, output):
    cable = api.hang(*stage.pair(), output=output)
    stage.key(cable.catenary, "radius", {1: 0.1, 5: 0.5})
    for frame in (3, 1, 2):
        scene.frame_set(frame)
        assert stage.surface(cable)[:, 1].max() == approx(frame / 10)


def test_a_driver_from_another_object_is_followed_without_a_frame_change(scene):
    cable, control = api.hang(*stage.pair(), sag=1), stage.add("Control")
    driver = cable.catenary.driver_add("sag").driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = control, "location.z"
    for height in (2, 3):
        control.location.z = height
        assert stage.sag(cable) == approx(height)


def test_a_keyed_value_can_be_changed_until_the_next_frame(scene):
    cable = api.hang(*stage.pair(), sag=1)
    stage.key(cable.catenary, "sag", {1: 1, 2: 2})
    scene.frame_set(1)
    cable.catenary.sag = 3
    assert stage.sag(cable) == approx(3)


def test_nothing_that_changes_the_vertex_count_can_be_keyed(scene):
    settings = api.hang(*stage.pair()).catenary
    for struct in (settings, settings.anchors[0], settings.overrides.add()):
        for prop in struct.bl_rna.properties:
            if prop.type in ("INT", "ENUM", "BOOLEAN") or prop.identifier == "max_span":
                assert prop.is_animatable == (prop.identifier == "holds"), prop.identifier


def test_only_the_first_cable_locks_the_interface(scene, capfd):
    stage.select(*stage.pair())
    bpy.ops.catenary.add()
    assert scene.render.use_lock_interface
    assert "Lock Interface" in "".join(capfd.readouterr())
    scene.render.use_lock_interface = False
    api.hang(*stage.pair())
    assert not scene.render.use_lock_interface


def test_a_chain_that_grows_past_the_limit_in_playback_says_so(scene):
    a, b = stage.pair((1, 0, 0))
    cable = api.hang(a, b, style="CHAIN", radius=0.001)
    stage.key(b, "location", {1: (1, 0, 0), 2: (1.5, 0, 0), 3: (20_000, 0, 0)})
    for frame in (1, 2, 3):
        scene.frame_set(frame)
        assert ("links or pieces" in messages.warning(cable)) == (frame == 3)
