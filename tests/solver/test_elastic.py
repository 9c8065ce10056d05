"""`solve_elastic` against published figures, MoorPy, 60 digits and a finely divided chain."""

import os
import warnings

import elastic_cases as cases
import numpy as np
import pytest
from catenary.solver import CatenaryError, Status, rest_length, solve, solve_elastic
from pytest import approx

O = (0, 0, 0)  # noqa: E741


def hang(run, rise, length, weight, stiffness=np.inf, **more):
    given = {"rest_length": length, "weight": weight, "stiffness": stiffness}
    return solve_elastic(O, (run, 0, rise), **given, **more)


def polyline_length(cable, count=20_001):
    return np.linalg.norm(np.diff(cable.sample(count), axis=-2), axis=-1).sum(axis=-1)


@pytest.mark.parametrize(
    ("span", "pull", "first", "last"),
    [
        ((89.9, 59.2, 130, 881.05, 751e6), 31373.229006, 26650.341270, 87886.158730),
        ((246.2242094, 263.5576633, 360.6256626, 3.08735, 7e8), 71116.8, 75567.3, 76680.6),
    ],
)
def test_free_lines_of_moorpys_own_tests(span, pull, first, last):
    cable = hang(*span)
    found = cable.horizontal_tension, cable.start_tension, cable.end_tension
    assert found == approx((pull, np.hypot(pull, first), np.hypot(pull, last)), rel=1e-5)


@pytest.mark.parametrize(("warming", "sag"), [(0, 6.352), (39.26, 8.195)])
def test_code_aster_ssnl114(warming, sag):
    cable = hang(325, 0, 325, 6.356889034029, 12986310, thermal_strain=2.3e-5 * warming)
    assert cable.sag == approx(sag, rel=1e-3)


@pytest.mark.parametrize(("span", "wind", "pull"), [(200, 0, 15744.966), (300, 10.9, 19886.685)])
def test_hawk_conductor_from_ohmlys_example(span, wind, pull):
    hawk = {"weight": 9.573, "stiffness": 20520300}
    length = rest_length(O, (span, 0, 0), horizontal_tension=12733.5, **hawk)
    cold = hang(span, 0, length, **hawk, thermal_strain=-25 * 1.89e-5, side_load=(0, wind, 0))
    assert cold.horizontal_tension == approx(pull, rel=5e-4)


def test_otls_span_blown_out():
    end, load = (1000, 0, 100), (0, 0.3535533, -0.3535533)
    length = rest_length(O, end, horizontal_tension=1000, weight=0.5, gravity=load)
    cable = hang(1000, 100, length, 0.3535533, side_load=(0, 0.3535533, 0))
    assert cable.at(0.5) == approx((506.2, 44.7, 5.7), rel=0.009)
    # A cable stays in the plane of its chord and its load. The published point is 0.15 m off that,
    # so no exact solver comes within its last digit.
    normal = np.cross(end, load) / np.linalg.norm(np.cross(end, load))
    assert cable.at(0.5) @ normal == approx(0, abs=1e-9)
    assert abs(normal @ (506.2, 44.7, 5.7)) > 0.05 * np.abs(normal).sum()
    assert cable.at(0.5) == approx(solve(O, end, parameter=2000, gravity=load).at(0.5))
    assert cable.horizontal_tension == approx(1000, rel=1e-5)


def test_moorpys_seabed_and_the_oc3_hywind_line():
    line = hang(400, 200, 500, 800, 7.51e12, floor=0)
    assert (line.horizontal_tension, line.length_on_floor) == approx(
        (96643.428, 202.8103), rel=1e-5
    )
    assert line.end_tension == approx(np.hypot(96643.428, 237751.755), rel=1e-5)
    line = hang(848.5, 250, 902.2, 698.094, 384243000, floor=0)
    found = line.horizontal_tension, line.end_tension, 902.2 - line.length_on_floor
    assert found == approx((732400, 906600, 765.3), rel=7e-5)


