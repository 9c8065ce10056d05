"""Spans with contact, against computed references and brute force."""

import numpy as np
import pytest
import rooms
from catenary.solver.collision.obstacles import Obstacle, Obstacles, Surface
from catenary.solver.collision.patch import NO_TUBES
from catenary.solver.starts import banded, boxes, lines
from catenary.solver.starts.resting import Order, rest_of
from catenary.solver.starts.span import Span
from hypothesis import given
from hypothesis import strategies as st
from oracle import Cable, distance_to_polyline
from pytest import approx

UP = np.array((0.0, 0, 1))


def settled(start, end, length, radius, *parts, segments=96, **more):
    members = [
        Obstacle("", Surface(*each), np.eye(4), *np.quantile(each[0], (0, 1), 0)) for each in parts
    ]
    span = Span(np.array(start, float), np.array(end, float), length, radius, segments, UP, **more)
    steps = rest_of(Order(span, 0, length), None, Obstacles(members), NO_TUBES)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value.state


def test_over_a_smooth_cylinder():
    """Two catenaries with one directrix, tangent to a circle of radius 0.26, by SciPy's fsolve."""
    pipe = rooms.pipe((0, 0, 0), 0.25, 2, sides=256)
    state = settled((-1, 0, 0.1), (1.3, 0, 0.2), 2.55, 0.01, pipe, grip=0)
    left, right = (state.points[side * state.points[:, 0] > 0.3] for side in (-1, 1))
    assert (left[:, 2].min(), right[:, 2].min()) == approx((0.019073, -0.0808784), abs=2e-3 * 2.55)
    lows = np.array(((-0.6637555, 0, 0.019073), (0.7342031, 0, -0.0808784)))
    assert distance_to_polyline(lows, state.points).max() < 2e-3 * 2.55
    heights = (state.points[1:, 2] + state.points[:-1, 2]) / 2
    assert np.median(heights - state.tension[:-1]) == approx(-0.6925536, abs=2e-3 * 2.55)


def test_lift_off_from_a_smooth_floor():
    """By SciPy's solve_bvp, the pin carries 0.1761205: half of the 0.35213 that is in the air."""
    floor = rooms.box((0, 0, -0.105), (4, 4, 0.2))
    more = {"bending_length": 0.4, "is_free": True, "grip": 0}
    state = settled((0, 0, 0.01), (1, 0, 0.001), 1, 0.005, floor, **more)
    along, heights = lines.distances_along(state.points), state.points[:, 2]
    # With small slopes the height is H (1 - u)^3 (1 + u), where u is the share of the raised part.
    shares = np.minimum(along / 0.3521272, 1)
    assert heights == approx(0.01 * (1 - shares) ** 3 * (1 + shares), abs=1e-4)
    moment = 0.4**3 * np.diff(heights, 2)[0] * 96**2
    assert 2 * (moment * 96 + 1 / 96 / 2) == approx(2 * 0.1761205, abs=2e-3)


@pytest.mark.parametrize(("end", "length"), [((4, 0, 0), 4.2), ((3, 1, 2), 6), ((2, 0, 0), 2.002)])
def test_in_open_air_it_is_the_catenary(end, length):
    points = settled((0, 0, 0), end, length, 0.01).points
    assert rooms.length(points) == approx(length, rel=2e-4)
    true = Cable((0, 0, 0), end, length=rooms.length(points)).dense()
    assert distance_to_polyline(points, true).max() < 1e-3 * length


@pytest.mark.parametrize(("slope", "holds"), [(0.4, True), (1.0, False)])
def test_friction_holds_bends_on_a_gentle_slope_only(slope, holds):
    corners = np.array([(x, y, slope * y) for x, y in ((-9, -9), (9, -9), (9, 9), (-9, 9))])
    points = settled(
        (-2, 0, 0.03), (2, 0, 0.03), 5, 0.01, (corners, rooms.split([range(4)]))
    ).points
    assert (points[:, 1].max() > 0.05) == holds


@given(st.integers(4, 70), st.integers(0, 99))
def test_the_banded_solve_agrees_with_a_dense_one(nodes, seed):
    chance, layout = np.random.default_rng(seed), banded.Layout(nodes)
    blocks = chance.normal(size=(nodes - 2, 9, 12))
    blocks = blocks @ blocks.swapaxes(1, 2)
    dense, right = np.zeros((3 * nodes, 3 * nodes)), chance.normal(size=3 * nodes)
    for first, block in enumerate(blocks):
        dense[3 * first : 3 * first + 9, 3 * first : 3 * first + 9] += block
    entries = layout.blank + layout.gather(layout.of_bends, blocks)
    assert layout.solve(entries, right).reshape(-1) == approx(np.linalg.solve(dense, right))
    with pytest.raises(np.linalg.LinAlgError):
        layout.solve(-entries, right)


@given(st.integers(0, 3000), st.integers(0, 99))
def test_the_tree_finds_just_the_boxes_that_overlap(count, seed):
    chance = np.random.default_rng(seed)
    own, asked = (
        np.sort(chance.normal(size=(n, 1, 3)) + 0.2 * chance.normal(size=(n, 2, 3)), 1)
        for n in (count, 9)
    )
    found = boxes.BoxTree(own[:, 0], own[:, 1]).overlaps(asked[:, 0], asked[:, 1])
    true = ((own[:, 0] <= asked[:, None, 1]) & (own[:, 1] >= asked[:, None, 0])).all(axis=2)
    assert sorted(np.transpose(found).tolist()) == np.argwhere(true).tolist()
