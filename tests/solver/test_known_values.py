import numpy as np
import pytest
from catenary import solver
from pytest import approx

ORIGIN = (0, 0, 0)


@pytest.mark.parametrize(
    ("end", "given", "name", "expected", "within"),
    [
        ((10, 0, 0), {"length": 12}, "sag", 2.92344, 5e-6),
        ((10, 0, 0), {"length": 30}, "sag", 13.34155, 5e-6),
        ((10, 0, 0), {"sag": 2}, "length", 10.99718, 5e-6),
        ((10, 0, 4), {"lowest": -2}, "length", 13.54722, 5e-6),
        ((300, 0, 0), {"length_factor": 0.0013}, "sag", 6.6268, 5e-5),
        ((0.1, 0, 0), {"length": 0.3}, "sag", 0.133416, 5e-7),
    ],
)
def test_worked_examples(end, given, name, expected, within):
    assert getattr(solver.solve(ORIGIN, end, **given), name) == approx(expected, abs=within)


def test_hanging_cable_puzzle():
    """An 80 m cable that sags 30 m spans 45.4 m (wp.scsiraidguru.com/?page_id=6352)."""
    spans = solver.solve(ORIGIN, (45.4, 0, 0), length=80)
    assert (spans.sag, spans.parameter) == approx((30, 11.67), rel=0.0012)


def test_transmission_line_spans():
    """Figures from catenary_test.cc of Overhead Transmission Line Software (Unlicense)."""
    level = solver.solve(ORIGIN, (1000, 0, 0), parameter=1000 / 0.5)
    tension = level.tension(0.5)
    assert (level.length, level.sag, tension.max()) == approx((1010.45, 62.83, 1031.41), rel=8e-5)
    assert tension[1] * level.tangents()[1, 2] == approx(252.61, rel=8e-5)
    assert level.horizontal_tension(0.5) == approx(1000)
    rising = solver.solve(ORIGIN, (1000, 0, 500), parameter=1000 / 0.5)
    assert (rising.length, rising.tension(0.5).max()) == approx((1127.39, 1275.78), rel=5e-6)


@pytest.mark.parametrize(
    "given", [{"length": 6}, {"length_factor": 0.2}, {"sag": 0.5}, {"lowest": -0.5}]
)
def test_vertical_span_folds(given):
    spans = solver.solve((0, 0, 5), ORIGIN, **given)
    assert spans.lowest_point == approx((0, 0, -0.5))
    assert (spans.length, spans.sag, spans.parameter) == approx((6, 0.5, 0))
    assert spans.at([0.5, 0.95]) == approx(np.array([(0, 0, 2), (0, 0, -0.3)]))
    assert spans.tangents().tolist() == [[0, 0, -1], [0, 0, 1]]
    assert spans.tension(2) == approx((11, 1))


@pytest.mark.parametrize("given", [{"length": 4}, {"sag": 2}, {"lowest": 1}])
def test_coincident_ends_hang_as_a_loop(given):
    spans = solver.solve((1, 2, 3), (1, 2, 3), **given)
    assert spans.at([0.25, 0.5]) == approx(np.array([(1, 2, 2), (1, 2, 1)]))
    assert spans.length == approx(4)


@pytest.mark.parametrize("given", [{"length_factor": 0.3}, {"length": 0}, {"parameter": 2}])
def test_coincident_ends_without_length_are_a_point(given):
    spans = solver.solve((1, 2, 3), (1, 2, 3), **given)
    assert spans.sample(3).tolist() == [[1, 2, 3]] * 3
    assert (spans.length, spans.sag, spans.status) == (0, 0, solver.Status.OK)


@pytest.mark.parametrize("given", [{"length_factor": 0}, {"length": 13}, {"sag": 0}])
def test_taut_span_is_its_chord(given):
    spans = solver.solve(ORIGIN, (3, 4, 12), **given)
    assert spans.at(0.25).tolist() == [0.75, 1, 3]
    assert (spans.length, spans.sag, spans.parameter, spans.status) == (13, 0, np.inf, 0)
    assert spans.tangents()[0] == approx(np.array([3, 4, 12]) / 13)
    assert spans.lowest_point.tolist() == [0, 0, 0]
    assert spans.tension(1).tolist() == [np.inf, np.inf]


def test_lowest_at_the_lower_anchor_leaves_it_level():
    spans = solver.solve(ORIGIN, (1, 0, np.cosh(1) - 1), lowest=0)
    assert (spans.parameter, spans.length) == approx((1, np.sinh(1)))
    assert solver.solve(ORIGIN, (1, 0, 0), lowest=0).sag == 0


def test_two_dimensions_have_y_up():
    spans = solver.solve((0, 0), (10, 0), length=12)
    assert spans.at(0.5) == approx((5, -2.92344), abs=5e-6)
    assert solver.solve((0, 0), (10, 4), lowest=-2, gravity=(0, 0, -1)).length == approx(13.54722)
    sideways = solver.solve((0, 0), (0, 10), length=12, gravity=(3, 0))
    assert sideways.lowest_point == approx((2.92344, 5), abs=5e-6)


def test_tension_at_is_the_same_on_every_result():
    """On y = a cosh(x / a), the arc from the vertex is a sinh(x / a), and T = w a cosh(x / a)."""
    a, weight, x = 4, 2.5, np.array((-3, 0, 2, 7))
    points, arcs = np.column_stack((x, 0 * x, a * np.cosh(x / a))), a * np.sinh(x / a)
    start, end, length = points[0], points[-1], arcs[-1] - arcs[0]
    fractions, expected = (arcs - arcs[0]) / length, weight * a * np.cosh(x / a)

    spans = solver.solve(start, end, length=length, weight=weight)
    cables = solver.solve_elastic(start, end, rest_length=length, weight=weight)
    net = solver.solve_net([start, end], [(0, 1)], [0, 1], rest_length=length, weight=weight)
    for found in (spans.tension_at(fractions), cables.tension_at(fractions)):
        assert found == approx(expected)
    assert net.tension_at(fractions) == approx(expected[None])


def test_weight_scales_the_tension_of_each_span():
    spans = solver.solve(ORIGIN, [(10, 0, 0)] * 2, parameter=4, weight=(1, 3))
    assert spans.tension_at(0.5) == approx((4, 12))
    with pytest.raises(solver.CatenaryError, match="weight must be positive"):
        solver.solve(ORIGIN, (10, 0, 0), parameter=4, weight=0)
