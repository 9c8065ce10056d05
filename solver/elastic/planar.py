"""Solves spans with no side load by nested root finding: slower than Newton's method, but sure.

At a given horizontal tension one root gives the rise, and the run then grows with that tension.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Indices
from ..roots import bracketed_root
from . import newton
from .problem import BEFORE, FIRST, LAST, LoadedSpans, X

# The least horizontal tension that is tried, as the log of a multiple of the span's weight.
SLACKEST = -90.0
# The greatest, in the same unit.
TAUTEST = 70.0
_TOLERANCE = 1e-15


def hang_free(problem: LoadedSpans) -> Floats:
    """Return the states of spans that hang clear of the floor."""
    return _by_run(problem, _free_state, np.full(len(problem.compliance), TAUTEST))


def lay_on_floor(problem: LoadedSpans, free: Floats) -> Floats:
    """Return the states of spans that lie on the floor. The `free` states bound their tension."""
    most = np.log(np.maximum(free[:, X] / _scale(problem), 1e-30)) + 0.1
    if not problem.forces.any():
        return _by_run(problem, _lying_state, most)
    state = _lying_state(problem, _scale(problem) * np.exp(SLACKEST))
    rows = np.flatnonzero(problem.residual(state)[:, 0] < -1e-15 * problem.natural)
    if len(rows):
        part = problem.take(rows)
        guess = state[rows]
        guess[:, X] = np.minimum(free[rows, X], part.load[:, 2]) / 4
        state[rows], is_done = newton.refine(part, guess, on_floor=True)
        if len(rows := rows[~is_done]):
            state[rows] = _by_run(problem.take(rows), _lying_state, most[rows])
    return state


def _scale(problem: LoadedSpans) -> Floats:
    return np.abs(problem.load[:, 2]) + np.abs(problem.forces).sum(axis=1)


def _by_run(
    problem: LoadedSpans, state_at: Callable[[LoadedSpans, Floats], Floats], most: Floats
) -> Floats:
    """Return the states whose horizontal tension gives each span its run.

    A span that reaches its end with next to no tension is plumb, or has slack on the floor.
    """
    scale = _scale(problem)
    state = state_at(problem, scale * np.exp(SLACKEST))
    taut = np.flatnonzero(problem.residual(state)[:, 0] < -1e-15 * problem.natural)

    def overshoot(log_pull: Floats, rows: Indices) -> Floats:
        part = problem.take(taut[rows])
        state = state_at(part, scale[taut[rows]] * np.exp(log_pull))
        return part.residual(state)[:, 0] / part.natural

    if len(taut):
        roots = bracketed_root(overshoot, np.full(len(taut), SLACKEST), most[taut], _TOLERANCE)
        state[taut] = state_at(problem.take(taut), scale[taut] * np.exp(roots))
    return state


def _free_state(problem: LoadedSpans, pull: Floats) -> Floats:
    scale = _scale(problem) + pull

    def state(spread: Floats, rows: Indices) -> Floats:
        hung = -scale[rows] * np.sinh(spread)
        return np.stack((pull[rows], 0 * hung, hung, hung), axis=1)

    def too_high(spread: Floats, rows: Indices) -> Floats:
        return problem.take(rows).residual(state(spread, rows))[:, 2] / problem.natural[rows]

    ends = np.full(len(pull), 70.0)
    return state(bracketed_root(too_high, -ends, ends, _TOLERANCE / 4), np.arange(len(pull)))


def _lying_state(problem: LoadedSpans, pull: Floats) -> Floats:
    mirrored = problem._replace(
        places=1 - problem.places[:, ::-1],
        forces=problem.forces[:, ::-1],
        height=np.maximum(problem.height + problem.chord[:, 2], 0),
    )
    both = LoadedSpans(*(np.concatenate(pair) for pair in zip(problem, mirrored, strict=True)))
    first, from_end = _hanging_weight(both, np.tile(pull, 2)).reshape(2, -1)
    last = np.maximum(problem.whole_weight - from_end, first)
    return np.stack((pull, 0 * pull, first, last), axis=1)


def _hanging_weight(problem: LoadedSpans, pull: Floats) -> Floats:
    """Return the weight that hangs between the start and the floor."""
    if not problem.forces.any():
        b, c = problem.natural + problem.compliance * pull, problem.load[:, 2] * problem.height
        # The tension at the top, less H.
        extra = 2 * c / (b + np.sqrt(b * b + 2 * problem.compliance * c))
        return np.sqrt(extra * (extra + 2 * pull))
    whole = problem.whole_weight

    def too_deep(root: Floats, rows: Indices) -> Floats:
        part, zeros = problem.take(rows), np.zeros(len(rows))
        state = np.stack((pull[rows], zeros, zeros, 2 * whole[rows]), axis=1)
        state[:, FIRST] = whole[rows] * root**2
        state[:, LAST] += state[:, FIRST]
        partition = part.partition(state)
        drop = -(part.reaches(partition)[..., 2] * (partition.part == BEFORE)).sum(axis=1)
        return (drop - part.height) / part.natural

    ones = np.ones(len(pull))
    return whole * bracketed_root(too_deep, 0 * ones, ones, _TOLERANCE) ** 2
