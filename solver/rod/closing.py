"""Turns the segments of each span until it ends on its anchor."""

import numpy as np

from ..arrays import Flags, Floats
from .problem import Problem, State, dot, norm

# In radians: the most that a segment turns in one step, within which the linearisation holds.
MOST_TURN = 0.6
# The gap at the far anchor that counts as closed, as a fraction of the slack. The next Newton step
# closes the remainder.
CLOSURE_TOLERANCE = 1e-5


def is_closed(problem: Problem, state: State, gap: Floats) -> Flags:
    """Return which spans end near enough to their anchors."""
    return norm(gap) <= CLOSURE_TOLERANCE * np.minimum(
        problem.slack(state.length), 0.1 * state.length
    )


def closed(problem: Problem, state: State, closers: Floats, steps: int) -> tuple[State, Flags]:
    """Turn the segments until each span ends on its anchor. Return the state, and which do.

    It adds a combination of the three `closers` to the tangents, in up to `steps` Newton steps.
    """
    vectors, lengths = state.tangents, state.length[:, None] * problem.shares
    while True:
        sizes = norm(vectors)
        state = state._replace(tangents=(tangents := vectors / sizes[..., None]))
        gap = problem.gap(state)
        closes = is_closed(problem, state, gap)
        if closes.all() or not steps:
            return state, closes
        steps -= 1
        weighted = (lengths / sizes)[..., None] * tangents
        jacobian = np.einsum("sn,snij->sij", lengths / sizes, closers)
        jacobian -= weighted.swapaxes(1, 2) @ np.einsum("sni,snij->snj", tangents, closers)
        jacobian[closes | ~(np.abs(np.linalg.det(jacobian)) > 0)] = np.eye(3)
        mix = np.linalg.solve(jacobian, -(gap * ~closes[:, None])[..., None])
        change = (closers.reshape(len(mix), -1, 3) @ mix).reshape(vectors.shape)
        along = dot(change, tangents)
        # A vector may grow freely, but must not be turned far, nor pass through zero.
        size = np.sqrt(np.maximum(dot(change, change) - np.maximum(along, 0) ** 2, 0)) / sizes
        vectors = vectors + change / np.maximum(size.max(axis=1) / MOST_TURN, 1)[:, None, None]
