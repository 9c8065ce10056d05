"""Spans with their loads, each in a frame of its own: x along the span, and z against gravity.

Places are fractions of the rest length. A state is four forces: the tension's x and y at the start,
the weight that hangs from the start, and all the weight that does not hang from the end. If the
last two differ, the weight between them lies on the floor.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from .pieces import Pieces

X, Y, FIRST, LAST = range(4)
BEFORE, LYING, AFTER = range(3)


class Partition(NamedTuple):
    """A cable cut at its weights and where it meets the floor, as (spans, pieces)."""

    starts: Floats
    part: Indices
    pieces: Pieces


class LoadedSpans(NamedTuple):
    """Elastic spans and their loads, with a row for each."""

    chord: Floats
    natural: Floats
    """The length under no tension."""
    compliance: Floats
    """The growth in length for each newton."""
    load: Floats
    """(spans, 3): what the tension gains from the even load, over the whole span."""
    places: Floats
    """(spans, weights): the places of the point loads, in order."""
    forces: Floats
    height: Floats
    """The height of the start above the floor."""

    def take(self, rows: slice | Indices | Flags) -> "LoadedSpans":
        """Return the problem of some spans."""
        return LoadedSpans(*(part[rows] for part in self))

    @property
    def whole_weight(self) -> Floats:
        return self.load[:, 2] + self.forces.sum(axis=1)

    def place_of(self, weight: Floats) -> Floats:
        """Return where the weight from the start adds up to so much."""
        edges = np.pad(self.places, ((0, 0), (1, 0)))
        passed = np.cumsum(np.pad(self.forces, ((0, 0), (1, 0))), axis=1)
        reached = (weight[:, None] - passed) / np.maximum(self.load[:, 2:], 1e-100) - edges
        return np.clip(reached, 0, np.diff(edges, axis=1, append=1)).sum(axis=1)

    def contact(self, state: Floats) -> Floats:
        """Return where each meets the floor and leaves it, or zeros, as (spans, 2)."""
        lies = state[:, LAST] > state[:, FIRST]
        if not lies.any():
            return np.zeros((len(state), 2))
        return np.stack([self.place_of(state[:, at]) * lies for at in (FIRST, LAST)], axis=1)

    def partition(self, state: Floats) -> Partition:
        """Cut each cable into pieces that carry only the even load."""
        contact = self.contact(state)
        touching = contact if contact.any() else contact[:, :0]
        starts = np.concatenate((np.zeros((len(state), 1)), self.places, touching), axis=1)
        jumps = np.zeros_like(starts)
        jumps[:, 1 : 1 + self.forces.shape[1]] = self.forces
        if touching.size:
            order = np.argsort(starts, axis=1, kind="stable")
            starts, jumps = (np.take_along_axis(each, order, axis=1) for each in (starts, jumps))
        sizes = np.diff(starts, axis=1, append=1)
        part = (starts >= contact[:, :1]).astype(np.intp) + (starts >= contact[:, 1:])
        tension = self.load[:, None] * starts[..., None]
        tension[..., :2] += state[:, None, :2]
        hung = np.where(part == BEFORE, state[:, FIRST, None], state[:, LAST, None])
        tension[..., 2] += np.cumsum(jumps, axis=1) - hung
        load = np.repeat(self.load[:, None], starts.shape[1], axis=1)
        tension[part == LYING, 2] = load[part == LYING, 2] = 0
        return Partition(starts, part, Pieces(tension, load, sizes))

    def reaches(self, partition: Partition) -> Floats:
        """Return the vector from each piece's start to its end."""
        return partition.pieces.reach(self.natural[:, None], self.compliance[:, None])

    def residual(self, state: Floats) -> Floats:
        """Return (spans, 3) from the end's anchor to where the cable ends."""
        return self.reaches(self.partition(state)).sum(axis=1) - self.chord

    def turning_places(self, partition: Partition, direction: Floats) -> Floats:
        """Return every place where a cable may be furthest along one direction for each span."""
        pieces = partition.pieces
        along, rate = (np.einsum("spi,si->sp", v, direction) for v in (pieces.tension, pieces.load))
        turn = np.clip(-along / np.where(np.abs(rate) > 1e-100, rate, 1e-100), 0, pieces.size)
        return np.concatenate(
            (partition.starts, partition.starts + turn, np.ones((len(turn), 1))), axis=1
        )

    def offsets(self, partition: Partition, fractions: Floats) -> Floats:
        """Return the points at these places, as (spans, count, 3) from the start."""
        number, part = self.parts_up_to(partition, fractions)
        reaches = self.reaches(partition)
        before = np.take_along_axis(np.cumsum(reaches, axis=1) - reaches, number[..., None], axis=1)
        return before + part.reach(self.natural[:, None], self.compliance[:, None])

    def parts_up_to(self, partition: Partition, fractions: Floats) -> tuple[Indices, Pieces]:
        """Return, for each place, the number of its piece, and that piece as far as the place."""
        if (
            partition.starts.shape[1] == 1
        ):  # What all places on a span share is then worked out once.
            number = np.zeros(partition.starts.shape, np.intp)
        else:
            number = (fractions[..., None] > partition.starts[:, None, 1:]).sum(axis=2)
        tension, load = (
            np.take_along_axis(each, number[..., None], axis=1)
            for each in (partition.pieces.tension, partition.pieces.load)
        )
        size = np.maximum(fractions - np.take_along_axis(partition.starts, number, axis=1), 0)
        return number, Pieces(tension, load, size)


def state_of(tension: Floats) -> Floats:
    """Return the state of a free span from the tension at its start."""
    return tension[:, [0, 1, 2, 2]] * (1, 1, -1, -1)
