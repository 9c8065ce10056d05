"""The base class of every solver's result, and array helpers for its subclasses."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Statuses, as_floats, check_size
from .errors import CatenaryError
from .lines import unit
from .selection import Selection, describe

# Places along a span that are closer than this share of it may differ by a solve's noise alone.
SAME_PLACE = 1e-6


class Solution:
    """Solved spans. Each value has the shape of the batch: a plain number for a single span.

    A place along a span is a fraction of its length without stretch, from 0 at the start to 1 at
    the end. The methods from `places` on serve drawing: they take the batch as flat rows, with
    places as (spans or 1, count).
    """

    # `api.measure` gives these, with an entry for each row.
    span: Indices
    strand: Indices
    anchors: Indices
    """(rows, 2): the anchors at both ends, or the points of the guide. -1 where there is none."""
    docks: np.ndarray
    """(rows, 2): the names of the docks, or empty ones."""
    edge: Indices
    """The guide's edge that it is on, or -1."""
    sway_holds: tuple[Floats, Floats] | None = None
    """For a cable whose sway is limited: places along each row, and its `SWAY_HOLD` at those."""

    def __init__(
        self, starts: Floats, ends: Floats, status: Statuses, shape: tuple[int, ...]
    ) -> None:
        self._starts, self._ends, self.shape = starts, ends, shape
        self.status: Statuses = self._shaped(status)
        """A `Status` value for each span."""

    def __repr__(self) -> str:
        return describe(type(self).__name__, self.length, self.sag, self.status)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single span has no len(). Read its values directly")
        return self.shape[0]

    def __getitem__(self, index: int | slice | ArrayLike) -> "Selection":
        if not self.shape:
            raise TypeError("a single span cannot be indexed. Read its values directly")
        return Selection(self, index)

    def __iter__(self) -> Iterator["Selection"]:
        return (self[index] for index in range(len(self)))

    @cached_property
    def length(self) -> Floats:
        """The length of each span as it hangs."""
        raise NotImplementedError

    @cached_property
    def sag(self) -> Floats:
        """The greatest distance from the chord, along the load."""
        raise NotImplementedError

    @cached_property
    def lowest_point(self) -> Floats:
        """The point furthest along gravity. On a steep, taut span that is the lower anchor."""
        raise NotImplementedError

    @cached_property
    def chord(self) -> Floats:
        """The straight distance between the ends."""
        return self._shaped(np.linalg.norm(self._ends - self._starts, axis=1))

    def at(self, fractions: ArrayLike) -> Floats:
        """Return points, as (..., len(fractions), axes). 0 and 1 give the ends exactly."""
        return self._each(self.points_on, fractions)

    def tangents(self, fractions: ArrayLike = (0, 1)) -> Floats:
        """Return unit vectors from start towards end, shaped like `at`."""
        return self._each(self._tangents, fractions)

    def tension_at(self, fractions: ArrayLike = (0, 1)) -> Floats:
        """Return the force along the cable, as (..., len(fractions)).

        At a weight it is the force before that, and on a straight span it is infinite.
        """
        return self._each(self.tension_on, fractions)

    def sample(self, count: int) -> Floats:
        """Return `count` points a span at equal steps, as (..., count, axes)."""
        if not isinstance(count, int | np.integer) or count < 2:
            raise CatenaryError(f"count must be a whole number, 2 or more, not {count!r}")
        check_size(int(count) * max(len(self._starts), 1))
        return self.at(np.arange(count) / (count - 1))

    def places(self, segments: int) -> Floats:
        """Return the places at which to draw each span, as (spans or 1, segments + 1)."""
        return np.arange(segments + 1)[None] / segments

    def points_on(self, places: Floats) -> Floats:
        """Return the points at each row's own places."""
        points = np.where(places[..., None] == 0, self._starts[:, None], self._points(places))
        return np.where(places[..., None] == 1, self._ends[:, None], points)

    def tension_on(self, places: Floats) -> Floats:
        """Return the tensions at each row's own places."""
        raise NotImplementedError

    def polyline(self, segments: int) -> Floats:
        """Return the points at `places`, as (spans, segments + 1, axes)."""
        return self.points_on(self.places(segments))

    def bezier(self, segments: int) -> tuple[Floats, Floats, Floats]:
        """Return the points at `places`, and handles with the tangent of their own side."""
        points = self.points_on(places := self.places(segments))
        thirds = np.linalg.norm(np.diff(points, axis=1), axis=2, keepdims=True) / 3
        behind, ahead = (self._tangents(np.clip(places + step, 0, 1)) for step in (-1e-5, 1e-5))
        left = points - behind * np.concatenate((thirds[:, :1], thirds), axis=1)
        return points, left, points + ahead * np.concatenate((thirds, thirds[:, -1:]), axis=1)

    def take(self, rows: slice) -> Self:
        """Return the solution of some rows alone."""
        raise NotImplementedError

    def _points(self, fractions: Floats) -> Floats:
        raise NotImplementedError

    def _tangents(self, fractions: Floats) -> Floats:
        ahead, behind = (self._points(np.clip(fractions + step, 0, 1)) for step in (1e-6, -1e-6))
        return unit(ahead - behind)

    def _each(self, function: Callable[[Floats], Floats], fractions: ArrayLike) -> Floats:
        """Check a caller's fractions, apply a function, and shape the result as the batch."""
        array = as_floats("fractions", fractions)
        check_size(array.size * len(self._starts))
        if not ((array >= 0) & (array <= 1)).all():
            raise CatenaryError("fractions must lie between 0 and 1")
        found = function(array.reshape(1, -1))
        return found.reshape((*self.shape, *array.shape, *found.shape[2:]))[()]

    def _shaped(self, rows: np.ndarray) -> Any:
        """Reshape flat rows to the batch's shape, which is a plain number for a single span."""
        return rows.reshape(self.shape + rows.shape[1:])[()]


def sags(lines: Floats, down: Floats, lengths: Floats) -> Floats:
    """Return how far each of (spans, points, 3) lines drops below its chord, or a nearer end."""
    offsets = lines - lines[:, :1]
    drops = np.einsum("spi,si->sp", offsets, down)
    drop = drops[:, -1:]
    level = offsets[:, -1] - drop * down
    run = (level * level).sum(axis=1, keepdims=True)
    along = (np.einsum("spi,si->sp", offsets, level) / np.maximum(run, 1e-300)).clip(0, 1)
    along = np.where(run > (1e-9 * lengths[:, None]) ** 2, along, drop > 0)
    return np.maximum((drops - along * drop).max(axis=1), 0)


def nearest_whole(numbers: np.ndarray) -> Floats:
    """Round to whole numbers, so that noise cannot tip the exact half of a symmetric span."""
    return numbers.round(3).round()


def interpolate(at: Floats, known: Floats, values: Floats) -> Floats:
    """Interpolate linearly within each row. Each row of `known` rises from 0 to 1."""
    apart = 2.0 * np.arange(len(known))[:, None]
    values = np.broadcast_to(values, known.shape)
    return np.interp(at + apart, (known + apart).reshape(-1), values.reshape(-1))