@pytest.mark.parametrize("floor", [None, 0])
def test_a_thousand_cases_agree_with_moorpy_or_else_with_60_digits(floor):
    os.environ["PYTHONBREAKPOINT"] = "0"
    from moorpy.Catenary import catenary

    ends, given = cases.ordinary(1000, seed=int(floor is None))
    ours, agreed = solve_elastic(O, ends, **given, floor=floor), 0
    for row, (run, _, rise) in enumerate(ends):
        length, weight, stiffness = (values[row] for values in given.values())
        pull, whole = ours.horizontal_tension[row], ours.end_tension[row]
        found = pull, np.sqrt(whole**2 - pull**2)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                bed = -1e9 if floor is None else 0
                forces = catenary(run, rise, length, stiffness, weight, CB=bed, Tol=1e-11 * length)
            except Exception:
                forces = [np.nan] * 4
        if found == approx((-forces[2], -forces[3]), rel=1e-6, abs=1e-9 * whole):
            agreed += 1
        else:
            lies = ours.length_on_floor[row] > 0
            true = cases.forces_at_60_digits(run, rise, length, weight, stiffness, found, lies)
            assert found == approx(true, rel=1e-8)
    print(f"MoorPy agrees on {agreed}")
    assert agreed > 950


@pytest.mark.parametrize("extra", ["nothing", "floor", "wind", "weight", "weight on floor"])
def test_harsh_cases_all_converge(extra):
    count = 1000 if "weight" in extra else 10_000
    ends, given = cases.harsh(count)
    random, whole = np.random.default_rng(1), given["weight"] * given["rest_length"]
    if "floor" in extra:
        depth = given["rest_length"] * random.choice([0, 1e-9, 1e-3, 0.1], count)
        given["floor"] = np.minimum(ends[:, 2], 0) - depth
    if "wind" in extra:
        given["side_load"] = random.normal(size=(count, 3)) * given["weight"][:, None]
    if "weight" in extra:
        given["loads"] = [(random.random(count), whole * 10 ** random.uniform(-3, 6, count))]
    cables = solve_elastic(O, ends, **given)
    # Just short of the end, where a point is worked out and not copied from the anchor.
    points, size = cables.at([0.3, 0.7, 1 - 1e-15]), cables.length[:, None]
    assert (np.abs(points[:, -1] - ends) < 1e-7 * size).all()
    assert np.isfinite([cables.sag, *cables.lowest_point.T]).all()
    if "floor" in extra:
        assert (points[..., 2] >= given["floor"][:, None] - 1e-7 * size).all()


def test_with_no_stretch_it_is_the_plain_catenary():
    ends, given = cases.harsh(3000)
    length = np.maximum(given["rest_length"], np.linalg.norm(ends, axis=1) * (1 + 1e-9))
    cables = solve_elastic(O, ends, rest_length=length, weight=given["weight"])
    spans = solve(O, ends, length=length)
    assert (np.abs(cables.sample(9) - spans.sample(9)).max(axis=(1, 2)) < 1e-10 * length).all()
    wide = np.hypot(ends[:, 0], ends[:, 1]) > 1e-3 * length
    assert cables.sag[wide] == approx(spans.sag[wide], rel=1e-5)
    assert (np.abs(cables.lowest_point - spans.lowest_point)[:, 2] < 1e-10 * length).all()
    flat = solve_elastic((0, 0), (10, 0), rest_length=12, weight=1)
    assert (flat.sag, *flat.at(0.5)) == approx((2.92344, 5, -2.92344), abs=1e-5)


@pytest.mark.parametrize("side", [(0, 0, 0), (0.3, 1.5, 0.2)])
@pytest.mark.parametrize("stiffness", [np.inf, 400])
def test_weights_against_a_divided_chain_and_by_force_balance(side, stiffness):
    end, loads = np.array((8, 3, 2)), [(0.7, 5), (0.25, 30), (0.5, -4)]
    given = {"rest_length": 11, "weight": 2, "stiffness": stiffness}
    cable = solve_elastic(O, end, **given, loads=loads, side_load=side)
    chain = cases.divided_chain(end, 11, 2, stiffness, loads, side)
    assert np.abs(cable.sample(4001) - chain).max() < 2e-5
    assert cable.length == approx(np.linalg.norm(np.diff(chain, axis=0), axis=1).sum(), rel=1e-6)
    for place, force in loads:
        around = place + np.array((-2e-6, 2e-6))
        before, after = cable.tangents(around) * cable.tension_at(around)[:, None]
        assert after - before == approx((0, 0, force), abs=1e-3)


