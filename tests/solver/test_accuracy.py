"""The solver against a 60-digit reference."""

import numpy as np
import pytest
from catenary import solver
from harsh import harsh_spans
from oracle import Cable

FRACTIONS = np.array([0, 1e-6, 0.1, 0.25, 0.5, 0.77, 0.999, 1])
START, END, FACTOR = harsh_spans(1500, seed=1)
LIMIT = 1e-10


@pytest.fixture(scope="module")
def cables():
    return [Cable(a, b, factor=f) for a, b, f in zip(START, END, FACTOR, strict=True)]


@pytest.fixture(scope="module")
def truth(cables):
    return {
        "points": np.array([cable.at(FRACTIONS) for cable in cables]),
        "length_factor": FACTOR,
        "length": np.array([float(cable.length) for cable in cables]),
        "sag": np.array([cable.sag for cable in cables]),
        "parameter": np.array([float(cable.parameter) for cable in cables]),
        "lowest_point": np.array([cable.lowest_point for cable in cables]),
    }


def worst(got, expected, length):
    return (np.abs(got - expected).reshape(len(length), -1).max(axis=1) / length).max()


@pytest.mark.parametrize("name", ["length_factor", "length", "sag", "parameter"])
def test_every_input_gives_the_reference_curve(truth, name):
    spans = solver.solve(START, END, **{name: truth[name]})
    assert worst(spans.at(FRACTIONS), truth["points"], truth["length"]) < LIMIT
    assert worst(spans.length, truth["length"], truth["length"]) < LIMIT
    assert worst(spans.lowest_point[:, 2], truth["lowest_point"][:, 2], truth["length"]) < LIMIT


def test_lowest_height_gives_the_reference_curve(truth):
    lowest = truth["lowest_point"][:, 2]
    # The last bit of a height moves the curve by its root where the dip is shallower than this.
    dips = lowest < np.minimum(START[:, 2], END[:, 2]) - 1e-9 * truth["length"]
    assert dips.sum() > 500
    spans = solver.solve(START[dips], END[dips], lowest=lowest[dips])
    assert worst(spans.at(FRACTIONS), truth["points"][dips], truth["length"][dips]) < LIMIT


def test_readouts(truth):
    spans = solver.solve(START, END, length_factor=FACTOR)
    assert worst(spans.sag, truth["sag"], truth["length"]) < LIMIT
    assert worst(spans.lowest_point, truth["lowest_point"], truth["length"]) < LIMIT
    assert spans.parameter == pytest.approx(truth["parameter"], rel=LIMIT, abs=0)
    assert not spans.status.any()


def test_one_span_at_a_time(truth):
    for row in range(0, len(START), 5):
        points = solver.solve(START[row], END[row], length_factor=FACTOR[row]).at(FRACTIONS)
        assert np.abs(points - truth["points"][row]).max() < LIMIT * truth["length"][row]


def test_any_gravity_is_the_same_problem_turned(truth):
    turns = np.linalg.qr(np.random.default_rng(2).normal(size=(len(START), 3, 3)))[0]

    def turned(vectors):
        return np.einsum("nij,n...j->n...i", turns, vectors)

    spans = solver.solve(
        turned(START), turned(END), length_factor=FACTOR, gravity=-9.8 * turns[..., 2]
    )
    assert worst(spans.at(FRACTIONS), turned(truth["points"]), truth["length"]) < LIMIT


def test_tangents_and_tension(cables):
    spans = solver.solve(START, END, length_factor=FACTOR)
    tangents, tension = spans.tangents(), spans.tension(weight=2.0)
    # The ends carry the whole weight, and tension grows with height by the weight per length.
    pull = tangents * tension[..., None]
    size = tension.max(axis=1)
    lifted = np.outer([2 * float(cable.length) for cable in cables], (0, 0, 1))
    assert worst(pull[:, 1] - pull[:, 0], lifted, size) < 1e-12
    assert worst(np.diff(tension)[:, 0], 2 * (END - START)[:, 2], size) < 1e-12
    across = np.array([2 * float(cable.parameter) for cable in cables])
    assert worst(np.linalg.norm(pull[:, 0, :2], axis=1), across, size) < 1e-12
