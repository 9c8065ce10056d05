"""Applying the scale of the object that a length follows."""

import bpy
import looks
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def curve():
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.use_path = False
    return bpy.context.object


RIGS = {"empty": lambda: stage.add("Rig"), "armature": stage.armature, "mesh": looks.box}
RIGS["curve"] = curve


def hang_on(rig):
    ends = (stage.add("End", location=(x, 0, 0), parent=rig) for x in (0, 4))
    return api.hang(*ends, length=5, scale_object=rig)


def apply(*objects, everything=False):
    stage.select(*objects)
    bpy.ops.object.transform_apply(location=everything, rotation=everything, scale=True)


def length(cable):
    stage.line(cable)
    return cable.catenary.shown_length


@pytest.mark.parametrize("kind", RIGS)
@pytest.mark.parametrize(
    ("scale", "everything"), [((2, 2, 2), False), ((0.01,) * 3, True), ((2, 3, 2), False)]
)
def test_applying_the_scale_leaves_the_cable_as_it_is(kind, scale, everything):
    cable = hang_on(rig := RIGS[kind]())
    rig.scale, rig.location.z, rig.rotation_euler.z = scale, 1, 0.5
    before, grown = stage.line(cable), length(cable)
    apply(rig, everything=everything)
    assert rig.scale[:] == (1, 1, 1)
    assert stage.line(cable) == approx(before, abs=1e-5)
    rig.scale = 3, 3, 3
    assert length(cable) == approx(3 * grown, rel=1e-5)
    cable.catenary.scale_object = None
    assert length(cable) == approx(3 * grown, rel=1e-5)


@pytest.mark.parametrize("kind", RIGS)
def test_clearing_the_scale_is_followed(kind):
    cable = api.hang((0, 0, 0), (4, 0, 0), length=5, scale_object=(rig := RIGS[kind]()))
    rig.scale = 2, 2, 2
    assert length(cable) == approx(10)
    stage.select(rig)
    bpy.ops.object.scale_clear()
    assert length(cable) == approx(5)


def test_a_cable_on_a_bone_keeps_its_offset_and_its_thickness():
    rig = stage.armature()
    cable = api.hang(rig, stage.add("End", location=(4, 0, 0), parent=rig), length=6)
    anchor = cable.catenary.anchors[0]
    anchor.kind, anchor.bone, anchor.head_tail, anchor.offset = "BONE", "Arm", 1, (0, 0, 0.5)
    cable.parent, cable.catenary.scale_object = rig, rig
    rig.scale = 2, 2, 2
    before = stage.surface(cable)
    apply(rig)
    assert stage.surface(cable) == approx(before, abs=1e-4)


def test_applying_a_rig_together_with_its_parent():
    cable = hang_on(rig := stage.armature())
    rig.parent = root = stage.add("Root")
    root.scale = 2, 2, 2
    before = stage.line(cable)
    apply(root, rig)
    assert stage.line(cable) == approx(before, abs=1e-5)


@pytest.mark.parametrize("is_updated_first", [True, False])
def test_undo_and_redo(is_updated_first):
    """In a window, the undo step is taken before the handler runs."""
    cable = hang_on(rig := stage.add("Rig"))
    bpy.ops.ed.undo_push()
    rig.scale = 2, 2, 2
    before = stage.line(cable)
    bpy.ops.ed.undo_push()
    handlers = bpy.app.handlers.depsgraph_update_post
    held = [] if is_updated_first else handlers[:]
    for handler in held:
        handlers.remove(handler)
    try:
        apply(rig)
        bpy.ops.ed.undo_push()
    finally:
        handlers.extend(held)
    rig.update_tag()
    assert stage.line(cable) == approx(before, abs=1e-5)
    for step, scale in ((bpy.ops.ed.undo, 2), (bpy.ops.ed.redo, 1), (bpy.ops.ed.undo, 2)):
        step()
        assert bpy.data.objects["Rig"].scale.x == scale
        assert stage.line(bpy.data.objects["Cable"]) == approx(before, abs=1e-5)
    bpy.ops.ed.undo()
    assert length(bpy.data.objects["Cable"]) == approx(5)


def test_save_and_load_before_and_after(tmp_path):
    cable = hang_on(rig := stage.armature())
    rig.scale = 2, 2, 2
    before = stage.line(cable)
    cable.catenary.property_unset("scale_size")  # As in a file of an earlier version.
    stage.reopen(tmp_path / "scaled.blend")
    apply(bpy.data.objects["Rig"])
    stage.reopen(tmp_path / "applied.blend")
    assert stage.line(bpy.data.objects["Cable"]) == approx(before, abs=1e-5)
