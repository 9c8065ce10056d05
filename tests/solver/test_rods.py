"""Stiff cables, against the equations of a continuous rod and against the limp cable."""

import numpy as np
import pytest
from catenary import solver
from catenary.solver import CatenaryError, Status, solve_rod
from oracle import Cable
from pytest import approx
from rod_cases import harsh

ORIGIN, X, UP = (0, 0, 0), (1, 0, 0), (0, 0, 1)
# Kirchhoff's equations, solved with SciPy's solve_bvp to 1e-7: arguments, a place and its point.
KNOWN = {
    "cantilever 1": ((ORIGIN, None, 1, 1.0, X, None, True), 1, (0.991246, 0, -0.123471)),
    "cantilever 8": ((ORIGIN, None, 1, 0.5, X, None, True), 1, (0.724425, 0, -0.640631)),
    "clamped 0.3": ((ORIGIN, X, 1.5, 0.3, X, (-1, 0, 0)), 0.5, (0.5, 0, -0.496379)),
    "clamped 0.1": ((ORIGIN, X, 1.5, 0.1, X, (-1, 0, 0)), 0.5, (0.5, 0, -0.50328)),
    "in space": ((ORIGIN, X, 1.5, 0.1, UP, (0, -1, 0)), 0.5, (0.505505, -0.027106, -0.464725)),
    # Euler's elastica: its height is k / K where 2E = K.
    "teardrop": ((ORIGIN, ORIGIN, 1, 10), 0.5, (0, 0, -0.391594)),
}


def angles(lines):
    steps = np.diff(lines, axis=-2)
    steps /= np.linalg.norm(steps, axis=-1, keepdims=True)
    return np.degrees(np.arccos((steps[..., 1:, :] * steps[..., :-1, :]).sum(axis=-1).clip(-1, 1)))


@pytest.mark.parametrize("name", KNOWN)
def test_the_error_is_small_and_falls_with_the_square_of_the_segments(name):
    arguments, place, point = KNOWN[name]
    coarse, usual = (
        np.linalg.norm(solve_rod(*arguments, segments=count).at(place) - point)
        for count in (32, 64)
    )
    assert usual < 5e-4 * arguments[2]
    assert 3.5 < coarse / usual < 4.5


def test_a_teardrop_has_eulers_angle_and_thrust():
    rod = solve_rod(ORIGIN, ORIGIN, 1, 10, segments=128)
    assert np.degrees(np.arccos(rod.tangents(0)[2])) == approx(270 - 130.709911, abs=0.05)
    assert rod.horizontal_tension / 10**3 == approx(21.549087, rel=1e-3)


@pytest.mark.parametrize(("length", "stands"), [(1.95, True), (2.03, False)])
def test_an_upright_rod_topples_at_greenhills_height(length, stands):
    """That is the cube root of 7.837 EI / w."""
    tip = solve_rod(ORIGIN, None, length, 1, UP, free_end=True).at(1)
    assert (np.hypot(*tip[:2]) < 1e-4) == stands


def test_a_weight_and_wind_bend_a_cantilever_as_beam_theory_says():
    rod = solve_rod(ORIGIN, None, 1, 10, X, free_end=True, loads=[(0.6, 5)], side_load=(0, 2, 0))
    drop = (1 / 8 + 5 * 0.6**2 * (3 - 0.6) / 6) / 1000
    assert rod.at(1)[1:] == approx((2 / 8 / 1000, -drop), rel=2e-3)


@pytest.mark.parametrize("end", [(2, 0, 0), (1, 1, 1.5), (0.05, 0, -1)])
@pytest.mark.parametrize("directions", [(), (UP, X)])
def test_with_less_and_less_stiffness_it_becomes_the_catenary(end, directions):
    true, stiffness = Cable(ORIGIN, end, 2.2), np.append(np.geomspace(1e-2, 1e-9, 57), 0)
    points = solve_rod(ORIGIN, end, 2.2, stiffness, *directions).sample(41)
    errors = np.linalg.norm(points - true.at(np.linspace(0, 1, 41)), axis=2).max(axis=1)
    assert errors[-1] < 1e-12
    assert (errors[:-1] < 15 * stiffness[:-1]).all()


@pytest.mark.slow
def test_two_thousand_harsh_cases_come_to_rest():
    given = harsh(2000)
    rods, is_tied = solve_rod(**given), ~given["free_end"]
    assert rods.steps.max() <= 120
    line = rods.polyline(400)
    assert np.linalg.norm(np.diff(line, axis=1), axis=2).sum(axis=1) == approx(1, abs=2e-3)
    assert np.array_equal(line[is_tied, -1], given["end"][is_tied])
    for name, end, sign in (("start_direction", 0, 1), ("end_direction", 1, -1)):
        is_held = given[name].any(axis=1) & (is_tied | (end == 0))
        wanted = given[name][is_held] / np.linalg.norm(given[name][is_held], axis=1)[:, None]
        assert sign * rods.tangents(end)[is_held] == approx(wanted, abs=1e-6)


