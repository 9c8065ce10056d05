"""Bakes in which cables swing."""

import bpy
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
PERIOD = 1.1373472
"""Of 2.2 m of cable on a level chord of 2 m: the first root of (T y')' + ω² y / g = 0."""


def swung(cable, last, **motion):
    """The baked line on frames 1 to `last`, as (frames, points, 3)."""
    baked, lines = api.bake(cable, 1, last, inertia=True, **motion), []
    for frame in range(1, last + 1):
        bpy.context.scene.frame_set(frame)
        lines.append(stage.surface(baked))
    return np.array(lines)


def lengths(lines):
    return np.linalg.norm(np.diff(lines, axis=1), axis=2).sum(axis=1)


def nudged(frames=4, **settings):
    """Both anchors move 5 mm to the side."""
    a, b = stage.pair((2, 0, 0))
    for anchor in (a, b):
        x = anchor.location.x
        stage.key(anchor, "location", {2: (x, 0, 0), 2 + frames: (x, 0.005, 0)})
    return api.hang(a, b, length=2.2, style="LINE", **settings)


def peaks(values):
    """The place and the height of each, from the parabola through three frames."""
    at = 1 + np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]))
    before, middle, after = values[at - 1], values[at], values[at + 1]
    shift = (before - after) / (2 * (before - 2 * middle + after))
    return at + shift, middle - (before - after) * shift / 4


def first_mode(lines):
    """Weighted by the sag, which is near enough to its shape that the others cancel."""
    return (lines[..., 1] - 0.005) @ lines[0, :, 2] / (lines[0, :, 2] @ lines[0, :, 2])


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"bending_length": 0.4},
        {"free_end": True},
        {"wind_pressure": 40},
        {"floor_height": 0.2},
        {"collide": "SCENE"},
    ],
)
def test_a_cable_whose_anchors_stand_still_does_not_move(given):
    rooms.floor(), rooms.crate((1.5, 0, 0.2), (0.5, 1, 0.4))
    cable = api.hang((0, 0, 1), (3, 0, 1.2), length=3.8, style="LINE", **given)
    rest = stage.line(cable)
    assert abs(swung(cable, 12, damping=0) - rest).max() < 1e-5


def test_a_small_swing_has_the_true_period_and_keeps_its_amplitude():
    places, heights = peaks(first_mode(swung(nudged(), 150, damping=0))[10:])
    assert np.diff(places).mean() / 24 == approx(PERIOD, rel=0.01)
    assert 0.95 < (heights[-1] / heights[0]) ** (1 / (len(heights) - 1)) < 1.01


def test_damping_is_the_rate_at_which_a_swing_dies():
    places, heights = peaks(first_mode(swung(nudged(), 100, damping=0.8))[10:])
    assert np.polyfit(places / 24, np.log(heights), 1)[0] == approx(-0.8, rel=0.05)


def test_slow_motion_is_the_same_swing_on_more_frames():
    usual, slow = swung(nudged(), 30), swung(nudged(16), 114, speed=0.25)
    assert first_mode(slow[1::4]) == approx(
        first_mode(usual[1:]), abs=0.05 * np.ptp(first_mode(usual))
    )


def test_a_weight_on_a_free_end_is_a_pendulum():
    a, b = stage.empties((0, 0, 0), (0, 0, -1))
    stage.key(a, "location", {2: (0, 0, 0), 6: (0, 0.02, 0)})
    cable = api.hang(a, b, length=1, free_end=True, weight=0.001, style="LINE")
    api.add_weight(cable, 1, 5)
    places, _ = peaks(swung(cable, 130, damping=0)[10:, 32, 1])
    assert np.diff(places).mean() / 24 == approx(2 * np.pi * np.sqrt(1 / 9.81), rel=0.01)


def test_a_stiff_free_end_rings_as_a_beam():
    """A cantilever's first frequency is 3.516 √(EI / m L⁴), where EI / m = g l³."""
    a, b = stage.empties((0, 0, 0), (1, 0, 0))
    stage.key(a, "location", {2: (0, 0, 0), 5: (0, 0.01, 0)})
    held = api.Anchor(a, direction=(1, 0, 0))
    cable = api.hang(held, b, length=1, free_end=True, bending_length=1.5, style="LINE")
    places, _ = peaks(swung(cable, 70, damping=0, speed=0.5)[10:, -1, 1])
    assert np.diff(places).mean() / 48 == approx(
        2 * np.pi / 3.516 / np.sqrt(9.81 * 1.5**3), rel=0.03
    )


