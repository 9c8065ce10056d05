import numpy as np
import pytest
from catenary import solver
from harsh import factors, harsh_spans, points
from hypothesis import example, given
from hypothesis import strategies as st


def test_position_heading_and_direction_do_not_matter():
    cache = solver.ShapeCache()
    solver.solve((0, 0, 0), (5, 0, 2), length_factor=0.1, cache=cache)
    solver.solve((7, 7, 7), (4, 11, 9), length_factor=0.1, cache=cache)
    solver.solve((0, 5, 2), (0, 0, 0), length_factor=0.1, cache=cache)
    assert (cache.misses, cache.hits) == (1, 2)
    cache.clear()
    solver.solve((0, 0, 0), (5, 0, 2), length_factor=0.1, cache=cache)
    assert (cache.misses, cache.hits) == (1, 0)


def test_a_winding_row_of_equal_spans_is_solved_about_once():
    heading = np.random.default_rng(0).uniform(0, 6.3, 2000)
    poles = np.cumsum(30 * np.stack([np.cos(heading), np.sin(heading), 0 * heading], -1), axis=0)
    cache = solver.ShapeCache()
    solver.solve(poles[:-1], poles[1:], sag=1, cache=cache)
    assert cache.misses <= 3
    assert cache.hits + cache.misses == 1999


def test_parallel_spans_of_10_and_20_metres_differ():
    cache = solver.ShapeCache()
    sags = [
        solver.solve((0, 0, 0), (x, 0, 0), length_factor=0.2, cache=cache).sag for x in (10, 20)
    ]
    assert sags == pytest.approx([2.92344, 5.84688], abs=1e-5)
    assert cache.hits == 0


def test_one_number_means_different_shapes_for_different_inputs():
    cache = solver.ShapeCache()
    assert solver.solve((0, 0), (10, 0), length=12, cache=cache).sag == pytest.approx(2.92344, 1e-5)
    assert solver.solve((0, 0), (10, 0), sag=2, cache=cache).length == pytest.approx(10.99718)


@pytest.mark.parametrize("limit", [72, 1000, 100_000])
def test_a_full_cache_stays_within_its_bytes_and_right(limit):
    cache = solver.ShapeCache(max_bytes=limit)
    start, end, factor = (np.concatenate([part] * 2) for part in harsh_spans(5000, seed=5))
    alone = solver.solve(start, end, length_factor=factor, cache=None)
    for _ in range(2):
        shared = solver.solve(start, end, length_factor=factor, cache=cache)
        assert shared.parameter == pytest.approx(alone.parameter, rel=1e-12, abs=0)
    assert cache.nbytes <= limit
    assert cache.hits > 0


WARM = solver.ShapeCache(max_bytes=5000)


@given(
    st.lists(st.tuples(points, factors), min_size=1, max_size=3),
    st.sampled_from(["length_factor", "length", "sag", "lowest", "parameter"]),
    st.sampled_from([0, 1e-15, 1e-13, 1e-11, 1e-7]),
    st.integers(0, 1000),
)
@example([(np.array([0, 0.039062, 0.125]), 1e-8)], "length_factor", 0, 0)
def test_the_cache_changes_nothing_beyond_rounding(shapes, name, nudge, seed):
    random = np.random.default_rng(seed)
    picks = random.integers(len(shapes), size=300)
    chord = np.array([shape[0] for shape in shapes])[picks] * random.choice([-1, 1], (300, 1))
    chord *= 1 + nudge * random.integers(-1, 2, (300, 1))
    start = random.integers(-50, 50, (300, 3)) * (1.0, 1.0, 0.0)
    factor = np.array([shape[1] for shape in shapes])[picks]
    plain = solver.solve(start, start + chord, length_factor=factor, cache=None)
    values = {"length_factor": factor, "lowest": plain.lowest_point[:, 2]}
    given = {name: values[name] if name in values else getattr(plain, name), "strict": False}

    alone = solver.solve(start, start + chord, cache=None, **given)
    shared = solver.solve(start, start + chord, cache=WARM, **given)
    error = np.abs(shared.sample(9) - alone.sample(9)).max(axis=(1, 2))
    assert (error <= 2e-11 * alone.length + 1e-13).all()
    assert np.array_equal(shared.status, alone.status)


def test_a_large_batch_that_comes_again_is_kept():
    cache = solver.ShapeCache(max_bytes=50_000_000)
    start, end, factor = harsh_spans(5000, seed=6)
    misses = []
    for _ in range(3):
        solver.solve(start, end, length_factor=factor, cache=cache)
        misses.append(cache.misses - sum(misses))
    assert misses[0] == 5000
    assert misses[2] < 50
