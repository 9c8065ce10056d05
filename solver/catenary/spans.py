"""The result of a solve, in the shape of the caller's arrays."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, as_floats, as_positive
from ..errors import CatenaryError
from . import sampling
from .batch import Batch
from .grid import points_on_grid


class Spans:
    """Solved spans. Each value has the shape of the batch: a plain number for a single span.

    Places along a span are fractions of its arc length, from 0 at the start to 1 at the end.
    """

    def __init__(self, batch: Batch, status: NDArray[np.uint8], shape: tuple[int, ...]) -> None:
        self._batch = batch
        self.shape = shape
        self.status: NDArray[np.uint8] = self._shaped(status)
        """A `Status` value for each span."""

    def __repr__(self) -> str:
        if self.shape:
            return f"<Spans of shape {self.shape}>"
        return f"<Spans: length {self.length:g}, sag {self.sag:g}>"

    @cached_property
    def length(self) -> Floats:
        return self._shaped(self._batch.length.copy())

    @cached_property
    def chord(self) -> Floats:
        """The straight distance between the anchors."""
        return self._shaped(self._batch.chords.length.copy())

    @cached_property
    def sag(self) -> Floats:
        """The greatest distance below the chord, along gravity."""
        return self._shaped(self._batch.sag)

    @cached_property
    def parameter(self) -> Floats:
        """Horizontal tension over weight per length: infinite if straight, 0 if folded plumb."""
        return self._shaped(self._batch.parameter)

    @cached_property
    def lowest_point(self) -> Floats:
        """The point furthest along gravity. On a steep, taut span that is the lower anchor."""
        return self._shaped(self._batch.points(self._batch.lowest_fraction).T)

    def at(self, fractions: ArrayLike) -> Floats:
        """Points, as (..., len(fractions), axes). 0 and 1 give the anchors exactly."""
        flat, shape = self._read_fractions(fractions)
        points = points_on_grid(self._batch, flat)
        return points.reshape(*self.shape, *shape, points.shape[-1])

    def tangents(self, fractions: ArrayLike = (0, 1)) -> Floats:
        """Unit vectors from start towards end, shaped like `at`. Zero on a span of no length."""
        flat, shape = self._read_fractions(fractions)
        tangents = self._batch.tangents(flat[:, None]).T
        return tangents.reshape(*self.shape, *shape, tangents.shape[-1])

    def tension(self, weight: ArrayLike, fractions: ArrayLike = (0, 1)) -> Floats:
        """The pull along the cable for a weight per length, as (..., len(fractions)).

        It is infinite on a straight span: no finite pull takes all the sag out.
        """
        flat, shape = self._read_fractions(fractions)
        tension = self._batch.tension(flat[:, None]) * as_positive("weight", weight, self.shape)
        return tension.T.reshape((*self.shape, *shape))[()]

    def horizontal_tension(self, weight: ArrayLike) -> Floats:
        """The horizontal part of the tension, which is the same all along a span."""
        return self._shaped(self._batch.parameter * as_positive("weight", weight, self.shape))

    def sample(self, count: int) -> Floats:
        """`count` points a span at equal steps of arc length, as (..., count, axes)."""
        if not isinstance(count, int | np.integer) or count < 2:
            raise CatenaryError(f"count must be a whole number, 2 or more, not {count!r}")
        sampling.check_size(int(count) * max(len(self._batch), 1))
        return self.at(np.arange(count) / (count - 1))

    def sample_by_step(self, step: ArrayLike) -> sampling.Polylines:
        """A point at every `step` of arc length from the start, and one at the end."""
        return sampling.by_step(self._batch, as_positive("step", step, self.shape))

    def sample_by_tolerance(self, tolerance: ArrayLike) -> sampling.Polylines:
        """Few points whose polyline stays within `tolerance`, with one at the lowest place."""
        return sampling.by_tolerance(self._batch, as_positive("tolerance", tolerance, self.shape))

    def _shaped(self, rows: NDArray[Any]) -> Any:
        return rows.reshape(self.shape + rows.shape[1:])[()]

    def _read_fractions(self, fractions: ArrayLike) -> tuple[Floats, tuple[int, ...]]:
        array = as_floats("fractions", fractions)
        sampling.check_size(array.size * len(self._batch))
        if not ((array >= 0) & (array <= 1)).all():
            raise CatenaryError("fractions must lie between 0 and 1")
        return array.reshape(-1), array.shape
