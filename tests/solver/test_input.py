"""Broadcasting, and what happens to input that no cable fits."""

import numpy as np
import pytest
from catenary import solver
from catenary.solver import CatenaryError, Status
from hypothesis import given
from hypothesis import strategies as st

A, B = (0, 0, 0), (10, 0, 0)


def test_every_argument_broadcasts():
    ends = np.array([B, (0, 20, 0), (3, 4, 0)])
    spans = solver.solve(A, ends, length_factor=[[0.2], [0.5]], gravity=[[[0, 0, -1]], [[0, 0, 1]]])
    assert spans.length == pytest.approx(np.array([[12, 24, 6], [15, 30, 7.5]]))
    assert (
        spans.at([0, 0.5, 0.7, 1]).shape == spans.tangents([0, 0.5, 0.7, 1]).shape == (2, 3, 4, 3)
    )
    assert spans.tension(weight=[1, 2, 3]).shape == (2, 3, 2)
    assert np.sign(spans.lowest_point[..., 2]).tolist() == [[-1] * 3, [1] * 3]
    assert spans.status.shape == (2, 3)


@pytest.mark.parametrize("name", ["length_factor", "length", "sag", "lowest", "parameter"])
def test_empty_batch(name):
    spans = solver.solve(np.empty((0, 3)), B, **{name: 1})
    assert spans.sample(5).shape == (0, 5, 3)
    assert len(spans.sample_by_step(1)) == len(spans.sample_by_tolerance(1)) == len(spans.sag) == 0


def test_results_do_not_depend_on_arrays_changed_later():
    end, length = np.array([B], float), np.array([12.0])
    spans = solver.solve(A, end, length=length)
    end *= 2
    length *= 2
    assert spans.lowest_point[0] == pytest.approx((5, 0, -2.92344), abs=5e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"length": [12, 9, 8]}, r"span 1: length 9 is too short for anchors 10 apart \(2 spans"),
        ({"length": [[12, 12], [12, 9]]}, r"span \(1, 1\): length 9 is too short"),
        ({"length_factor": -0.1}, "span 0: length_factor -0.1 is negative"),
        ({"sag": [1, np.nan]}, "span 1: sag nan is not finite"),
        ({"parameter": np.inf}, "parameter inf is not finite"),
        ({"parameter": 0}, "parameter 0 is too small"),
        ({"parameter": 0.01}, "parameter 0.01 is too small"),
        ({"lowest": 1}, "lowest 1 is above the lower anchor, which is at 0"),
        ({"length": 1e200}, "beyond the limit"),
        ({"sag": 1, "gravity": (0, 0, 0)}, "gravity is zero"),
        ({"sag": 1, "gravity": (0, np.nan, 0)}, "gravity must be finite"),
        ({"sag": 1, "gravity": (0, -1)}, "gravity must have 3"),
        ({"sag": 1, "length": 12}, "exactly one .* got length and sag"),
        ({}, "exactly one .* got none"),
        ({"sag": "1"}, "sag must be a number"),
        ({"sag": 1j}, "sag must be a number"),
        ({"sag": 1, "end": [B, (np.inf, 0, 0)]}, "span 1: end must be finite"),
        ({"sag": 1, "end": (1, 0)}, "both be points of 2 or both of 3"),
        ({"sag": [1, 2, 3], "end": [B, B]}, "do not broadcast"),
    ],
)
def test_errors_name_the_cause_and_the_span(arguments, message):
    with pytest.raises(CatenaryError, match=message) as caught:
        solver.solve(**{"start": A, "end": B, **arguments})
    assert isinstance(caught.value, ValueError)


def test_lenient_solve_draws_chords_and_says_so():
    spans = solver.solve(A, B, length=[12, 9, np.nan, -1, 10], strict=False)
    assert spans.status.tolist() == [Status.OK, Status.TOO_SHORT, Status.INVALID, Status.INVALID, 0]
    assert spans.at(0.5)[1:].tolist() == [[5, 0, 0]] * 4
    assert spans.sag[0] == pytest.approx(2.92344, abs=5e-6)
    assert solver.solve(A, B, lowest=1, strict=False).status == Status.TOO_HIGH
    assert solver.solve(A, B, parameter=1e-3, strict=False).status == Status.TOO_SLACK


def test_length_of_the_chord_is_taut_however_it_was_rounded():
    start, end = np.random.default_rng(0).uniform(-50, 50, (2, 2000, 3))
    spans = solver.solve(start, end, length=np.linalg.norm(end - start, axis=1))
    assert not spans.sag.any()


extremes = st.sampled_from([0, 5e-324, 1e-300, 1e-60, 1e-31, 1e-29, 1e-15, 1, 1e15, 1e30])
numbers = st.one_of(extremes, extremes.map(lambda x: -x), st.floats(-1e30, 1e30))
vectors = st.tuples(numbers, numbers, numbers)


@given(
    vectors,
    vectors,
    st.sampled_from(["length_factor", "length", "sag", "lowest", "parameter"]),
    st.lists(st.one_of(numbers, st.floats()), min_size=1, max_size=4),
    vectors.filter(any),
)
def test_any_finite_anchors_give_finite_points_and_no_warning(start, end, name, values, gravity):
    spans = solver.solve(start, end, gravity=gravity, strict=False, **{name: values})
    for result in (spans.sample(3), spans.sample(1001), spans.tangents([0, 0.5, 1]), spans.sag):
        assert np.isfinite(result).all()
    assert np.isfinite(spans.lowest_point).all()
    assert (spans.length >= spans.chord).all()
