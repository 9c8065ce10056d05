"""Cables that are laid by hand, along points or along a curve."""

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.solver import CatenaryError
from oracle import distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def turns_about_z(line):
    return np.ptp(np.unwrap(np.arctan2(line[:, 1], line[:, 0]))[[0, -1]]) / (2 * np.pi)


@pytest.mark.parametrize("reach", [0.13, 0.15, 0.17, 0.25])
def test_twice_round_a_bollard(reach):
    """The path may be on the bollard's surface, or a little inside it."""
    rooms.floor(), rooms.put("Bollard", rooms.pipe((0, 0, 0.4), 0.15, 0.8, upright=True))
    turns = np.linspace(0, 4 * np.pi, 60)
    wraps = np.stack((reach * np.sin(turns), -reach * np.cos(turns), 0.2 + turns / 60), axis=1)
    path = np.vstack(((-2, -reach, 0.2), wraps, (2, -reach, 0.4)))
    rooms.assert_clear(cable := api.lay(path))
    line = stage.line(cable)
    assert turns_about_z(line) == approx(turns_about_z(path), abs=0.01)
    assert rooms.length(line) == approx(rooms.length(path), rel=0.1 if reach < 0.17 else 1e-2)


def test_a_loop_drawn_on_the_floor_stays_under_the_desk():
    rooms.floor(), rooms.put("Desk", rooms.desk((0, 0, 0)))
    turns = np.linspace(-np.pi, np.pi, 50)
    loop = np.stack((turns / 30 - 0.2 * np.sin(turns), 0.2 * np.cos(turns), 0 * turns), axis=1)
    path = np.vstack(((-1.5, -0.2, 0), loop, (1.5, -0.2, 0)))
    rooms.assert_clear(cable := api.lay(path, radius=0.008))
    line = stage.line(cable)
    assert distance_to_polyline(line, path).max() < 0.04
    assert line[:, 2].max() == approx(0.024, abs=0.004)
    cable.catenary.anchors[1].point = 1.5, 0.1, 0
    assert distance_to_polyline(stage.line(cable)[:40], path).max() < 0.05
    length = rooms.length(stage.line(cable))
    api.drop_again(cable)
    assert distance_to_polyline(line := stage.line(cable), path).max() > 0.1
    assert rooms.length(line) == approx(length, rel=1e-3)


@pytest.mark.parametrize("height", [0, 0.02, 1])
def test_a_circle_settles_as_a_ring(height):
    rooms.floor()
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, height))
    rooms.assert_clear(cable := api.lay(bpy.context.object), skipped=2)
    assert rooms.length(stage.line(cable)) == approx(2 * np.pi + 0.04 * (height == 0), rel=5e-3)
    assert np.median(stage.line(cable)[:, 2]) == approx(0.02, abs=2e-3)


def test_drop_again_leaves_a_path_that_does_not_settle():
    before = stage.line(cable := api.lay([(0, 0, 1), (1, 1, 1), (2, 0, 1)], settle=False))
    with pytest.raises(api.CatenaryError, match="Settle is off"):
        api.drop_again(cable)
    assert np.array_equal(stage.line(cable), before)


def test_without_settle_it_has_each_point_of_the_path():
    rooms.crate()
    path = np.array([(0, 0, 0), (1, 0, 2), (1, 1, 2), (1, 1, 2), (1, 1.01, 2), (-3, 0, 1)])
    line = stage.line(cable := api.lay(path, settle=False, style="CHAIN"))
    assert distance_to_polyline(path, line).max() < 1e-6
    assert distance_to_polyline(line, np.delete(path, 2, axis=0)).max() < 1e-6
    assert api.measure(cable).length == approx(rooms.length(path))


@pytest.mark.parametrize("bevel", [0, 0.1])
def test_it_follows_a_curve_object(bevel):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2, location=(1, 0, 1))
    circle = bpy.context.object
    circle.data.bevel_depth = bevel
    cable = api.lay(circle, settle=False)
    circle.scale, circle.location.z = (-0.5, 0.5, 0.5), 3
    line = stage.line(cable)
    assert np.linalg.norm(line - (1, 0, 3), axis=1) == approx(1, abs=4e-3)
    assert rooms.length(line) == approx(2 * np.pi, rel=2e-3)
    bpy.data.objects.remove(circle)
    assert api.message(cable) == "The path is missing. Pick another"


def test_the_operator_settles_each_spline_but_not_on_the_curve_itself():
    rooms.floor()
    curve = stage.add("Route", bpy.data.curves.new("Route", "CURVE"))
    curve.data.dimensions, curve.data.bevel_depth = "3D", 0.05
    for y in (0, 2):
        spline = curve.data.splines.new("POLY")
        spline.points.add(3)
        spline.points.foreach_set("co", [-2, y, 0, 1, -1, y, 0.1, 1, 0, y + 1, 0.1, 1, 2, y, 0, 1])
    stage.select(curve)
    assert bpy.ops.catenary.lay() == {"FINISHED"}
    found = stage.span_lines(bpy.context.object)
    assert found[:, 3:-3, 2] == approx(0.02, abs=0.01)
    assert found[..., 1].max(axis=1) == approx((1, 3), abs=0.1)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ([(0, 0, 0)], "2 to 100,000 points"),
        ("curve", "must be a number"),
        ([(0, 0, 0), (0, np.nan, 0)], "not a number"),
        ([(1, 1, 1)] * 3, "no length"),
    ],
)
def test_a_bad_path_is_refused(path, cause):
    before = stage.census()
    with pytest.raises(CatenaryError, match=cause):
        api.lay(path)
    assert stage.census() == before
