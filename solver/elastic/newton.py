"""Newton's method on the state. The misses are the slopes of a convex energy."""

import numpy as np

from ..arrays import Flags, Floats
from .problem import AFTER, BEFORE, FIRST, LAST, Problem

MAX_STEPS, MAX_HALVINGS = 60, 25
CLOSE = 1e-14
# How the tension before, on and after the floor changes with the state.
_EFFECT = np.zeros((3, 3, 4))
_EFFECT[:, 0, 0] = _EFFECT[:, 1, 1] = 1
_EFFECT[BEFORE, 2, FIRST] = _EFFECT[AFTER, 2, LAST] = -1


def refine(problem: Problem, state: Floats, on_floor: bool) -> tuple[Floats, Flags]:
    """Return the better states, and which of them close."""
    state, rows, is_done = state.copy(), np.arange(len(state)), np.zeros(len(state), bool)
    for _ in range(MAX_STEPS):
        now = state[rows]
        slope, curvature = _slope(problem, now, on_floor, with_curvature=True)
        size = problem.natural + np.abs(problem.chord).max(axis=1)
        is_done[rows] = np.abs(slope).max(axis=1) <= 100 * CLOSE * size
        going = np.abs(slope).max(axis=1) > CLOSE * size
        # A little on the diagonal covers what nothing resists, such as FIRST on a free span.
        largest = np.einsum("sii->si", curvature).max(axis=1)
        damped = curvature + 4e-16 * largest[:, None, None] * np.eye(4)
        step = -np.linalg.solve(damped, slope[..., None])[..., 0]
        forces = np.abs(now).max(axis=1) + np.abs(problem.whole_weight)
        going &= np.abs(step).max(axis=1) > 1e-16 * forces
        step *= (10 * forces / np.maximum(np.abs(step).max(axis=1), 10 * forces))[:, None]
        rows, problem, now, step, slope = (
            rows[going],
            problem.take(going),
            now[going],
            step[going],
            slope[going],
        )
        if not len(rows):
            break
        limit = -0.5 * (slope * step).sum(axis=1)
        if not on_floor:
            step[:, FIRST] = step[:, LAST]
        late = np.arange(len(rows))
        for _ in range(MAX_HALVINGS):
            trial = now[late] + step[late]
            ahead = (_slope(problem.take(late), trial, on_floor)[0] * step[late]).sum(axis=1)
            late = late[(ahead > limit[late]) | (on_floor & (trial[:, LAST] <= trial[:, FIRST]))]
            if not len(late):
                break
            step[late] /= 2
            limit[late] /= 2
        state[rows] = now + step
    return state, is_done


def _slope(
    problem: Problem, state: Floats, on_floor: bool, with_curvature: bool = False
) -> tuple[Floats, Floats]:
    cut = problem.cut(state)
    effect = _EFFECT[cut.part]
    slope = np.einsum("spi,spij->sj", problem.reaches(cut), effect)
    slope[:, :2] -= problem.chord[:, :2]
    slope[:, LAST] += problem.chord[:, 2]
    if on_floor:
        slope[:, FIRST] -= problem.height
        slope[:, LAST] += problem.height
    if not with_curvature:
        return slope, slope
    compliance = cut.pieces.compliance(problem.natural[:, None], problem.give[:, None])
    return slope, (effect.swapaxes(2, 3) @ compliance @ effect).sum(axis=1)
