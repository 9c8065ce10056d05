"""A bounding volume hierarchy of axis-aligned boxes, which answers a batch of queries at once."""

import numpy as np

from ..arrays import Floats, Indices
from ..errors import CatenaryError

# The most boxes at the top level. So few are quicker to test all at once than by another level.
TOP = 160
# The children of each inner node.
BRANCHES = 8
# The limit on pairs of boxes that are tested at once. So many take about 400 MB.
MAX_PAIRS = 8_000_000
# Each number below 1024 with two zeros put between its bits.
_SPREAD = (np.arange(1024)[:, None] >> np.arange(10) & 1) @ 8 ** np.arange(10)


class BoxTree:
    """A hierarchy over boxes in Morton order. Blender's BVHTree is float32, and not batched."""

    def __init__(self, lows: Floats, highs: Floats) -> None:
        self._order = _morton_order(lows + highs) if len(lows) > TOP else np.arange(len(lows))
        # With the upper corner negated, one comparison tests all six sides.
        level = np.concatenate((lows.T, -highs.T)).take(self._order, axis=1)
        self._levels: list[Floats] = []
        while level.shape[1] > TOP:
            level = np.concatenate((level, np.full((6, -level.shape[1] % BRANCHES), np.inf)), 1)
            self._levels.append(level.reshape(6, -1, BRANCHES))
            level = self._levels[-1].min(axis=2)
        self._top = level

    def overlaps(self, lows: Floats, highs: Floats) -> tuple[Indices, Indices]:
        """Return the indices of each query box and stored box that overlap, sorted by query."""
        given = np.concatenate((highs.T, -lows.T))[..., None]
        asked, found = np.logical_and.reduce(self._top[:, None] <= given).nonzero()
        for level in reversed(self._levels):
            if len(found) * BRANCHES > MAX_PAIRS:
                raise CatenaryError(
                    "The obstacles have too many triangles near the cable. Give it more Segments, "
                    "or collide with a collection of lighter ones"
                )
            is_met = level.take(found, axis=1) <= given.take(asked, axis=1)
            pairs, children = np.logical_and.reduce(is_met).nonzero()
            asked, found = asked[pairs], found[pairs] * BRANCHES + children
        return asked, self._order[found]


def around(starts: Floats, ends: Floats, margin: float | Floats = 0) -> tuple[Floats, Floats]:
    """Return the lower and upper corners of the boxes round segments."""
    return np.minimum(starts, ends) - margin, np.maximum(starts, ends) + margin


def around_line(points: Floats, margin: float, count: int = 16) -> tuple[Floats, Floats]:
    """Return about `count` boxes that together enclose a line."""
    lows, highs = around(points[:-1], points[1:], margin)
    firsts = np.arange(0, len(lows), max(len(lows) // count, 1))
    return np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)


def bottoms_and_tops(lows: Floats, highs: Floats, up: Floats) -> tuple[Floats, Floats]:
    """Return how high the bottom and the top of each box are."""
    bottoms, tops = around(lows * up, highs * up)
    return bottoms.sum(axis=1), tops.sum(axis=1)


def _morton_order(points: Floats) -> Indices:
    offsets = points - points.min(axis=0)
    x, y, z = _SPREAD[(offsets * (1023 / max(offsets.max(), 1e-300))).astype(int).T]
    return np.argsort(x | y << 1 | z << 2, kind="stable")
