"""Stiff spans as a caller describes them, and the rods that they form."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..elastic import Cables, solve_elastic
from ..solution import unit

# No axis or diagonal is square to this.
ODD_WAY = np.array((0.3714, 0.8285, 0.4191))


class Given(NamedTuple):
    """A row for each span, in three dimensions."""

    starts: Floats
    ends: Floats
    length: Floats
    bending_length: Floats
    weight: Floats
    down: Floats
    side_load: Floats
    places: Floats
    """(spans, loads): where the point loads are."""
    forces: Floats
    is_free: Flags
    tangents: Floats
    """(spans, 2, 3): the unit tangent in which each end is held, from start to end, or zero."""
    normals: Floats
    """(spans, 2, 3): of a plane in which an end must lie, or zero."""
    side: Floats
    """The way to lean where a span could buckle either way."""
    following: Indices
    """The span in which the rod goes on, or -1."""
    slides: Flags
    """Whether length passes between a span and that one."""
    leads: Floats
    """(spans, 2): how far it is rigid and straight from each end, along the tangent there."""
    may_grow: Flags
    """Whether it gets longer, rather than have its leads take up all of its slack."""

    def take(self, rows: Indices) -> "Given":
        """Return some spans alone. A rod ends where the span that follows is left out."""
        numbers = np.full(len(self.length) + 1, -1)
        numbers[rows] = np.arange(len(rows))
        part = self._make(each[rows] for each in self)
        following = numbers[part.following]
        return part._replace(following=following, slides=part.slides & (following >= 0))

    @property
    def load(self) -> Floats:
        """The force on one unit of length."""
        return self.weight[:, None] * self.down + self.side_load


def left_of(chords: Floats, down: Floats) -> Floats:
    """Return a side to lean to that turns with each span, unless that is nearly plumb."""
    return unit(np.cross(unit(chords), down) + 0.05 * ODD_WAY)


def limp(given: Given, lengths: Floats) -> Cables:
    """Solve the spans with no stiffness, each alone."""
    return solve_elastic(
        given.starts,
        given.ends,
        rest_length=lengths,
        weight=given.weight,
        side_load=given.side_load,
        loads=zip(given.places.T, given.forces.T, strict=True),
        gravity=given.down,
        free_end=given.is_free,
        strict=False,
    )
