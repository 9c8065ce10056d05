"""Rods as rigid segments with a spring at each bend. The unknowns are the segments' directions.

A row is a span, and the spans of one rod follow each other. Each span has a segment of no length
at either end: its direction at that anchor, which it shares with the next span.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices


class State(NamedTuple):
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
    chord: Floats
    rigidity: Floats
    """EI."""
    load: Floats
    """The force on one unit of length."""
    shares: Floats
    """(spans, segments + 2): how much of its span each segment is."""
    beyond: Floats
    """Likewise, how much of the span lies beyond its middle."""
    weights: Floats
    """(spans, segments + 2, 3): the sum of the point loads beyond it."""
    potential: Floats
    """The energy of one unit of length at a span's start, which counts where the rod slides."""
    side: Floats
    is_first: Flags
    """Whether a span starts a rod."""
    is_tied: Flags
    """Whether its far end is on an anchor."""
    freedoms: Flags
    """(spans, 2, 3): at each end, whether it may turn one way, turn the other, and slide."""
    normals: Floats
    """(spans, 2, 3): of the plane in which an end turns, or zero."""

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
        """Return the way from the far anchor to where a span ends."""
        reach = state.length[:, None] * (self.shares[:, None] @ state.tangents)[:, 0]
        return (reach - self.chord) * self.is_tied[:, None]

    def energy(self, state: State) -> Floats:
        """Return each span's energy, less what it would take to close its gap."""
        tangents, length, pull = state
        bends = tangents[:, 1:] - tangents[:, :-1]
        bending = (self.springs(length) * dot(bends, bends)).sum(axis=1) / 2
        work = (self.shares * dot(tangents, self.carried(length))).sum(axis=1)
        return bending + length * (self.potential - work) - dot(pull, self.gap(state))

    def slack(self, length: Floats) -> Floats:
        """Return how much longer than its chord each span is. A free one is all slack."""
        return length - norm(self.chord) * self.is_tied


def dot(first: Floats, second: Floats) -> Floats:
    """Multiply vectors along the last axis."""
    return np.einsum("...i,...i->...", first, second)


def is_given(vectors: Floats) -> Flags:
    """Return which vectors along the last axis are not zero."""
    return dot(vectors, vectors) > 0


def norm(vectors: Floats) -> Floats:
    """Return the lengths of vectors along the last axis."""
    return np.sqrt(dot(vectors, vectors))
