import bpy
import pytest
import stage
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("flip", [False, True])
def test_the_active_object_is_the_end(flip):
    ends = [stage.add("A"), stage.mesh("B", [(0, 0, 0)], location=(10, 2, 3))][:: -1 if flip else 1]
    stage.select(*ends)
    assert bpy.ops.catenary.add(length_factor=0.1) == {"FINISHED"}
    cable = bpy.context.active_object
    assert bpy.context.selected_objects == [cable]
    assert cable.type == "MESH"
    stage.assert_hangs(stage.line(cable), ends[0].location, ends[1].location, factor=0.1)


def test_a_shape_input_sets_the_mode():
    stage.select(*stage.pair())
    bpy.ops.catenary.add(length=12, output="CURVE", segments=6, radius=0.5)
    cable = bpy.context.active_object
    assert (cable.type, cable.catenary.mode, cable.data.bevel_depth) == ("CURVE", "LENGTH", 0.5)
    assert stage.sag(cable) == approx(2.92344, abs=1e-5)


@pytest.mark.parametrize("count", [0, 1])
def test_wrong_selection_says_why(count):
    stage.select(*stage.pair()[:count])
    assert not bpy.ops.catenary.add.poll()
    with pytest.raises(RuntimeError, match=rf"Select two objects.*\({count} selected\)"):
        bpy.ops.catenary.add()


@pytest.mark.parametrize(
    ("given", "message"),
    [({"length": 12, "sag": 1}, "one shape input"), ({"gravity": (0, 0, 0)}, "Gravity")],
)
def test_bad_input_is_a_message_and_makes_nothing(given, message):
    stage.select(*stage.pair())
    before = stage.census()
    with pytest.raises(RuntimeError, match=message) as caught:
        bpy.ops.catenary.add(**given)
    assert "Traceback" not in str(caught.value)
    assert stage.census() == before
