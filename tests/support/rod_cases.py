"""Seeded stiff cables, from taut to folded."""

import numpy as np


def harsh(count, seed=0):
    """Arguments of `solve_rod`. A tenth each are coincident, vertical, in a plane, on axes."""
    random = np.random.default_rng(seed)

    def directions():
        found = random.normal(size=(count, 3))
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    way, first, last = directions(), directions(), directions()
    kind = random.integers(10, size=count)
    way[kind == 1] = np.sign(way[kind == 1]) * (0, 0, 1)
    for each in (way, first, last):
        each[kind == 2, 1] = 0
    axes = np.concatenate((np.eye(3), -np.eye(3)))
    for each in (way, first, last):
        each[kind == 3] = axes[random.integers(6, size=(kind == 3).sum())]
    way /= np.linalg.norm(way, axis=1, keepdims=True)
    chord = (kind != 0) / (1 + 10 ** random.uniform(-4, 1.5, count))
    return {
        "start": np.zeros((count, 3)),
        "end": way * chord[:, None],
        "length": np.ones(count),
        "bending_length": 10 ** random.uniform(-3, 1, count),
        "start_direction": first * (random.random((count, 1)) < 0.8),
        "end_direction": last * (random.random((count, 1)) < 0.8),
        "free_end": random.random(count) < 0.1,
    }