@pytest.mark.parametrize(("run", "rise"), [(10, 0), (10, -1), (6, 2), (0, 1), (0, 0)])
@pytest.mark.parametrize(
    "more", [{}, {"loads": [(0.05, 3), (0.5, 40)]}, {"side_load": (0, 0.4, 0)}]
)
def test_on_the_floor_it_keeps_its_length(run, rise, more):
    cable = hang(run, rise, 13, 1, floor=-1, **more)
    points = cable.sample(2001)
    assert polyline_length(cable) == approx(13, rel=1e-4)
    assert (points[:, 2].min(), cable.lowest_point[2]) == approx((-1, -1), abs=1e-9)
    assert (points[:, 2] < -1 + 1e-9).mean() * 13 == approx(cable.length_on_floor, abs=0.02)
    assert points[-2] == approx((run, 0, rise), abs=0.01)


def test_loose_bends_are_seeded():
    first, again, other = (hang(5, 0, 12, 1, floor=-1, seed=n).sample(99) for n in (1, 1, 2))
    assert (first == again).all()
    assert np.abs(first - other).max() > 0.1
    assert (hang(5, 0, 12, 1, floor=-1).horizontal_tension, np.ptp(first[:, 1]) > 1) == (0, True)


@pytest.mark.parametrize("loads", [[], [(0.3, 6)]])
def test_nothing_jumps_from_slack_on_the_floor_to_taut(loads):
    runs = np.linspace(9, 12.3, 1200)
    ends = runs[:, None] * (1, 0, 0)
    cables = solve_elastic(O, ends, rest_length=12, weight=1, stiffness=1e4, floor=-1, loads=loads)
    assert cables.horizontal_tension[0] == 0 == cables.length_on_floor[-1]
    assert (np.diff(cables.horizontal_tension) >= 0).all()
    assert np.abs(np.diff(cables.sample(40), axis=0)).max() < 0.04


def test_a_free_end_hangs_plumb_and_lands():
    cable = hang(5, 0, 4, 2, 100, free_end=True, loads=[(1, 10)])
    assert cable.at(1) == approx((0, 0, -(4 + (10 + 4) * 4 / 100)))
    assert (cable.start_tension, cable.end_tension) == approx((18, 0))
    landed = hang(5, 0, 4, 2, free_end=True, floor=-3)
    assert (landed.at(0.75), landed.length_on_floor) == (approx((0, 0, -3), abs=1e-9), approx(1))


def test_rest_length_gives_the_tension():
    ends, given = cases.ordinary(500)
    pull = solve_elastic(O, ends, **given).horizontal_tension
    length = given.pop("rest_length")
    assert rest_length(O, ends, horizontal_tension=pull, **given) == approx(length, rel=1e-12)


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"rest_length": [12, 9]}, Status.TOO_SHORT, "too short"),
        ({"floor": [-1, 0.5]}, Status.BELOW_FLOOR, "below the floor"),
        ({"weight": [1, np.nan]}, Status.INVALID, "weight nan"),
        ({"stiffness": [1, -1]}, Status.INVALID, "stiffness -1"),
        ({"loads": [([0.5, 2], 1)]}, Status.INVALID, "fraction 2"),
        ({"loads": [(0.1, [1, -1])], "floor": -1}, Status.UNSOLVED, "upward"),
    ],
)
def test_an_impossible_span_says_so(change, status, words):
    given = {"rest_length": 12, "weight": 1, **change}
    with pytest.raises(CatenaryError, match=f"span 1: .*{words}"):
        solve_elastic(O, (10, 0, 0), **given)
    cables = solve_elastic(O, (10, 0, 0), **given, strict=False)
    assert cables.status.tolist() == [0, status]
    assert cables.at(0.5)[1] == approx((5, 0, 0))


def test_empty_and_degenerate_input():
    assert solve_elastic(np.empty((0, 3)), O, rest_length=1, weight=1).sample(3).shape == (0, 3, 3)
    assert hang(0, 0, 0, 1).length == 0
    assert (hang(10, 0, 10, 1).sag, hang(10, 0, 10, 1).end_tension) == (0, np.inf)
