"""The solution for cables that do not stretch."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Statuses, as_positive
from ..solution import Solution
from . import drawing, sampling
from .batch import Batch
from .grid import points_on_grid


class Spans(Solution):
    """Exact catenaries. Places along one are fractions of its arc length."""

    def __init__(
        self, batch: Batch, status: Statuses, shape: tuple[int, ...], weight: Floats
    ) -> None:
        super().__init__(batch.chords.start.T, batch.chords.end.T, status, shape)
        self._batch, self._weight = batch, weight

    @cached_property
    def length(self) -> Floats:
        return self._shaped(self._batch.length.copy())

    @cached_property
    def chord(self) -> Floats:
        return self._shaped(self._batch.chords.length.copy())

    @cached_property
    def sag(self) -> Floats:
        return self._shaped(self._batch.sag)

    @cached_property
    def lowest_point(self) -> Floats:
        return self._shaped(self._batch.points(self._batch.lowest_fraction).T)

    @cached_property
    def parameter(self) -> Floats:
        """Horizontal tension over weight per length: infinite if straight, 0 if folded plumb."""
        return self._shaped(self._batch.parameter)

    def tension(self, weight: ArrayLike, fractions: ArrayLike = (0, 1)) -> Floats:
        """Return `tension_at` for another weight per length."""
        weights = as_positive("weight", weight, self.shape)
        return self._each(lambda places: (self._batch.tension(places.T) * weights).T, fractions)

    def horizontal_tension(self, weight: ArrayLike) -> Floats:
        """Return the horizontal part of the tension, which is the same all along a span."""
        return self._shaped(self._batch.parameter * as_positive("weight", weight, self.shape))

    def sample_by_step(self, step: ArrayLike) -> sampling.Polylines:
        """Return a point at every `step` of arc length from the start, and one at the end."""
        return sampling.by_step(self._batch, as_positive("step", step, self.shape))

    def sample_by_tolerance(self, tolerance: ArrayLike) -> sampling.Polylines:
        """Return few points whose polyline stays within `tolerance`, one at the lowest place."""
        return sampling.by_tolerance(self._batch, as_positive("tolerance", tolerance, self.shape))

    def places(self, segments: int) -> Floats:
        return drawing.places(self._batch, segments).T

    def points_on(self, places: Floats) -> Floats:
        if len(places) == 1:
            return points_on_grid(self._batch, places[0])
        return self._batch.points(places.T).T

    def tension_on(self, places: Floats) -> Floats:
        return (self._batch.tension(places.T) * self._weight).T

    def polyline(self, segments: int) -> Floats:
        return drawing.polyline(self._batch, segments)

    def bezier(self, segments: int) -> tuple[Floats, Floats, Floats]:
        return drawing.bezier(self._batch, segments)

    def take(self, rows: slice) -> Self:
        batch = self._batch.take(np.arange(len(self._batch))[rows])
        return type(self)(batch, self.status[rows], (len(batch),), self._weight[rows])

    def _tangents(self, fractions: Floats) -> Floats:
        return self._batch.tangents(fractions.T).T
