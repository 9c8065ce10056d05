"""The spans that the benchmarks share."""

import itertools
from collections.abc import Callable, Iterator
from unittest import mock

import numpy as np
from bl_ext.user_default.catenary.scene.update import rebuild


def distinct_spans(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Runs of 5 to 50 m in every heading, rising or falling by up to half of that."""
    random = np.random.default_rng(0)
    run, heading = random.uniform(5, 50, count), random.uniform(0, 2 * np.pi, count)
    chords = np.stack([np.cos(heading), np.sin(heading), random.uniform(-0.5, 0.5, count)], -1)
    starts = random.uniform(-1000, 1000, (count, 3))
    return starts, starts + chords * run[:, None]


def fresh_factors() -> Iterator[float]:
    """No value comes twice, so no run gains from the cache of an earlier one."""
    return (0.1 + step * 1e-5 for step in itertools.count())


def spans_solved_by(action: Callable[[], object]) -> int:
    with mock.patch.object(rebuild, "draw_together", wraps=rebuild.draw_together) as spy:
        action()
    return sum(each.problem.rows for call in spy.call_args_list for each in call.args[0])
