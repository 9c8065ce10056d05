"""Rods with a rigid, straight lead at a held end, as inside a plug."""

from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats
from ..solution import Solution
from .given import StiffSpans
from .problem import norm
from .rods import Rods

# The fraction of its slack that a span which may grow keeps between its leads, to turn with.
KEPT_SLACK = 0.5
# The least segments for which the leads get their own. Fewer would leave too few between.
LEAST_SEGMENTS = 6


def between(given: StiffSpans) -> StiffSpans:
    """Return the parts of spans that lie between their leads."""
    ways = given.leads[..., None] * given.tangents
    starts, ends = given.starts + ways[:, 0], given.ends - ways[:, 1]
    slack = given.length - norm(given.ends - given.starts)
    least = (norm(ends - starts) + KEPT_SLACK * slack) * (given.may_grow & ~given.is_free)
    length = np.maximum(given.length - given.leads.sum(axis=1), least)
    length = np.maximum(length, 1e-3 * given.length)
    places = _inner(given.places, given.leads, length)
    return given._replace(starts=starts, ends=ends, length=length, places=places)


class WithLeads(Rods):
    """Rods that were solved between their leads, presented from anchor to anchor."""

    def __init__(self, rods: Rods) -> None:
        self._rods, self._given, self._found = rods, rods._given, rods._found
        self._leads = rods._given.leads
        self._ways = self._leads[..., None] * rods._given.tangents
        starts, ends = rods._starts - self._ways[:, 0], rods._ends + self._ways[:, 1]
        Solution.__init__(self, starts, ends, rods.status, rods.shape)

    @cached_property
    def length(self) -> Floats:
        return self._rods.length + self._leads.sum(axis=1)

    def tension_on(self, places: Floats) -> Floats:
        return self._rods.tension_on(self._on_rods(places))

    def places(self, segments: int) -> Floats:
        if segments < LEAST_SEGMENTS:
            return Solution.places(self, segments)
        along = self._leads[:, :1] + self._rods.places(segments - 2) * self._rods.length[:, None]
        inner = along[..., None] / np.maximum(self.length, 1e-300)[:, None, None]
        return self._with_ends(inner, np.array(0.0), np.array(1.0))[..., 0]

    def polyline(self, segments: int) -> Floats:
        if segments < LEAST_SEGMENTS:
            return Solution.polyline(self, segments)
        return self._with_ends(self._rods.polyline(segments - 2), self._starts, self._ends)

    def take(self, rows: slice) -> Self:
        return type(self)(self._rods.take(rows))

    @cached_property
    def _dense(self) -> Floats:
        return np.hstack((self._starts[:, None], self._rods._dense, self._ends[:, None]))

    def _with_ends(self, inner: Floats, first: Floats, last: Floats) -> Floats:
        """Add a segment for each lead. At an end that has none, the next segment is split."""
        found = np.pad(inner, ((0, 0), (1, 1), (0, 0)))
        halves = (inner[:, [0, -1]] + inner[:, [1, -2]]) / 2
        found[:, [1, -2]] = np.where(self._leads[..., None] > 0, inner[:, [0, -1]], halves)
        found[:, 0], found[:, -1] = first, last
        return found

    def _on_rods(self, places: Floats) -> Floats:
        return _inner(places, self._leads, self._rods.length)

    def _points(self, fractions: Floats) -> Floats:
        along = np.stack(np.broadcast_arrays(fractions, 1 - fractions), axis=2)
        inside = np.maximum(self._leads[:, None] - along * self.length[:, None, None], 0)
        ways = (inside * (-1, 1)) @ self._given.tangents
        return self._rods.points_on(self._on_rods(fractions)) + ways

    def _tangents(self, fractions: Floats) -> Floats:
        return self._rods._tangents(self._on_rods(fractions))


def _inner(places: Floats, leads: Floats, length: Floats) -> Floats:
    """Turn places along whole spans into places along the `length` between their leads."""
    along = places * (length + leads.sum(axis=1))[:, None] - leads[:, :1]
    return (along / np.maximum(length, 1e-300)[:, None]).clip(0, 1)
