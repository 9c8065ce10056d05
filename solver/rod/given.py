"""The input of the solver for stiff spans. A rod is a run of spans that bend as one."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..elastic import Cables, solve_elastic


class StiffSpans(NamedTuple):
    """Stiff spans as a caller describes them, with a row for each."""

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
    """(spans, 2, 3): the normal of a plane in which an end must lie, or zero."""
    side: Floats
    """The direction to lean in, where a span could buckle either way."""
    following: Indices
    """The span in which the rod goes on, or -1."""
    slides: Flags
    """Whether length passes between a span and the following one."""
    leads: Floats
    """(spans, 2): the length at each end that is rigid and straight, along the tangent there."""
    may_grow: Flags
    """Whether a span is lengthened where its leads would take up all of its slack."""

    def take(self, rows: Indices) -> "StiffSpans":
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


def limp(given: StiffSpans, lengths: Floats) -> Cables:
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