def test_harsh_rests_are_minima_of_the_energy():
    """The Hessian of an energy written out here, on all changes that keep the ends in place."""
    given = harsh(150, seed=1)
    found = solve_rod(**given, segments=24)._found
    for row, (nodes, tangents) in enumerate(zip(found.nodes, found.tangents, strict=True)):
        sizes, is_free = np.pad(np.diff(nodes), 1), given["free_end"][row]
        springs = 2 * given["bending_length"][row] ** 3 / (sizes[1:] + sizes[:-1])
        differences = np.diff(np.eye(26), axis=0)
        bending = np.kron(differences.T @ (springs[:, None] * differences), np.eye(3))
        lift = np.outer(sizes * (1 - sizes.cumsum() + sizes / 2), UP).ravel()
        gradient = bending @ tangents.ravel() + lift
        units = np.repeat(np.eye(26), 3, axis=1) * tangents.ravel()
        kept = [units, np.kron(sizes, np.eye(3))[: 3 * (not is_free)]]
        kept += [np.eye(78)[:3]] * bool(given["start_direction"][row].any())
        kept += [np.eye(78)[-3:]] * bool(given["end_direction"][row].any() and not is_free)
        kept = np.concatenate(kept)
        multipliers = np.linalg.lstsq(kept.T, -gradient, rcond=None)[0]
        _, values, vectors = np.linalg.svd(kept)
        allowed = vectors[(values > 1e-12).sum() :]
        hessian = allowed @ (bending + np.diag(multipliers[:26].repeat(3))) @ allowed.T
        scale = np.abs(multipliers[1:25]).mean()
        assert np.linalg.eigvalsh(hessian).min() > -1e-4 * scale, row
        assert np.abs(allowed @ gradient).max() < 1e-3 * scale, row


def test_what_is_drawn_is_smooth_however_tight_the_bend():
    given = harsh(300, seed=2)
    corners = angles(solve_rod(**given).polyline(96)).max(axis=1)
    assert np.percentile(corners, 90) < 10
    assert corners.max() < 25


def test_place_turn_and_scale_make_no_difference():
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    plain = solve_rod(ORIGIN, X, 1.5, 0.1, UP, (0, -1, 0)).sample(9)
    start, (end, first, last, down) = (
        np.array((7e5, 5e6, 9)),
        np.array([X, UP, (0, -1, 0), (0, 0, -1)]) @ turn,
    )
    rod = solve_rod(start, start + 50 * end, 75, 5, 3 * first, last, gravity=down, weight=40)
    assert (rod.sample(9) - start) @ turn.T / 50 == approx(plain, abs=1e-5)


def test_a_batch_is_its_single_rods():
    given = harsh(12, seed=3)
    alone = [solve_rod(**{name: each[row] for name, each in given.items()}) for row in range(12)]
    assert solve_rod(**given).sample(9) == approx(np.array([r.sample(9) for r in alone]), abs=1e-7)


@pytest.mark.parametrize(("step", "most_steps"), [(0.005, 3), (0.2, 6)])
def test_a_warm_start_is_quicker_and_comes_to_the_same_rest(step, most_steps):
    before = solve_rod(ORIGIN, X, 1.5, 0.2, UP, (0, -1, 0))
    arguments = ORIGIN, (1, step, 0), 1.5, 0.2, (step, 0, 1), (0, -1, 0)
    warm = solve_rod(*arguments, previous=before)
    assert warm.steps <= most_steps
    assert warm.sample(9) == approx(solve_rod(*arguments).sample(9), abs=1e-4)


def test_what_cannot_be_reached_has_a_status_and_is_its_chord():
    lengths, stiffness = [0.9, 1, 1, np.nan, 2, 0], [1, 1, 1, 1, -1, 1]
    ends, directions = [X] * 5 + [ORIGIN], [X, X, UP, X, X, ORIGIN]
    rods = solve_rod(ORIGIN, ends, lengths, stiffness, directions, strict=False)
    short, invalid = Status.TOO_SHORT, Status.INVALID
    assert rods.status.tolist() == [short, 0, short, invalid, invalid, 0]
    assert rods.at(0.5) == approx(np.array(ends) / 2)
    assert isinstance(rods, solver.Rods)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"length": 0.5}, "too short"),
        ({"length": 1, "start_direction": UP}, "no slack"),
        ({"bending_length": -1}, "bending_length -1"),
        ({"start_direction": (np.nan, 0, 0)}, "start_direction is not finite"),
        ({"end": None}, "end"),
        ({"start": (0, 0), "end": (1, 0)}, "leave its plane"),
        ({"segments": 2}, "segments must be"),
        ({"length": np.full(40_000, 2)}, "the limit is"),
        ({"length": []}, "no spans"),
        ({"previous": 3}, "previous"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(CatenaryError, match=cause):
        solve_rod(**{"start": ORIGIN, "end": X, "length": 2, "bending_length": 1} | changes)
