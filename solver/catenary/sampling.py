"""Sampling that gives each span as many points as it needs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, check_size
from .batch import Batch
from .grid import BLOCK_POINTS


@dataclass(frozen=True)
class Polylines:
    """The points of every span, one span after another. `polylines[i]` gives those of span i."""

    points: Floats
    """(total, axes)."""
    fractions: Floats
    """Each point's place along its span, as a fraction of arc length."""
    offsets: Indices
    """Span i has the rows from offsets[i] up to offsets[i + 1]."""

    def __repr__(self) -> str:
        return f"<Polylines: {len(self):,} spans, {len(self.points):,} points>"

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, span: int) -> Floats:
        span = range(len(self))[span]
        return self.points[self.offsets[span] : self.offsets[span + 1]]

    def __iter__(self) -> Iterator[Floats]:
        return (self[span] for span in range(len(self)))


def by_step(batch: Batch, step: Floats) -> Polylines:
    """Sample at every `step` of arc length, and at the end."""
    with np.errstate(over="ignore"):
        # A length of a whole number of steps, give or take rounding, ends without a sliver.
        segments = np.maximum(np.ceil(batch.length / step * (1 - 1e-12)), 1)
    offsets, span, index = _number_points(segments)
    fractions = index * (step / np.maximum(batch.length, step))[span]
    return _polylines(batch, offsets, span, fractions)


def by_tolerance(batch: Batch, tolerance: Floats) -> Polylines:
    """Sample at equal steps of the hyperbolic angle u on each side of the lowest place.

    A step du strays about a du² / 8 from the curve wherever it is, and never 5% more than that.
    """
    profiles = batch.profiles
    a = profiles.parameter
    first = np.arcsinh(profiles.start_vertical / a)
    before = np.clip(-first, 0, 2 * profiles.half_angle)
    after = 2 * profiles.half_angle - before
    with np.errstate(over="ignore"):
        density = np.minimum(np.sqrt(1.05 * a / (8 * tolerance)), 1e100)
    lowest = profiles.lowest_fraction
    segments_before = np.where(lowest > 0, np.maximum(np.ceil(before * density), 1), 0)
    segments_after = np.where(lowest < 1, np.maximum(np.ceil(after * density), 1), 0)
    segments = np.where(batch.straight, 1, segments_before + segments_after)
    offsets, span, index = _number_points(segments)

    past_lowest = index - segments_before[span]
    step_before = before / np.maximum(segments_before, 1)
    step_after = after / np.maximum(segments_after, 1)
    step = np.where(past_lowest < 0, step_before[span], step_after[span])
    turned = before[span] + past_lowest * step
    # sinh(first + turned) - sinh(first), as a product.
    arc = 2 * a[span] * np.cosh(first[span] + turned / 2) * np.sinh(turned / 2)
    fractions = np.where(past_lowest == 0, lowest[span], np.clip(arc / profiles.length[span], 0, 1))
    return _polylines(batch, offsets, span, fractions)


def _number_points(segments: Floats) -> tuple[Indices, Indices, Indices]:
    """Return the offsets, then each point's span and its number within that span."""
    check_size(float(segments.sum()) + len(segments))
    counts = segments.astype(np.intp) + 1
    offsets = np.concatenate(([0], np.cumsum(counts)))
    span = np.repeat(np.arange(len(counts)), counts)
    return offsets, span, np.arange(offsets[-1]) - offsets[span]


def _polylines(batch: Batch, offsets: Indices, span: Indices, fractions: Floats) -> Polylines:
    fractions[offsets[:-1]] = 0
    fractions[offsets[1:] - 1] = 1
    points = np.empty((len(span), len(batch.chords.start)))
    for first in range(0, len(span), BLOCK_POINTS):
        rows = slice(first, first + BLOCK_POINTS)
        points[rows] = batch.take(span[rows]).points(fractions[rows]).T
    return Polylines(points, fractions, offsets)
