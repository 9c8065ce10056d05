"""What a problem tells of its strands beyond their rest, so that they can be set in motion."""

from collections.abc import Sequence
from typing import NamedTuple

from ...solver.arrays import Flags, Floats
from ...solver.drape.obstacles import Obstacles
from ...solver.drape.span import Span


class Cut(NamedTuple):
    """A batch of strands as they would be cut if they were limp, with a row for each."""

    length: Floats
    weight: Floats
    """Of one unit of it, in newtons."""
    stiffness: Floats
    """EA."""
    side_load: Floats
    floor: Floats
    is_free: Flags


class Fittings(NamedTuple):
    """What one cable has besides."""

    bending_length: float = 0
    tangents: Floats | None = None
    """(strands, 2, 3): the directions in which the ends are held, or zero."""
    weights: Sequence[tuple[int, float, float]] = ()
    """Each one's first strand, its place along that, and its force on each strand of the span."""


class Nearby(NamedTuple):
    """What a cable that collides has within its reach."""

    obstacles: Obstacles
    spans: Sequence[Span]
