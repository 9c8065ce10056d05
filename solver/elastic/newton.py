"""Newton's method on the state. The residuals are the gradient of a convex energy."""

import numpy as np

from ..arrays import Flags, Floats
from .problem import AFTER, BEFORE, FIRST, LAST, LoadedSpans

# The Newton steps after which the caller falls back on `planar.py`, or gives up.
MAX_STEPS = 60
# The limit on halvings in the line search.
MAX_HALVINGS = 25
# The residual at which to stop, as a fraction of the span's size. That is about rounding.
CLOSE = 1e-14
# How the tension before, on and after the floor changes with the state.
_EFFECT = np.zeros((3, 3, 4))
_EFFECT[:, 0, 0] = _EFFECT[:, 1, 1] = 1
_EFFECT[BEFORE, 2, FIRST] = _EFFECT[AFTER, 2, LAST] = -1


def refine(problem: LoadedSpans, state: Floats, on_floor: bool) -> tuple[Floats, Flags]:
    """Improve states by Newton's method. Return them, and which end on their anchors."""
    state, rows, is_done = state.copy(), np.arange(len(state)), np.zeros(len(state), bool)
    for _ in range(MAX_STEPS):
        now = state[rows]
        gradient, hessian = _derivatives(problem, now, on_floor, with_hessian=True)
        size = problem.natural + np.abs(problem.chord).max(axis=1)
        is_done[rows] = np.abs(gradient).max(axis=1) <= 100 * CLOSE * size
        going = np.abs(gradient).max(axis=1) > CLOSE * size
        # A little on the diagonal covers what nothing resists, such as FIRST on a free span.
        largest = np.einsum("sii->si", hessian).max(axis=1)
        damped = hessian + 4e-16 * largest[:, None, None] * np.eye(4)
        step = -np.linalg.solve(damped, gradient[..., None])[..., 0]
        forces = np.abs(now).max(axis=1) + np.abs(problem.whole_weight)
        going &= np.abs(step).max(axis=1) > 1e-16 * forces
        step *= (10 * forces / np.maximum(np.abs(step).max(axis=1), 10 * forces))[:, None]
        rows, problem = rows[going], problem.take(going)
        now, step, gradient = now[going], step[going], gradient[going]
        if not len(rows):
            break
        limit = -0.5 * (gradient * step).sum(axis=1)
        if not on_floor:
            step[:, FIRST] = step[:, LAST]
        late = np.arange(len(rows))
        for _ in range(MAX_HALVINGS):
            trial = now[late] + step[late]
            trial_gradient = _derivatives(problem.take(late), trial, on_floor)[0]
            ahead = (trial_gradient * step[late]).sum(axis=1)
            late = late[(ahead > limit[late]) | (on_floor & (trial[:, LAST] <= trial[:, FIRST]))]
            if not len(late):
                break
            step[late] /= 2
            limit[late] /= 2
        state[rows] = now + step
    return state, is_done


def _derivatives(
    problem: LoadedSpans, state: Floats, on_floor: bool, with_hessian: bool = False
) -> tuple[Floats, Floats]:
    partition = problem.partition(state)
    effect = _EFFECT[partition.part]
    gradient = np.einsum("spi,spij->sj", problem.reaches(partition), effect)
    gradient[:, :2] -= problem.chord[:, :2]
    gradient[:, LAST] += problem.chord[:, 2]
    if on_floor:
        gradient[:, FIRST] -= problem.height
        gradient[:, LAST] += problem.height
    if not with_hessian:
        return gradient, gradient
    flexibility = partition.pieces.flexibility(
        problem.natural[:, None], problem.compliance[:, None]
    )
    return gradient, (effect.swapaxes(2, 3) @ flexibility @ effect).sum(axis=1)
