"""Rods as rigid segments with a spring at each bend. The unknowns are the segments' directions.

A row is a span, and the spans of one rod follow each other. Each span has a segment of no length
at either end: its direction at that anchor, which it shares with the next span.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..elastic.pieces import dot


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


class Problem(NamedTuple):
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

    def take(self, rows: Flags | Indices) -> "Problem":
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
