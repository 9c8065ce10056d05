"""`solve_net` by force balance, against uncut cables, and against MoorPy."""

import warnings

import net_cases as cases
import numpy as np
import pytest
from catenary.solver import CatenaryError, solve_elastic, solve_net
from catenary.solver.nets.multifrontal import SparseSystem
from oracle import Cable
from pytest import approx


def imbalance(net, edges, pinned, rest, weight, stiffness, loads=0):
    """Each piece is solved again, alone, between the knots that the net gave."""
    forces = np.zeros_like(net.points)
    forces[:, 2] -= loads
    starts, ends = net.points[edges.T]
    alone = solve_elastic(starts, ends, rest_length=rest, weight=weight, stiffness=stiffness)
    level = (ends - starts) * (1, 1, 0)
    pull = alone.horizontal_tension[:, None] * level / np.linalg.norm(level, axis=1, keepdims=True)
    # The two ends' tensions have one horizontal part, and vertical ones that differ by the weight.
    whole = weight * rest
    pull[:, 2] = (alone.end_tension**2 - alone.start_tension**2) / (2 * whole) - whole / 2
    np.add.at(forces, edges[:, 0], pull)
    np.add.at(forces, edges[:, 1], -pull - whole[:, None] * (0, 0, 1))
    return np.abs(np.delete(forces, pinned, axis=0)).max() / (whole.sum() + np.sum(loads))


@pytest.mark.parametrize("stiffness", [np.inf, 3000])
@pytest.mark.parametrize(
    ("pins", "diagonals"), [("corners", False), ("rim", False), ("corners", True)]
)
def test_forces_balance_at_every_free_knot(pins, diagonals, stiffness):
    points, edges, pinned, lengths = cases.grid(12, pins, diagonals)
    loads = np.random.default_rng(0).uniform(0, 5, len(points))
    given = {"rest_length": 1.1 * lengths, "weight": 2, "stiffness": stiffness}
    net = solve_net(points, edges, pinned, **given, loads=loads)
    assert (net.points[pinned] == points[pinned]).all()
    assert imbalance(net, edges, pinned, *given.values(), loads) < 1e-8


@pytest.mark.parametrize("end", [(10, 0, 0), (3, 4, 6), (0, 0, -5), (11.99, 0, 0), (0.01, 0, 0)])
@pytest.mark.parametrize("pieces", [2, 7, 300])
def test_a_cut_cable_hangs_as_the_uncut_one(end, pieces):
    shares = np.sort(np.random.default_rng(1).random(pieces + 1))
    shares[[0, -1]] = 0, 1
    edges = np.arange(pieces)[:, None] + (0, 1)
    net = solve_net(
        shares[:, None] * end, edges, [0, pieces], rest_length=12 * np.diff(shares), weight=1
    )
    assert np.abs(net.points - Cable((0, 0, 0), end, 12).at(shares)).max() < 1e-7 * 12


