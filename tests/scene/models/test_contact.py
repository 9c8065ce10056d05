"""Friction, winding, piles, knots and nets, against theory and a judge that shares no code."""

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.solver import CatenaryError
from pytest import approx

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.once]
G = 9.80665


def played(cables, last, **motion):
    """The baked lines on frames 1 to `last`, as (frames, cables, points, 3)."""
    keys = [
        each.data.shape_keys.key_blocks
        for each in api.bake(cables, 1, last, inertia=True, **motion)
    ]
    points = np.array([[[point.co[:] for point in key.data] for key in own] for own in keys])
    origins = np.array([stage.where(cable) for cable in cables])
    return points.swapaxes(0, 1) + origins[:, None]


def capstan(turns, share):
    """A rope over a bar: 1 kg and slack to the anchor, and a share of what that holds."""
    rooms.put("Bar", rooms.pipe((0, 0, 0), 0.15, 2, sides=32))
    angles = np.linspace(0, 2 * np.pi * turns, 120)
    wrap = np.stack((-0.16 * np.cos(angles), 0.005 * angles, 0.16 * np.sin(angles)), axis=1)
    lead = np.array([(-0.4, 0, -0.5), (-0.3, 0, -0.75), (-0.16, 0, -0.5)])
    path = np.vstack((lead, wrap, wrap[-1] - (0, 0, 0.5)))
    rope = api.lay(path, radius=0.01, weight=0.01, friction=0.6, settle=False)
    api.add_weight(rope, rooms.length(lead) / rooms.length(path), 1)
    api.add_weight(rope, 1, share * np.exp(0.6 * 2 * np.pi * turns))
    rope.catenary.free_end = rope.catenary.settle = True
    return rope


@pytest.mark.slow
@pytest.mark.parametrize("turns", [0.5, 1.5])
@pytest.mark.parametrize(("share", "slips"), [(0.9, False), (1.1, True)])
def test_a_capstan_at_rest(turns, share, slips):
    rope = capstan(turns, share)
    rooms.assert_clear(rope)
    assert (stage.line(rope)[-1, 2] < -0.52) == slips


@pytest.mark.slow
@pytest.mark.parametrize("turns", [0.5, 1.5])
def test_a_capstan_in_motion_does_not_creep_and_then_slips(turns):
    rope, most = capstan(turns, 0.7), np.exp(0.6 * 2 * np.pi * turns)
    shares = {1: 0.7, 18: 0.9, 60: 0.9, 72: 1.1}
    stage.key(rope.catenary.weights[1], "mass", {n: share * most for n, share in shares.items()})
    heights = played([rope], 90, damping=2)[:, 0, -1, 2]
    assert heights[59] == approx(heights[0], abs=0.01)
    assert heights[59] == approx(heights[35], abs=2e-5)
    assert heights[89] < heights[59] - 0.02


@pytest.mark.parametrize("degrees", [29, 33, 40])
def test_a_cable_across_two_others_holds_or_slides(degrees):
    """Its ends are far out and slack, so only a stiff bar in the middle lies on the two rails."""
    angle = np.radians(degrees)
    down, up = np.array([(np.cos(angle), 0, -np.sin(angle)), (np.sin(angle), 0, np.cos(angle))])
    rooms.put(
        "Ramp",
        (rooms.box((0, 0, -0.1), (9, 9, 0.2))[0] @ (down, (0, 1, 0), up), rooms.split(rooms.QUADS)),
    )
    for y in (-0.3, 0.3):
        ends = (0.02 * up + (0, y, 0) + way * down for way in (-2, 2))
        api.hang(*ends, length_factor=0, collide="SCENE", friction=2).catenary.live = False
    guide = stage.mesh("Bar", [0.06 * up + (0, y, 0) for y in (-0.5, 0.5)], [(0, 1)])
    bar = api.hang_net(guide, [], collide="SCENE", bending_length=3, length_factor=0, friction=2)
    stage.key(bar.catenary, "friction", {1: 2, 2: 0.6})
    for rail in (
        each for each in bpy.data.objects if each.name.startswith("Cable") and each != bar
    ):
        rail.catenary.friction = 0.6
    travel = played([bar], 26, damping=0)[3:, 0, 3] @ down
    acceleration = 2 * np.polyfit(np.arange(len(travel)) / 24, travel, 2)[0]
    theory = max(G * (np.sin(angle) - 0.6 * np.cos(angle)), 0)
    assert acceleration == approx(theory, rel=0.1, abs=1e-4)


@pytest.mark.slow
def test_a_drum_winds_in_five_turns():
    drum = rooms.put("Drum", rooms.pipe((0, 0, 0), 0.15, 1, sides=32))
    anchor = stage.add("Anchor", location=(-0.16, 0, 0))
    anchor.parent = drum
    rope = api.hang(
        anchor, (-0.16, 0, -6), length=6, free_end=True, radius=0.01, collide="SCENE", style="ROPE"
    )
    rope.catenary.segments = 190  # About 30 for each turn.
    api.add_weight(rope, 1, 1)
    for frame in range(1, 122):
        share = (frame - 1) / 120
        turns = 5 * share * share * (3 - 2 * share)
        stage.key(drum, "rotation_euler", {frame: (0, 2 * np.pi * turns, 0)})
        stage.key(drum, "location", {frame: (0, 0.025 * turns, 0)})
    lines = played([rope], 121)[:, 0]
    wound = 5 * np.hypot(2 * np.pi * 0.16, 0.025)
    hanging = np.linalg.norm(lines[-1, -1] - (-0.16, lines[-1, -1, 1], 0))
    assert 6 - hanging == approx(wound, abs=0.03)
    assert np.linalg.norm(rooms.dense(lines[-1], 0.005)[:, ::2], axis=1).min() > 0.158


