"""What the results that are not plain catenaries have in common."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, as_floats
from .catenary import sampling
from .errors import CatenaryError

# Places along a span that are closer than this share of it may differ by a solve's noise alone.
SAME_PLACE = 1e-6


class Solution:
    """Each value has the shape of the batch: a plain number for a single span.

    Subclasses work on flat rows, with fractions as (spans or 1, count).
    """

    length: Floats
    sag: Floats
    lowest_point: Floats

    def __init__(
        self, starts: Floats, ends: Floats, status: NDArray[np.uint8], shape: tuple[int, ...]
    ) -> None:
        self._starts, self._ends, self.shape = starts, ends, shape
        self.status: NDArray[np.uint8] = self._shaped(status)
        """A `Status` value for each span."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of shape {self.shape}>"

    @cached_property
    def chord(self) -> Floats:
        """The straight distance between the ends."""
        return self._shaped(np.linalg.norm(self._ends - self._starts, axis=1))

    def at(self, fractions: ArrayLike) -> Floats:
        """Points, as (..., len(fractions), axes). 0 and 1 give the ends exactly."""
        return self._each(self._pinned, fractions)

    def tangents(self, fractions: ArrayLike = (0, 1)) -> Floats:
        """Unit vectors from start towards end, shaped like `at`."""
        return self._each(self._tangents, fractions)

    def sample(self, count: int) -> Floats:
        if not isinstance(count, int | np.integer) or count < 2:
            raise CatenaryError(f"count must be a whole number, 2 or more, not {count!r}")
        sampling.check_size(int(count) * max(len(self._starts), 1))
        return self.at(np.arange(count) / (count - 1))

    def _points(self, fractions: Floats) -> Floats:
        raise NotImplementedError

    def _tangents(self, fractions: Floats) -> Floats:
        ahead, behind = (self._points(np.clip(fractions + step, 0, 1)) for step in (1e-6, -1e-6))
        return unit(ahead - behind)

    def _places(self, segments: int) -> Floats:
        """The fractions at which to draw each span."""
        return np.arange(segments + 1)[None] / segments

    def _pinned(self, fractions: Floats) -> Floats:
        points = np.where(fractions[..., None] == 0, self._starts[:, None], self._points(fractions))
        return np.where(fractions[..., None] == 1, self._ends[:, None], points)

    def _each(self, function: Any, fractions: ArrayLike) -> Floats:
        array = as_floats("fractions", fractions)
        sampling.check_size(array.size * len(self._starts))
        if not ((array >= 0) & (array <= 1)).all():
            raise CatenaryError("fractions must lie between 0 and 1")
        found = function(array.reshape(1, -1))
        return found.reshape((*self.shape, *array.shape, *found.shape[2:]))[()]

    def _shaped(self, rows: NDArray[Any]) -> Any:
        return rows.reshape(self.shape + rows.shape[1:])[()]


def unit(vectors: Any) -> Floats:
    sizes = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(sizes, 1e-300)[..., None]


def nearest_whole(numbers: Any) -> Floats:
    """Round so that noise does not decide a half, which is just what a symmetric span has."""
    return np.round(np.round(numbers, 3))


def interpolate(at: Floats, known: Floats, values: Floats) -> Floats:
    """`np.interp` for each row, where each row of `known` rises from 0 to 1."""
    apart = 2.0 * np.arange(len(known))[:, None]
    values = np.broadcast_to(values, known.shape)
    return np.interp(at + apart, (known + apart).reshape(-1), values.reshape(-1))
