import numpy as np
import pytest
from catenary import solver
from catenary.solver.catenary import single
from harsh import factors, harsh_spans, points, powers_of_ten
from hypothesis import example, given
from oracle import Cable, distance_to_polyline
from pytest import approx

LEVEL = solver.solve((0, 0, 0), (10, 0, 0), length=12)


def test_every_sampling_ends_exactly_on_the_anchors():
    start, end, factor = harsh_spans(500, seed=3)
    factor[::7] = 0
    spans = solver.solve(start, end, length_factor=factor)
    for lines in (
        spans.sample(2),
        spans.sample(17),
        spans.sample_by_step(spans.length / 6.5),
        spans.sample_by_tolerance(spans.length * 1e-3),
        spans.polyline(9),
        spans.bezier(9)[0],
    ):
        assert np.array_equal([line[0] for line in lines], start)
        assert np.array_equal([line[-1] for line in lines], end)


def test_count_gives_equal_arc_lengths():
    expected = Cable((0, 0, 0), (10, 0, 0), 12).at(np.linspace(0, 1, 7))
    assert LEVEL.sample(7) == approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("step", "arcs"),
    [(5, [0, 5, 10, 12]), (4, [0, 4, 8, 12]), (50, [0, 12]), (0.1, np.arange(121) / 10)],
)
def test_step_leaves_the_remainder_at_the_end(step, arcs):
    expected = Cable((0, 0, 0), (10, 0, 0), 12).at(np.array(arcs) / 12)
    assert LEVEL.sample_by_step(step).points == approx(expected, abs=1e-12)


def test_each_span_gets_its_own_count():
    lines = solver.solve((0, 0), (1, 0), length=[2, 4, 3]).sample_by_step(1)
    assert [len(line) for line in lines] == [3, 5, 4]
    assert lines.offsets.tolist() == [0, 3, 8, 12]
    assert lines[-1].shape == (4, 2)


@given(points, points, factors, powers_of_ten(-5, -1))
@example(np.zeros(3), np.array([0.0, 9, 4]), 1.0, 10**-2.0625)
def test_tolerance_holds_and_includes_the_lowest_point(start, end, factor, share):
    spans = solver.solve(start, end, length_factor=factor)
    tolerance = share * max(spans.length, 1e-3)
    lines = spans.sample_by_tolerance(tolerance)
    assert distance_to_polyline(spans.sample(400), lines[0]).max() <= tolerance
    assert np.linalg.norm(lines[0] - spans.lowest_point, axis=1).min() <= 1e-12 * spans.length
    assert (np.diff(lines.fractions) >= 0).all()


def test_tolerance_is_denser_where_it_bends_and_wastes_little():
    spans = solver.solve((0, 0, 0), (10, 0, 0), length=30)
    line = spans.sample_by_tolerance(0.01)[0]
    steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
    assert steps[0] > 5 * steps[len(steps) // 2]
    assert distance_to_polyline(spans.sample(2000), line).max() > 0.008
    assert len(solver.solve((0, 0, 0), (10, 0, 0), sag=0).sample_by_tolerance(1e-9)[0]) == 2


@pytest.mark.parametrize(
    ("method", "value", "message"),
    [
        ("sample", 1, "2 or more"),
        ("sample", 2.5, "whole number"),
        ("sample", 10**12, "limit"),
        ("sample_by_step", 0, "positive"),
        ("sample_by_step", 1e-320, "limit"),
        ("sample_by_tolerance", np.nan, "positive"),
        ("sample_by_tolerance", 1e-320, "limit"),
        ("at", [1.5], "between 0 and 1"),
        ("at", [np.nan], "between 0 and 1"),
        ("tension", -1, "weight must be positive"),
    ],
)
def test_bad_sampling_is_refused(method, value, message):
    with pytest.raises(solver.CatenaryError, match=message):
        getattr(LEVEL, method)(value)


def test_drawn_line_has_equal_steps_unless_the_bend_is_tight():
    assert np.array_equal(LEVEL.polyline(32)[0], LEVEL.sample(33))
    loop = solver.solve((0, 0, 0), (0.3, 0, 0.5), length=6)
    drawn, equal = loop.polyline(32)[0], loop.sample(33)
    assert drawn[:, 2].min() == approx(Cable((0, 0, 0), (0.3, 0, 0.5), 6).lowest_point[2])
    true = loop.sample(3000)
    assert distance_to_polyline(true, drawn).max() < distance_to_polyline(true, equal).max() / 8


@pytest.mark.parametrize(
    ("end", "length", "segments", "within"),
    [((10, 0, 0), 12, 4, 5e-3), ((10, 3, 4), 13, 32, 2e-6), ((0, 0, -5), 6, 8, 1e-9)],
)
def test_bezier_follows_the_curve_between_its_points(end, length, segments, within):
    spans = solver.solve((0, 0, 0), end, length=length)
    knots, left, right = (part[0] for part in spans.bezier(segments))
    true = spans.sample_by_tolerance(1e-7)[0]
    for t in (0.2, 0.5, 0.9):
        s = 1 - t
        curve = s**3 * knots[:-1] + 3 * s * t * (s * right[:-1] + t * left[1:]) + t**3 * knots[1:]
        assert distance_to_polyline(curve, true).max() < within


@pytest.mark.parametrize("segments", [1, 4, 5, 17, 19])
@pytest.mark.parametrize(
    ("end", "length"),
    [
        ((1, 0, 0), 8),
        ((0, 0, 0), 8),
        ((0, 0, -4), 8),
        ((0, 0, -8), 8 + 1e-9),
        ((0, 0, 8), 8 + 1e-9),
    ],
)
@pytest.mark.slow
def test_noise_does_not_decide_how_a_span_is_drawn(end, length, segments):
    ends = end + np.random.default_rng(0).uniform(-1e-11, 1e-11, (40, 3))
    elastic = {"rest_length": length, "weight": 1}
    for spans in (
        solver.solve((0, 0, 0), ends, length=length),
        solver.solve_elastic((0, 0, 0), ends, **elastic),
        solver.solve_elastic((0, 0, 0), ends, **elastic, loads=[(0.5, 3)]),
        solver.solve_elastic((0, 0, 0), ends, **elastic, loads=[(0.25, 3), (0.75, 3)]),
    ):
        for part in (*spans.bezier(segments), spans.lowest_point):
            assert np.ptp(part, axis=0).max() < 1e-4


def test_of_two_lowest_points_the_first_counts():
    ends = np.array((4, 0, 0)) + np.random.default_rng(0).uniform(-1e-14, 1e-14, (40, 3))
    lifted = solver.solve_elastic((0, 0, 0), ends, rest_length=8, weight=1, loads=[(0.5, -4)])
    # The float carries half, so each half hangs as a level span does.
    expected = Cable((0, 0, 0), (2, 0, 0), 4).lowest_point
    assert lifted.lowest_point == approx(np.tile(expected, (40, 1)), abs=1e-6)


def test_one_span_in_plain_floats_agrees_with_the_batch():
    start, end, factor = harsh_spans(3000, seed=8)
    spans = solver.solve(start, end, length_factor=factor)
    lines, ordinary = spans.polyline(32), 0
    for row, slack in enumerate(factor * spans.chord):
        if drawn := single.polyline(start[row].tolist(), end[row].tolist(), slack, 32):
            expected = lines[row], spans.length[row], spans.sag[row], spans.lowest_point[row]
            for got, wanted in zip(drawn, expected, strict=True):
                assert np.abs(got - wanted).max() < 1e-11 * drawn.length
            ordinary += 1
    assert ordinary > 800
