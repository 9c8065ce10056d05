"""Where a cable touches itself. The upper part gives way, which keeps the matrix banded."""

import math
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats
from .boxes import BoxTree, around
from .lines import closest, dot, norm
from .span import Contacts

# Within so many segments of an anchor, it cannot give way.
HELD = 1.5


class Itself:
    """The pairs of a line's segments that are within reach of each other."""

    def __init__(self, points: Floats, radius: float, reach: float) -> None:
        self._points, self._radius, self._ways = points, radius, points[1:] - points[:-1]
        self._step = norm(self._ways).mean()
        self._reach = min(reach, self._step)
        boxes = around(points[:-1], points[1:], radius + reach / 2)
        first, second = BoxTree(*boxes).overlaps(*boxes)
        # Nearer along the cable than this, two parts are kept apart by its stiffness.
        # The two ends of a closed line are such neighbours too.
        closed = len(self._ways) + math.dist(points[0], points[-1]) / self._step
        apart = np.minimum(first - second, closed - (first - second))
        is_far = apart > 4 + 4 * radius / self._step
        self._pairs, self.is_near = (first[is_far], second[is_far]), is_far.any()

    def contacts(self, up: Floats, is_free: bool) -> Contacts:
        """List the contacts, each on its upper segment, unless an anchor holds that."""
        (first, second), (s, t, normals, distances) = self._pairs, self._nearest
        gaps, is_upper = distances - 2 * self._radius, normals @ up > -0.3  # Or else the later.
        is_upper |= second + t < HELD
        if not is_free:
            is_upper &= first + s < len(self._ways) - HELD
        segments, shares = np.where(is_upper, first, second), np.where(is_upper, s, t)
        normals, others = np.where(is_upper[:, None], normals, -normals), first + second - segments
        found = Contacts(segments, shares, normals, gaps, ~others)
        return found.take((gaps < self._reach) & self._are_abreast)

    def depth_after(self, moves: Floats) -> float:
        """Return how far a small step leaves one part in another, since the lower may rise."""
        if not self.is_near:
            return 0
        depths = 2 * self._radius - self._nearest[3] + self._closing(moves)
        return depths[self._are_abreast].max(initial=0)

    def first_impact(self, moves: Floats) -> float:
        """Return about the share of a step at which one part would pass through another."""
        if not self.is_near:
            return np.inf
        distances, closing = self._nearest[3], self._closing(moves)
        rows = np.flatnonzero((closing > distances) & (distances > 0.3 * self._radius))
        times, turns = (distances[rows] / closing[rows])[:, None], moves[1:] - moves[:-1]
        first, second = (each[rows] for each in self._pairs)
        starts = [self._points[each] + times * moves[each] for each in (first, second)]
        ways = (self._ways[each] + times * turns[each] for each in (first, second))
        is_met = norm(closest(starts[0] - starts[1], *ways)[2]) < self._radius
        return times[is_met].min(initial=np.inf)

    def _closing(self, moves: Floats) -> Floats:
        (first, second), (s, t, normals, _) = self._pairs, self._nearest
        turns = moves[1:] - moves[:-1]
        own = moves[first] + s[:, None] * turns[first]
        return dot(normals, moves[second] + t[:, None] * turns[second] - own)

    @cached_property
    def _nearest(self) -> tuple[Floats, Floats, Floats, Floats]:
        first, second = self._pairs
        offsets = self._points[first] - self._points[second]
        s, t, apart = closest(offsets, self._ways[first], self._ways[second])
        distances = np.maximum(norm(apart), 1e-300)
        return s, t, apart / distances[:, None], distances

    @cached_property
    def _are_abreast(self) -> Flags:
        first, second = (abs(dot(self._nearest[2], self._ways[each])) for each in self._pairs)
        return np.maximum(first, second) < 0.5 * self._step