def pile_of(count):
    rooms.floor()
    sides, cables = 0.12 * (np.arange(count) - (count - 1) / 2), []
    for first, last in zip(sides, np.random.RandomState(count).permutation(sides), strict=True):
        start, end = stage.empties((-2, first, 0.3), (2, last, 0.3))
        cables.append(
            api.hang(start, end, length=5, radius=0.015, collide="SCENE", seed=len(cables))
        )
        moved = (2.27, last + 0.53, 0.83)
        stage.key(end, "location", {25: (2, last, 0.3), 13: moved, 1: (2, last, 0.3)})
    return cables


@pytest.mark.slow
def test_six_crossing_cables_are_moved():
    frames = played(pile_of(6), 30)
    assert [rooms.length(line) for lines in frames for line in lines] == approx([5] * 180, rel=2e-3)
    assert min(map(rooms.least_apart, frames)) > 1.9 * 0.015
    assert frames[..., 2].min() > 0.9 * 0.015
    links = [
        [rooms.linking(a, b) for n, a in enumerate(lines) for b in lines[:n]] for lines in frames
    ]
    assert abs(np.diff(links, axis=0)).max() < 0.5


def test_the_judge_sees_a_line_pass_through_another():
    first, second = np.array([[(-1, 0, 0), (1, 0, 0)], [(0, -1, 0), (0, 1, 0)]], float)
    above, below = (rooms.linking(first, second + np.array((0, 0, z))) for z in (0.01, -0.01))
    assert abs(above - below) == approx(1, abs=0.05)
    assert rooms.least_apart([first, second + np.array((0, 0, 0.01))]) == approx(0.01)


def test_a_later_cable_presses_an_earlier_one_down():
    """With next to no weight of its own, the lower one ends as a V under the upper."""
    lower = api.hang((-1, 0, 0), (1, 0, 0), length=2.2, weight=0.001, collide="SCENE", radius=0.01)
    assert stage.line(lower)[:, 2].min() == approx(-0.4, abs=0.005)
    upper = api.lay([(0, -1, 0), (0, 0, -0.37), (0, 1, 0)], length=2.6, radius=0.01)
    assert stage.line(lower)[:, 2].min() == approx(-np.sqrt(1.1**2 - 1), abs=0.015)
    assert rooms.least_apart([stage.line(lower), stage.line(upper)]) == approx(0.02, abs=1e-3)
    bpy.data.objects.remove(upper)
    assert stage.line(lower)[:, 2].min() == approx(-0.4, abs=0.005)


@pytest.mark.slow
def test_an_overhand_knot_is_pulled_tight_and_holds():
    t = np.linspace(0.5, 2 * np.pi - 0.5, 200) + np.pi / 3
    loop = 0.04 * np.stack(
        (np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)), 1
    )
    out = np.array((np.sin(np.pi / 3), np.cos(np.pi / 3), 0))
    side = (loop[0] - loop[-1]) * (1, 1, 0) / np.linalg.norm((loop[0] - loop[-1])[:2])
    first, last = loop[0] + 0.05 * out, loop[-1] + 0.05 * out
    path = np.vstack((first + 0.2 * side, first, loop, last, last - 0.2 * side))
    rope = api.lay(path, length=rooms.length(path), radius=0.01)
    # A tight overhand knot takes up about ten diameters, and this leaves it twelve.
    start, goal = path[0], path[-1] + side * (rooms.length(path) - 12 * 0.02)
    for place in np.linspace(start, goal, 25):
        rope.catenary.anchors[0].offset = place
        line = stage.line(rope)
    assert api.message(rope) == ""
    assert rooms.length(line) == approx(rooms.length(path), rel=2e-3)
    assert rooms.apart_from_itself(line, 0.04) > 0.019
    assert abs(rooms.linking(line, line)) == approx(3, abs=0.5)


