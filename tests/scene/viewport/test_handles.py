"""What the gizmos do, without a window."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.viewport import drawn_spans, handles, readouts
from eyes import view_from
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def drag(cable, kind, offset, span=0):
    stage.select(cable)
    bpy.ops.catenary.drag_handle(kind=kind, span=span, offset=offset)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
@pytest.mark.parametrize(
    "shape", [{"length_factor": 0}, {"length": 12}, {"sag": 1}, {"lowest": -1}, {"tension": 9}]
)
def test_the_belly_sets_the_input_of_the_mode(shape, output):
    cable = api.hang(*stage.pair((10, 0, 2)), output=output, **shape)
    mode, sag = cable.catenary.mode, api.measure(cable).sag[0]
    drag(cable, "BELLY", (3, 3, -1.5))
    assert cable.catenary.mode == mode
    x, _, z = stage.line(cable).T
    assert (0.2 * x - z).max() == approx(sag + 1.5, abs=0.01)
    x, _, z = handles.locate(cable, "BELLY", 0).position
    assert 0.2 * x - z == approx(sag + 1.5, abs=0.02)
    drag(cable, "BELLY", (0, 0, 99))
    # No lowest height is tauter than a cable that leaves its lower anchor level.
    assert api.measure(cable).sag == approx(0.505 * (mode == "LOWEST"), abs=1e-2)


def test_a_span_with_its_own_value_is_dragged_to_the_right_sag():
    cable = api.hang(*stage.empties((0, 0, 0), (10, 0, 0), (20, 0, 0), (30, 0, 0)), sag=[1, 2, 3])
    drag(cable, "BELLY", (0, 0, -1), span=0)
    assert api.measure(cable).sag == approx((2, 4, 6))
    cable.catenary.overrides.add().span = 1
    cable.catenary.overrides[0].length = 12
    drag(cable, "BELLY", (0, 0, -1), span=1)
    assert api.measure(cable).sag == approx((2, 3.92344, 6), abs=1e-4)


def test_cancelling_restores_a_held_mode():
    cable = api.hang(*stage.pair(), length_factor=0)
    cable.catenary.mode = "TENSION"
    moving = handles.begin(cable, handles.locate(cable, "BELLY", 0))
    moving.move(np.array((0, 0, -2)))
    assert stage.sag(cable) == approx(2, abs=1e-4)
    moving.cancel()
    assert stage.sag(cable) == 0


@pytest.mark.parametrize("kind", ["child", "point", "offset", "bone", "vertex", "constrained"])
def test_every_kind_of_anchor_moves_as_far_as_it_is_dragged(kind):
    rig, sheet = stage.armature(), stage.mesh("Sheet", [(1, 2, 3)])
    for thing in (rig, sheet):
        thing.rotation_euler, thing.scale = (1, 2, 3), (1, 2, 3)
    rig.pose.bones[0].rotation_quaternion = (1, 1, 0, 1)
    tied = stage.add("Tied")
    tied.constraints.new("COPY_LOCATION").target = sheet
    anchor = {
        "child": stage.add("Child", location=(1, 0, 0), parent=sheet),
        "point": (1, 1, 1),
        "offset": api.Anchor(sheet, offset=(1, 0, 0)),
        "bone": api.Anchor(rig, bone="Arm", head_tail=1),
        "vertex": api.Anchor(sheet, vertex=0),
        "constrained": tied,
    }[kind]
    cable = api.hang((9, 9, 9), anchor)
    before = stage.line(cable)[-1]
    drag(cable, "END", (1, -2, 0.5))
    assert stage.line(cable)[-1] - before == approx((1, -2, 0.5), abs=1e-5)
    assert not any(sheet.location[:] + rig.location[:])


def test_docks_and_stored_points_move_both_of_their_spans():
    street = api.hang(*(stage.pole((x, 0, 0), docks={"Top": (0, 0, 9)}) for x in (0, 9, 18)))
    fixed = api.hang_spans([(0, 0, 9), (9, 0, 9)], [(9, 0, 9), (18, 0, 9)])
    for cable in (street, fixed):
        drag(cable, "START", (0, 1, 2), span=1)
        assert stage.ends(cable).reshape(4, 3)[1:3] == approx(np.tile((9, 1, 11), (2, 1)))


def test_only_spans_near_the_middle_of_the_view_have_handles():
    cable = api.hang(*((4 * x, 0, 3) for x in range(301)), sag=1)
    bpy.context.view_layer.update()
    found = handles.near(cable, view_from((400, -90, 2), (400, 0, 2)))
    assert sorted(each.position[0] for each in found) == approx(range(388, 413, 2))
    assert not handles.near(cable, view_from((400, -90, 2), (400, -99, 2)))


@pytest.mark.parametrize("ortho", [False, True])
def test_the_pointer_and_the_handle_go_together(ortho):
    cable = api.hang(*stage.pair(), sag=1)
    belly, end = (handles.locate(cable, kind, 0) for kind in ("BELLY", "END"))
    view = view_from((5, -20, -1), (5, 0, -1), ortho)
    for handle, wanted in ((belly, (0, 0, -2)), (end, (1, 0, -2))):
        pixels = view.project([handle.position, handle.position + np.array((1, 0, -2))])
        assert handles.displacement(cable, handle, view, *pixels) == approx(wanted, abs=1e-4)
    above = view_from((5, 0, 20), (5, 0, -1), ortho)
    assert (
        handles.displacement(cable, belly, above, np.array((400, 300)), np.array((400, 250)))[2]
        < -0.1
    )


def test_captions_and_warnings_come_from_the_saved_file(scene, tmp_path):
    scene.unit_settings.scale_length = 0.01
    api.hang((0, 0, 5), (10, 0, 5), (30, 0, 5), length=12)
    stage.reopen(tmp_path / "line.blend")
    cable = bpy.data.objects["Cable"]
    words = [readouts.span_caption(cable, drawn_spans.of(cable), n) for n in (0, 1)]
    assert words[0] == ["Span 0", "Length 12 cm", "Sag 2.923 cm", "Lowest 2.077 cm"]
    assert words[1][1] == "Too short for the anchors"


def test_drags_are_auto_keyed_and_survive_a_flat_anchor(scene):
    a, b = stage.pair()
    b.scale.z, scene.tool_settings.use_keyframe_insert_auto = 0, True
    cable = api.hang(a, b, sag=1)
    stage.key(cable.catenary, "sag", {1: 1})
    scene.frame_set(10)
    drag(cable, "END", (0, 0, 1))
    drag(cable, "BELLY", (0, 0, -1))
    scene.frame_set(11)
    assert (b.location[:], cable.catenary.sag) == ((10, 0, 1), approx(2))