@pytest.mark.parametrize("mass", [0, 5])
def test_the_length_holds_when_it_snaps_taut(mass):
    a, b = stage.pair((2, 0, 0))
    stage.key(b, "location", {2: (2, 0, 0), 8: (3.999, 0, 0)})
    cable = api.hang(a, b, length=4, style="LINE", segments=64)
    if mass:
        api.add_weight(cable, 0.5, mass)
    lines = swung(cable, 24)[:, :65]
    assert lengths(lines) == approx(4, rel=0.005)
    assert lines[8:, :, 2].max() > 0.02, "it is flung above its anchors"


def test_gusts_stir_a_still_cable_the_same_way_each_time():
    cable = api.hang(*stage.pair(), style="LINE")
    first, again, stronger = (swung(cable, 40, gusts=speed) for speed in (5, 5, 15))
    assert (first == again).all()
    assert 1e-3 < abs(first[..., 1]).max() < abs(stronger[..., 1]).max() / 3
    assert lengths(stronger) == approx(10.5, rel=0.005)


def test_a_moving_obstacle_pushes_it_aside():
    crate = rooms.crate((2, -0.8, -0.7), (0.6, 0.6, 1))
    stage.key(crate, "location", {1: (2, -0.8, -0.7), 20: (2, 0.1, -0.7)})
    cable = api.hang(*stage.pair((4, 0, 0)), length=4.5, collide="SCENE", sides=4)
    lines = swung(cable, 30).reshape(30, -1, 4, 3).mean(axis=2)
    for frame, line in enumerate(lines, 1):
        middle = np.array((2, min(-0.8 + 0.9 * (frame - 1) / 19, 0.1), -0.7))
        beyond = (abs(rooms.dense(line, 0.005) - middle) - (0.3, 0.3, 0.5)).clip(0)
        assert np.linalg.norm(beyond, axis=1).min() > 0.9 * 0.02, frame
    assert lines[-1, :, 1].max() > 0.4
    assert lengths(lines) == approx(4.5, rel=0.005)


def test_what_no_cable_could_follow_is_refused_with_its_frame():
    a, b = stage.pair((3, 0, 0))
    stage.key(b, "location", {2: (3, 0, 0), 12: (5.1, 0, 0)})
    cable = api.hang(a, b, length=4)
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=r"Frame 7: .* length"):
        api.bake(cable, 1, 12, inertia=True)
    assert (stage.census(), cable.hide_render) == (before, False)


def test_a_swing_is_the_same_turned_and_far_away():
    here = swung(nudged(), 20)
    cable, parent = nudged(), stage.add("Set", location=(300, -200, 40))
    parent.rotation_euler.z = np.pi / 2
    for obj in (cable, *(anchor.object for anchor in cable.catenary.anchors)):
        obj.parent = parent
    there = swung(cable, 20) - (300, -200, 40)
    assert there[..., (1, 0, 2)] * (1, -1, 1) == approx(here, abs=3e-4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"damping": 1}, "without inertia=True"),
        ({"inertia": True, "damping": -1}, "damping must be"),
        ({"inertia": True, "speed": np.nan}, "speed must be"),
    ],
)
def test_bad_values(given, message):
    with pytest.raises(api.CatenaryError, match=message):
        api.bake(nudged(), 1, 5, **given)


def test_an_arch_is_refused_alone_and_baked_at_rest_with_others(caplog):
    arch = api.arch(*stage.pair())
    with pytest.raises(api.CatenaryError, match="not for an arch"):
        api.bake(arch, 1, 3, inertia=True)
    assert len(api.bake([arch, nudged()], 1, 3, inertia=True)) == 2
    assert "baked at rest" in caplog.text


def test_a_load_on_a_free_end_hangs_along_its_cable():
    a, b = stage.empties((0, 0, 0), (0, 0, -1))
    stage.key(a, "location", {2: (0, 0, 0), 8: (0.6, 0, 0)})
    cable = api.hang(a, b, length=1, free_end=True, weight=0.01, style="LINE")
    api.add_weight(cable, 1, 5, object=looks.box())
    baked = api.bake(cable, 1, 8, inertia=True)
    bpy.context.scene.frame_set(7)
    (matrix,) = looks.only_instances(baked)
    way = stage.where(a) - matrix[:3, 3]
    assert way[0] > 0.2
    assert matrix[:3, 2] == approx(way, abs=0.02)