@pytest.mark.slow
def test_ten_laid_turns_settle_and_hold():
    rooms.floor()
    t = np.linspace(0, 20 * np.pi, 1000)
    path = np.stack((0.3 * np.cos(t), 0.3 * np.sin(t), 0.01 + 0.03 * t / (2 * np.pi)), axis=1)
    line = stage.line(coil := api.lay(path, radius=0.01))
    rooms.assert_clear(coil)
    assert rooms.apart_from_itself(line, 0.1) > 0.019
    assert abs(np.unwrap(np.arctan2(line[:, 1], line[:, 0]))[-1]) == approx(20 * np.pi, abs=0.01)
    # The top turn hangs from its anchor and falls off, with some more. The rest stay stacked.
    stack = line[np.unwrap(np.arctan2(line[:, 1], line[:, 0])) < 8 * np.pi]
    assert np.linalg.norm(stack[:, :2], axis=1) == approx(0.3, abs=0.03)
    assert stack[:, 2].max() == approx(0.01 + 4 * 0.02, abs=0.012)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pins", "height"), [([], 1.2), ([0, 10, 110, 120], 0.9), ([0, 10, 110, 120], 0.3)]
)
def test_a_net_lies_over_a_crate(pins, height):
    rooms.floor(), rooms.crate((0, 0, 0.3), (0.8, 0.8, 0.6))
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=10, y_subdivisions=10, size=2, location=(0.03, 0.02, height)
    )
    net = api.hang_net(
        guide := bpy.context.object, pins, collide="SCENE", radius=0.008, length_factor=0.3
    )
    guide.hide_set(True)
    rooms.assert_clear(net, skipped=0)
    lines = stage.span_lines(net)
    assert [rooms.length(line) for line in lines] == approx([0.26] * 220, rel=2e-3)
    over = lines[(abs(lines[..., :2]) < 0.3).all(axis=2), 2]
    assert len(over) > 20
    assert (over.min(), np.median(over)) == approx((0.608, 0.608), abs=2e-3)
    assert pins or lines[..., 2].min() < 0.01


def test_a_net_with_no_pins_and_nothing_beneath_it_is_refused():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2)
    with pytest.raises(CatenaryError, match="no pins, and nothing to lie on"):
        api.hang_net(bpy.context.object, [], collide="SCENE")


def test_segments_crowd_at_the_kerbs_of_a_long_cord():
    rooms.floor(200)
    for x in (kerbs := (-15, 2, 20)):
        rooms.crate((x, 0, 0.075), (0.3, 30, 0.15))
    cord = api.hang((-29, 0, 0.005), (29, 0, 0.005), length=60, radius=0.005, collide="SCENE")
    rooms.assert_clear(cord)
    points = rooms.dense(line := stage.line(cord), 0.01)
    raised = points[points[:, 2] > 0.02, 0]
    assert len(line) == 97
    assert max(np.ptp(raised[abs(raised - x) < 3]) for x in kerbs) < 1.2  # Even segments: 1.6.
    steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
    assert steps[line[1:, 2] > 0.14].max() < 60 / 96 / 4


@pytest.mark.parametrize("start", [(0.48, 0, 1), (0.5, 0.1, 0.9), (0.5, 0, 0), (-0.5, 0, 0.5)])
@pytest.mark.parametrize("bending_length", [0, 0.3])
def test_no_part_is_inside_the_surface_that_its_anchor_is_on(start, bending_length):
    rooms.floor(), rooms.crate()
    given = {"collide": "SCENE", "length_factor": 0.2, "bending_length": bending_length}
    line = stage.line(cable := api.hang(start, (3, 0, 0), **given))
    assert line[[0, -1]] == approx(np.array([start, (3, 0, 0)]), abs=1e-6)
    points = rooms.dense(line, 0.002)
    assert points[:, 2].min() > -1e-6
    assert abs(points - (0, 0, 0.5)).max(axis=1).min() > 0.5 - 1e-6
    rooms.assert_clear(cable)
    assert max(rooms.length(line[:2]), rooms.length(line[-2:])) < 2 * 0.02


def test_an_anchor_that_is_driven_into_something_yields_and_says_so(caplog):
    rooms.floor()
    rooms.crate((0, 0, 0.2), (0.4, 0.4, 0.4)).location.x = 0.6
    start, end = stage.empties((-2, 0, 0.02), (-0.3, 0, 0.3))
    cable = api.hang(start, end, length=3, collide="SCENE")
    stage.key(end, "location", {12: (0.6, 0, 0.2), 1: (-0.3, 0, 0.3)})
    lines = played([cable], 16)[:, 0]
    assert "An anchor yields" in caplog.text
    assert lines[10:, :, 0].max() < 0.4
    assert [rooms.length(line) for line in lines] == approx([3] * 16, rel=0.01)


def test_friction_is_a_setting():
    rooms.floor().rotation_euler.x = 0.4
    given = {"length": 5, "radius": 0.01, "collide": "SCENE"}
    cable = api.hang((-2, 0, 0.03), (2, 0, 0.03), **given)
    assert stage.line(cable)[:, 1].max() > 0.05
    cable.catenary.friction = 0.1
    assert stage.line(cable)[:, 1].max() < 0.01


@pytest.mark.slow
def test_a_ball_dents_an_upright_web():
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.2, location=(0, 0.15, 0.5))
    corners = (-0.5, 0, 0), (0.5, 0, 0), (0.5, 0, 1), (-0.5, 0, 1)
    web = api.hang(*corners, structure="WEB", collide="SCENE")
    assert api.message(web) == ""
    points = stage.span_lines(web).reshape(-1, 3)
    assert np.linalg.norm(points - (0, 0.15, 0.5), axis=1).min() > 0.198
    assert points[:, 1].min() == approx(-0.05, abs=0.005)
