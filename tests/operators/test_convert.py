import bpy
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def test_there_and_back_as_the_same_live_object():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, radius=0.1, segments=16, name="Wire")
    cable.data.materials[0] = paint = bpy.data.materials.new("Paint")
    cable.modifiers.new("Mine", "ARRAY").count = 1
    cable["note"] = "kept"
    child = stage.add("Child", parent=cable)
    stage.select(cable)
    for output, x, expected in [("CURVE", 8, 4.02107), ("MESH", 6, 4.77833)]:
        assert bpy.ops.catenary.convert() == {"FINISHED"}
        b.location.x = x
        assert (cable.type, cable.name, cable.data.name) == (output, "Wire", "Wire")
        assert stage.surface(cable)[:, 2].min() == approx(-expected - 0.1, abs=1e-3)
        assert (len(stage.line(cable)), cable.catenary.mode) == (17, "LENGTH")
        assert (cable.modifiers["Mine"].count, cable["note"], child.parent) == (1, "kept", cable)
        assert list(cable.data.materials) == [paint]
        assert (len(bpy.data.meshes) + len(bpy.data.curves), len(bpy.data.objects)) == (1, 4)
        assert len(cable.modifiers) == 2


def test_only_selected_cables_are_converted(capfd):
    first, second = api.hang(*stage.pair()), api.hang(*stage.pair())
    first.modifiers.new("Cut", "BOOLEAN")
    bystander = stage.mesh("Bystander", [(0, 0, 0), (1, 0, 0)], [(0, 1)])
    stage.select(bystander, first, second)
    bpy.ops.catenary.convert(output="CURVE")
    assert [o.type for o in (first, second, bystander)] == ["CURVE", "CURVE", "MESH"]
    assert set(bpy.context.selected_objects) == {first, second, bystander}
    assert "a curve cannot have them: Cut" in "".join(capfd.readouterr())


def test_a_cable_without_its_anchor_is_left_as_it_is():
    a, b = stage.pair()
    cable = api.hang(a, b)
    bpy.data.objects.remove(b)
    stage.select(cable)
    with pytest.raises(RuntimeError, match="anchor is missing"):
        bpy.ops.catenary.convert()
    assert (cable.type, len(stage.line(cable))) == ("MESH", 33)
