"""Clicks on cables, and what an end's handle attaches to."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update.contexts import evaluated_context
from catenary.scene.viewport import handles
from catenary.scene.viewport.anchor_drop import AnchorDrop
from catenary.scene.viewport.picking import Picker
from eyes import view_from
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
VIEW = view_from((3, -20, 1), (3, 0, 1))


def aimed(point):
    return Picker(evaluated_context()).aim(VIEW, VIEW.project(np.array(point)), snap=False)


def drop(cable, point):
    bpy.context.view_layer.update()
    handle = handles.locate(cable, "END", 0)
    landing = AnchorDrop(cable, handle, handles.begin(cable, handle))
    if spot := landing.picker.aim(VIEW, VIEW.project(np.array(point)), snap=False):
        landing.slide_to(spot)
        landing.drop_on(spot)
    return spot


def wall():
    made = looks.box("Wall", (1, 1, 2), location=(6, 1, 1))
    made.rotation_euler.z, made.scale = np.pi / 2, (2, -2, 2)
    return made


@pytest.mark.parametrize(
    "given", [{}, {"output": "CURVE"}, {"bending_length": 1}, {"wind_pressure": 50}]
)
def test_a_click_on_a_thin_cable_hangs_from_that_place(given):
    line = api.hang((0, 0, 2), (3, 0, 2), (6, 2, 3), radius=0.001, length_factor=0.2, **given)
    point = stage.span_lines(line)[1, 9]
    assert stage.line(api.hang(aimed(point).anchor, (0, 0, 0)))[0] == approx(point, abs=0.005)
    assert aimed(point - (0, 0, 1)) is None


def test_a_cable_behind_a_wall_is_not_clicked():
    api.hang((4, 5, 1), (8, 5, 1), length_factor=0)
    assert aimed((6, 5, 1)).anchor.object == bpy.data.objects["Cable"]
    in_front = wall()
    assert aimed((6, 5, 1)).anchor.object == in_front


@pytest.mark.parametrize("instances", ["AUTO", "KEEP"])
def test_a_kit_pole_can_be_clicked(instances):
    api.hang_along(stage.guide([(6, 0, 0), (30, 0, 0)]), "WOODEN", instances=instances)
    assert aimed((6, 0, 2)).position == approx((6, -0.14, 2), abs=0.03)


@pytest.mark.parametrize("end", ["empty", "point", "offset"])
def test_a_dropped_end_moves_with_the_surface(end):
    target, empty = wall(), stage.add("B", location=(3, 0, 1))
    anchor = {"empty": empty, "point": (3, 0, 1), "offset": api.Anchor(empty, offset=(0, 0, 1))}
    cable = api.hang((0, 0, 1), anchor[end])
    drop(cable, (6, 0, 2))
    assert stage.line(cable)[-1] == approx((6, 0, 2), abs=1e-4)
    target.location.z += 1
    assert stage.line(cable)[-1] == approx((6, 0, 3), abs=1e-4)
    assert (empty.parent == target) == (end == "empty")


def test_a_socket_turns_to_its_new_surface():
    wall()
    cable = api.hang((0, 0, 1), api.Anchor((3, 0, 1), direction=(0, 0, 1)), length_factor=0.4)
    drop(cable, (6, 0, 2))
    way = np.subtract(*stage.line(cable)[-2:])
    assert way / np.linalg.norm(way) == approx((0, -1, 0), abs=0.15)


def test_an_empty_of_a_rig_and_a_keyed_anchor_only_slide():
    wall()
    rig = stage.add("Rig")
    held = api.hang((0, 0, 1), empty := stage.add("B", location=(3, 0, 1), parent=rig))
    keyed = api.hang((0, 0, 2), (3, 0, 3))
    keyed.catenary.anchors[1].keyframe_insert("point", frame=1)
    drop(held, (6, 0, 0))
    drop(keyed, (6, 0, 2))
    assert (empty.parent, keyed.catenary.anchors[1].kind) == (rig, "POINT")
    assert stage.where(empty) == approx((6, 0, 0), abs=1e-4)


def test_no_end_lands_on_what_hangs_from_it():
    cable = api.hang((0, 0, 2), (4, 0, 2), length_factor=0)
    api.hang(api.Anchor(cable, place=0.5), (2, 0, -2), length_factor=0)
    assert drop(cable, (1, 0, 2)) is None and drop(cable, (2, 0, 0)) is None


def test_one_span_alone():
    stage.select(cable := api.hang((0, 0, 0), (4, 0, 0), (8, 0, 0), sag=1))
    for _ in range(2):
        bpy.ops.catenary.drag_handle(kind="BELLY", span=1, offset=(0, 0, -0.5), alone=True)
    assert api.measure(cable).sag == approx([1, 2], abs=1e-5)
    assert len(cable.catenary.overrides) == 1
