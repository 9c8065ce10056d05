"""Moving strands as arrays, with a row for each. Forces are in weights of one unit of a strand."""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import CatenaryError

Rows = Flags | Indices | slice


class Moment(NamedTuple):
    """All that acts on the strands at one time."""

    ends: Floats
    """(rows, 2, 3)."""
    tangents: Floats
    """Likewise, the directions in which the ends are held, from start to end, or zero."""
    length: Floats
    """Without stretch."""
    bending_length: Floats
    compliance: Floats
    """The strain from one unit of force."""
    up: Floats
    side_load: Floats
    weights: Floats
    """(rows, nodes): what hangs at each."""
    floor: Floats
    """The height below which the centre line cannot go."""
    heading: Floats
    """Where the wind blows to, as a unit vector."""
    wind: Floats
    """The speed of the steady wind, whose push is in `side_load`."""
    drag: Floats
    """The push on one unit of length, from a unit of speed squared."""

    def take(self, rows: Rows) -> Self:
        """Return some rows alone."""
        return self._make(each[rows] for each in self)

    def towards(self, later: "Moment", share: float) -> "Moment":
        """Return a moment between this and a later one."""
        if share == 1:
            return later
        return self._make(a + share * (b - a) for a, b in zip(self, later, strict=True))


class Strands(NamedTuple):
    """What stays the same from moment to moment."""

    shares: Floats
    """(rows, segments): how much of its strand's length each is."""
    is_free: Flags
    force: Floats
    """About the tension at rest."""

    def take(self, rows: Rows) -> Self:
        """Return some rows alone."""
        return self._make(each[rows] for each in self)


class State(NamedTuple):
    """All but the tension is (rows, nodes, 3)."""

    points: Floats
    velocity: Floats
    tension: Floats
    """(rows, segments)."""
    support: Floats
    """The force of what a node rests on."""
    drift: Floats
    """The velocity of that."""
    slip: Floats
    """How far it has moved on that from where it sticks."""

    def take(self, rows: Rows) -> Self:
        """Return some rows alone."""
        return self._make(each[rows] for each in self)

    def put(self, rows: Rows, part: "State") -> None:
        """Overwrite some rows."""
        for whole, values in zip(self, part, strict=True):
            whole[rows] = values


class Touches(NamedTuple):
    """The contacts of one step. Each must keep `gap + normal · (move − shift)` at or above zero."""

    rows: Indices
    segments: Indices
    shares: Floats
    normals: Floats
    gaps: Floats
    shifts: Floats
    """How far what it touches moves meanwhile."""
    radii: Floats
    """The scale by which a gap is large or small."""

    def take(self, kept: Rows) -> Self:
        """Return some contacts alone."""
        return self._make(each[kept] for each in self)

    def of_rows(self, is_kept: Flags) -> Self:
        """Return those of some strands, which are numbered anew."""
        part = self.take(is_kept[self.rows])
        return part._replace(rows=(is_kept.cumsum() - 1)[part.rows])

    def joined(self, other: "Touches") -> Self:
        """Return these and some more."""
        return self._make(map(np.concatenate, zip(self, other, strict=True)))


class Unfollowed(CatenaryError):
    """A strand cannot follow. The message goes on from "The cable" or "Span 3"."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row
