"""What a source hands on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...solver import Net
from ...solver.arrays import Floats
from ..data.hash_random import Keys
from .guide_edges import first_within

NO_POLES: Floats = np.empty((0, 3))


class SpanSet(NamedTuple):
    starts: Floats
    """(spans, 3), in world space."""
    ends: Floats
    identities: Callable[[], tuple[Keys, Keys]]
    """Numbers for the start and end anchors that stay the same when other spans come and go."""
    pole_markers: Floats = NO_POLES
    """Two points for each pole to be instanced: its foot, and one along its X axis.

    A net's shell and a bridge's deck have their corners here instead.
    """
    notice: str = ""
    is_fixed: bool = False
    """Whether the spans always keep their numbers."""
    lengths: Floats | None = None
    """Of spans that are tied to each other, and so have no say in their slack."""
    radius_scale: Floats | None = None
    net: Net | None = None


def tied(starts: Floats, ends: Floats, lengths: Floats, knots: Any = None, **more: Any) -> SpanSet:
    """`knots` are (spans, 2) numbers by which strands meet. By default, ends that touch are one."""

    def identities() -> tuple[Keys, Keys]:
        numbers, points = knots, np.stack((starts, ends), axis=1).reshape(-1, 3)
        if numbers is None:
            numbers = first_within(points - points[0], 1e-8 * np.ptp(points, axis=0).max())
        keys = numbers.reshape(-1, 2).astype(np.uint64)
        return keys[:, 0], keys[:, 1]

    return SpanSet(starts, ends, identities, lengths=lengths, **more)
