"""The general solver, against computed references and brute force."""

import numpy as np
import pytest
import rooms
from catenary.solver import lines
from catenary.solver.collision import boxes
from catenary.solver.collision.obstacles import Obstacle, Obstacles, Surface
from catenary.solver.collision.patch import NO_TUBES
from catenary.solver.general import resting
from catenary.solver.general.friction import limited_share
from catenary.solver.general.skyline import Skyline, SparseEntries
from catenary.solver.general.strands import Strands, Ties
from catenary.solver.starts.span import Span, StrandRequest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Cable, distance_to_polyline
from pytest import approx

UP = np.array((0.0, 0, 1))


def settled(start, end, length, radius, *parts, friction=0.6, bending_length=0, is_free=False):
    members = [
        Obstacle("", Surface(*each), np.eye(4), *np.quantile(each[0], (0, 1), 0)) for each in parts
    ]
    ends, none = np.array([(start, end)], float), np.empty((0, 2), int)
    span = Span(*ends[0], length, radius, 98, UP, bending_length, is_free=is_free)
    numbers = {"length": length, "radius": radius, "weight": 1, "friction": friction}
    numbers = {
        n: np.full(1, v, float) for n, v in (numbers | {"bending_length": bending_length}).items()
    }
    strands = Strands.plain(ends, up=UP[None], **numbers)
    ties = Ties(
        np.array([(0, 1)]),
        np.array([(True, not is_free)]),
        none,
        none,
        np.empty(0, bool),
        np.zeros(1, int),
    )
    cable = resting.Cable(
        [StrandRequest(span, 0, length)], strands, ties, Obstacles(members), [None]
    )
    steps = resting.settle([cable], NO_TUBES, touch=True)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value[0].lies[0].line


def test_over_a_smooth_cylinder():
    """Two catenaries with one directrix, tangent to a circle of radius 0.26, by SciPy's fsolve."""
    pipe = rooms.pipe((0, 0, 0), 0.25, 2, sides=256)
    state = settled((-1, 0, 0.1), (1.3, 0, 0.2), 2.55, 0.01, pipe, friction=0)
    left, right = (state.points[side * state.points[:, 0] > 0.3] for side in (-1, 1))
    assert (left[:, 2].min(), right[:, 2].min()) == approx((0.019073, -0.0808784), abs=2e-3 * 2.55)
    lows = np.array(((-0.6637555, 0, 0.019073), (0.7342031, 0, -0.0808784)))
    assert distance_to_polyline(lows, state.points).max() < 2e-3 * 2.55
    heights = (state.points[1:, 2] + state.points[:-1, 2]) / 2
    assert np.median(heights - state.tension) == approx(-0.6925536, abs=2e-3 * 2.55)


def test_lift_off_from_a_smooth_floor():
    """By SciPy's solve_bvp, the pin carries 0.1761205: half of the 0.35213 that is in the air."""
    floor = rooms.box((0, 0, -0.105), (4, 4, 0.2))
    more = {"bending_length": 0.4, "is_free": True, "friction": 0}
    state = settled((0, 0, 0.01), (1, 0, 0.001), 1, 0.005, floor, **more)
    along, heights = lines.distances_along(state.points), state.points[:, 2]
    # With small slopes the height is H (1 - u)^3 (1 + u), where u is the share of the raised part.
    shares = np.minimum(along / 0.3521272, 1)
    assert heights == approx(0.01 * (1 - shares) ** 3 * (1 + shares), abs=1e-4)
    # By the moment at the third node, where the segments beside it are about even.
    first, second = np.diff(along[1:4])
    moment = 0.4**3 * np.diff(np.diff(heights[1:4]) / (first, second))[0] * 2 / (first + second)
    assert 2 * (moment / along[2] + along[2] / 2) == approx(2 * 0.1761205, abs=4e-3)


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


@given(st.integers(1, 4), st.integers(2, 24), st.integers(0, 30), st.integers(0, 99))
def test_the_sparse_solve_agrees_with_a_dense_one(chains, nodes, ties, seed):
    """Chains of nodes, with some ties across them."""
    chance, count = np.random.default_rng(seed), chains * nodes
    along = np.flatnonzero(np.arange(1, count) % nodes)
    first, second = np.hstack(
        ((along, along + 1), chance.integers(0, count, (2, ties * (seed % 2))))
    )
    first, second = first[first != second], second[first != second]
    blocks = chance.normal(size=(len(first), 3, 3))
    blocks = blocks @ blocks.swapaxes(1, 2)
    dense, right = np.eye(3 * count), chance.normal(size=(count, 3, 2))
    for a, b, block in zip(first, second, blocks, strict=True):
        rows = np.append(3 * a + np.arange(3), 3 * b + np.arange(3))
        dense[np.ix_(rows, rows)] += np.kron(((1, -1), (-1, 1)), block)
    pairs = np.hstack(((first, first), (second, second), (first, second)))
    skyline, numbers = Skyline(np.arange(count) % nodes / nodes), np.arange(count)
    entries = SparseEntries(*pairs, np.vstack((blocks, blocks, -blocks)))
    skyline.factor(entries, SparseEntries(numbers, numbers, np.ones(count)), right[..., 0])
    assert skyline.solve(right).reshape(-1, 2) == approx(
        np.linalg.solve(dense, right.reshape(-1, 2))
    )


def test_a_point_between_two_frames_stays_on_its_circle():
    earlier, start, end = (np.array([(np.cos(a), np.sin(a), 0)]) for a in (0, 0.3, 0.7))
    assert np.linalg.norm(lines.on_arc(earlier, start, end, 0.5)) == approx(1, abs=5e-4)
    assert lines.on_arc(start, start, end, 0.5) == approx((start + end) / 2)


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


def test_a_great_friction_limit_does_not_overflow_on_no_force():
    forces = np.array([(0.0, 0, 0), (3, 4, 0), (3, 4, 0)])
    assert limited_share(forces, np.array([1e12, 10, 1])).ravel().tolist() == [1, 1, 0.2]
