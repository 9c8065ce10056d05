"""Rods as rigid segments with a spring at each bend, and how they are closed on their anchors.

The unknowns are the segments' directions. A row is a span, and the spans of one rod follow each
other. Each span has a segment of no length at either end: its direction at that anchor, which it
shares with the next span.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..elastic.pieces import dot

# In radians: the most that a segment turns in one step, within which the linearisation holds.
MOST_TURN = 0.6
# The gap at the far anchor that counts as closed, as a fraction of the slack. The next Newton step
# closes the remainder.
CLOSURE_TOLERANCE = 1e-5


class State(NamedTuple):
    """The unknowns of each span: its segments' directions, its length and its end force."""

    tangents: Floats
    """(spans, segments + 2, 3)."""
    length: Floats
    pull: Floats
    """The force on a span's far end."""

    def take(self, rows: Flags | Indices) -> "State":
        """Return some spans alone."""
        return self._make(each[rows] for each in self)

    def put(self, rows: Flags | Indices, part: "State") -> None:
        """Overwrite some spans."""
        for whole, values in zip(self, part, strict=True):
            whole[rows] = values


class DiscreteRods(NamedTuple):
    """The constant data of discretised rods, with a row for each span."""

    chord: Floats
    rigidity: Floats
    """The bending stiffness EI."""
    load: Floats
    """The force on one unit of length."""
    shares: Floats
    """(spans, segments + 2): each segment's fraction of its span."""
    beyond: Floats
    """The fraction of the span that lies beyond each segment's middle."""
    weights: Floats
    """(spans, segments + 2, 3): the sum of the point loads beyond each segment."""
    potential: Floats
    """The energy of one unit of length at a span's start, which counts where the rod slides."""
    side: Floats
    is_first: Flags
    """Whether a span starts a rod."""
    is_anchored: Flags
    """Whether a span's far end is on an anchor."""
    freedoms: Flags
    """(spans, 2, 3): at each end, whether it may turn one way, turn the other, and slide."""
    normals: Floats
    """(spans, 2, 3): the normal of the plane in which an end turns, or zero."""

    def take(self, rows: Flags | Indices) -> "DiscreteRods":
        """Return some whole rods alone."""
        return self._make(each[rows] for each in self)

    def over_rods(self, combine: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Combine values over each rod, and give the result to each of its spans."""
        if self.is_first.all():
            return values
        return combine.reduceat(values, np.flatnonzero(self.is_first))[self.is_first.cumsum() - 1]

    def springs(self, length: Floats) -> Floats:
        """Return the stiffness of each bend."""
        return (2 * self.rigidity / length)[:, None] / (self.shares[:, 1:] + self.shares[:, :-1])

    def carried(self, length: Floats) -> Floats:
        """Return the load beyond each segment. With the pull, that is the force in it."""
        return self.beyond[..., None] * (length[:, None] * self.load)[:, None] + self.weights

    def gap(self, state: State) -> Floats:
        """Return the vector from the far anchor to where each span ends."""
        reach = state.length[:, None] * (self.shares[:, None] @ state.tangents)[:, 0]
        return (reach - self.chord) * self.is_anchored[:, None]

    def energy(self, state: State) -> Floats:
        """Return each span's energy, less what it would take to close its gap."""
        tangents, length, pull = state
        bends = tangents[:, 1:] - tangents[:, :-1]
        bending = (self.springs(length) * dot(bends, bends)).sum(axis=1) / 2
        work = (self.shares * dot(tangents, self.carried(length))).sum(axis=1)
        return bending + length * (self.potential - work) - dot(pull, self.gap(state))

    def slack(self, length: Floats) -> Floats:
        """Return how much longer than its chord each span is. A free one is all slack."""
        return length - norm(self.chord) * self.is_anchored


def is_nonzero(vectors: Floats) -> Flags:
    """Mark the vectors along the last axis that are not zero."""
    return dot(vectors, vectors) > 0


def norm(vectors: Floats) -> Floats:
    """Return the lengths of vectors along the last axis."""
    return np.sqrt(dot(vectors, vectors))


def is_closed(problem: DiscreteRods, state: State, gap: Floats) -> Flags:
    """Return which spans end near enough to their anchors."""
    return norm(gap) <= CLOSURE_TOLERANCE * np.minimum(
        problem.slack(state.length), 0.1 * state.length
    )


def closed(problem: DiscreteRods, state: State, closers: Floats, steps: int) -> tuple[State, Flags]:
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