@pytest.mark.slow
def test_against_a_moorpy_system():
    import moorpy

    points = np.array([(0, 0, -10), (40, 0, -5), (20, 35, -12), (15, 8, -20), (25, 12, -20)], float)
    edges = np.array([(0, 3), (3, 4), (4, 1), (4, 2), (3, 2)])
    rest, load = np.array((22, 12, 26, 30, 34.0)), 900
    system = moorpy.System(depth=500)
    system.lineTypes["rope"] = {"name": "rope", "d_vol": 0, "m": 50 / 9.81, "w": 50, "EA": 1e6}
    for number, point in enumerate(points):
        system.addPoint(int(number < 3), point, m=load / system.g * (number == 3))
    for (a, b), length in zip(edges, rest, strict=True):
        system.addLine(length, "rope", pointA=a + 1, pointB=b + 1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        system.initialize()
        system.solveEquilibrium(tol=1e-7)
    given = {"rest_length": rest, "weight": 50, "stiffness": 1e6, "loads": (0, 0, 0, load, 0)}
    net = solve_net(points, edges, [0, 1, 2], **given)
    assert net.points == approx(np.array([point.r for point in system.pointList]), abs=1e-5)
    assert net.start_tension == approx([line.TA for line in system.lineList], rel=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_tangles_settle_and_a_warm_start_ends_where_a_cold_one_does(seed):
    points, edges, pinned, rest = cases.tangle(10 + 3 * seed, seed)
    given = {"rest_length": rest, "weight": 1, "stiffness": (np.inf, 1e3, 1e9)[seed % 3]}
    given["loads"] = 10.0 ** (seed % 5 * 2 - 5)
    first = solve_net(points, edges, pinned, **given)
    points[0] += 1e-3
    warm, cold = (solve_net(points, edges, pinned, **given, previous=p) for p in (first, None))
    assert np.abs(warm.points - cold.points).max() < 1e-7 * np.abs(cold.points).max()
    assert (
        np.abs(cold.cables.at(1 - 1e-15) - cold.points[edges[:, 1]]).max()
        < 1e-7 * np.abs(cold.points).max()
    )


def test_moving_all_the_pins_together_takes_no_search():
    points, edges, pinned, lengths = cases.grid(12)
    first = solve_net(points, edges, pinned, rest_length=1.1 * lengths, weight=1)
    moved = solve_net(
        points + 7, edges, pinned, rest_length=1.1 * lengths, weight=1, previous=first
    )
    assert (moved.points, moved.steps <= 1) == (approx(first.points + 7), True)


def test_a_taut_web_takes_few_steps_and_its_hub_does_not_widen_the_fronts():
    points, edges, pinned, rest = cases.wheel(120, 8)
    given = {"rest_length": rest, "weight": 1, "stiffness": 400 * rest.sum()}
    net = solve_net(points, edges, pinned, **given)
    assert net.steps <= 35
    # No part needs more than the hub and four cuts as long as the 7 free rings are wide.
    assert max(len(front.border) for front in net._start.system.fronts) <= 3 * (4 * 7 + 1)


@pytest.mark.parametrize("diagonals", [False, True])
def test_a_net_that_is_just_taut_has_a_straight_rim(diagonals):
    points, edges, pinned, lengths = cases.grid(6, diagonals=diagonals)
    net = solve_net(points, edges, pinned, rest_length=lengths, weight=1)
    assert net.points[:6] == approx(points[:6], abs=1e-4)


def test_a_net_that_is_too_short_is_refused_in_few_steps(monkeypatch):
    points, edges, pinned, lengths = cases.grid(12)
    calls, factorise = [], SparseSystem.factorise
    monkeypatch.setattr(
        SparseSystem, "factorise", lambda *given: calls.append(1) or factorise(*given)
    )
    with pytest.raises(CatenaryError, match="too short"):
        solve_net(points, edges, pinned, rest_length=0.9 * lengths, weight=1)
    assert len(calls) <= 8


def test_a_hub_a_tail_other_gravity_and_two_dimensions():
    turns = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    points = np.vstack(((0, 0, 0), np.stack((np.cos(turns), np.sin(turns), 0 * turns), axis=1)))
    spokes = np.arange(1, 3001)[:, None] * (0, 1)
    net = solve_net(points, spokes, [0], rest_length=2, weight=1, gravity=(1, 0, 0))
    assert net.points[1:] == approx(np.tile((2, 0, 0), (3000, 1)), abs=1e-9)
    flat = solve_net([(0, 0), (5, 0), (10, 0)], [(0, 1), (1, 2)], {0, 2}, rest_length=6, weight=1)
    assert flat.points[1] == approx((5, -2.92344), abs=1e-5)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"pinned": []}, "nothing pins knots 0, 1, 2, 3"),
        ({"edges": [(0, 1), (2, 3)], "pinned": [0]}, "nothing pins knots 2, 3$"),
        ({"rest_length": 0.9}, "too short for its pins at knots 0, 1, 2, 3"),
        ({"pinned": [0, 1], "rest_length": 0.9}, "too short for its pins at knots 0, 1$"),
        ({"edges": [(0, 9)]}, "edges has 9"),
        ({"rest_length": [1, 0, 1]}, "edge 1: rest_length"),
        ({"loads": np.nan}, "loads must be finite"),
    ],
)
def test_what_is_wrong_is_named(change, words):
    given = {"edges": [(0, 1), (1, 2), (2, 3)], "pinned": [0, 3], "rest_length": 1.2, **change}
    with pytest.raises(CatenaryError, match=words):
        solve_net(np.arange(4)[:, None] * (1, 0, 0), weight=1, **given)
