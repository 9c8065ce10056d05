"""Spans for tests: a seeded harsh set, and Hypothesis strategies over the same range."""

import numpy as np
from hypothesis import strategies as st


def harsh_spans(count, seed):
    """Chords of 1e-3 to 1e4, factors of 1e-9 to 1e3, and a third within a hair of vertical."""
    random = np.random.default_rng(seed)
    chord = 10 ** random.uniform(-3, 4, count)
    tilt = np.where(
        random.random(count) < 1 / 3,
        10 ** random.uniform(-11, -1, count),
        random.uniform(0, np.pi / 2, count),
    )
    heading = random.uniform(0, 2 * np.pi, count)
    up = np.cos(tilt) * random.choice([-1, 1], count)
    direction = np.stack([np.sin(tilt) * np.cos(heading), np.sin(tilt) * np.sin(heading), up], -1)
    start = random.uniform(-2, 2, (count, 3)) * chord[:, None]
    return start, start + direction * chord[:, None], 10 ** random.uniform(-9, 3, count)


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


points = st.tuples(*[st.floats(-100, 100).map(lambda x: round(x, 6))] * 3).map(np.array)
directions = points.filter(lambda vector: np.linalg.norm(vector) > 1e-3)
factors = powers_of_ten(-9, 3)
