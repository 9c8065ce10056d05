"""Samples every span of a batch at the same fractions. This is the hot path."""

import numpy as np

from ..arrays import Floats, Indices
from .batch import Batch

# Points in a block, whose work arrays then stay in the processor's cache.
BLOCK_POINTS = 40_000
# The textbook formulas lose this factor over rounding at most; worse spans take the exact ones.
MAX_CONDITION = 1e3
# With fewer points, setting the quick formulas up costs more than it saves.
MIN_POINTS = 1_000


def points_on_grid(batch: Batch, fractions: Floats) -> Floats:
    """Return the points at the same fractions of every span, as (spans, fractions, axes)."""
    chords = batch.chords
    points = np.empty((len(batch), len(fractions), len(chords.start)))
    if len(batch) * len(fractions) < MIN_POINTS:
        points.T[...] = batch.points(fractions[:, None])
        return points

    delicate = _fill_quickly(points, batch, fractions)
    block = max(1, BLOCK_POINTS // len(fractions))
    for first in range(0, len(delicate), block):
        rows = delicate[first : first + block]
        points[rows] = batch.take(rows).points(fractions[:, None]).T
    return points


def _fill_quickly(points: Floats, batch: Batch, fractions: Floats) -> Indices:
    """Fill in every span from its slope w: x = a asinh(w) and z = a sqrt(1 + w²).

    Return the rows for which that is not exact enough.
    """
    chords, profiles = batch.chords, batch.profiles
    a, length = profiles.parameter, profiles.length
    coth = 1 + 2 / np.expm1(2 * profiles.half_angle)
    top_tension = 0.5 * (length * coth + np.abs(profiles.rise))
    delicate = batch.straight | (top_tension * top_tension > MAX_CONDITION * a * length)
    scale = np.where(delicate, 0, 1 / a)
    first_slope = 0.5 * (profiles.rise * coth - length) * scale
    slope_range = length * scale

    first_secant = np.sqrt(1 + first_slope * first_slope)
    per_angle = chords.across / (2 * profiles.half_angle)
    per_secant = chords.up * a
    origin = chords.start - per_angle * np.log(first_slope + first_secant)
    origin -= per_secant * first_secant
    # Under the usual gravity each axis needs just one of the two terms.
    axes = [(across.any(), up.any()) for across, up in zip(chords.across, chords.up, strict=True)]

    block = max(1, BLOCK_POINTS // len(fractions))
    work = np.empty((2 + len(axes)) * len(fractions) * min(block, len(batch)))
    starts, ends = np.flatnonzero(fractions == 0), np.flatnonzero(fractions == 1)
    leaders, shape_of = _shared_shapes(batch)
    shapes = np.empty((2, len(fractions), len(leaders)))
    if len(leaders):
        _angle_and_secant(fractions, first_slope[leaders], slope_range[leaders], *shapes)
        delicate |= delicate[leaders][shape_of]

    for first in range(0, len(batch), block):
        rows = slice(first, first + block)
        count, size = len(points[rows]), len(points[rows]) * len(fractions)
        angle, secant = work[: 2 * size].reshape(2, -1, count)
        planes = work[2 * size : (2 + len(axes)) * size].reshape(-1, len(axes), count)
        if len(leaders) == 0:
            _angle_and_secant(fractions, first_slope[rows], slope_range[rows], angle, secant)
        elif len(leaders) == 1:
            angle, secant = shapes
        else:
            shapes[0].take(shape_of[rows], axis=1, out=angle, mode="wrap")
            shapes[1].take(shape_of[rows], axis=1, out=secant, mode="wrap")
        for axis, (sideways, upwards) in enumerate(axes):
            if upwards:
                np.multiply(secant, per_secant[axis, rows], out=planes[:, axis])
                if sideways:
                    planes[:, axis] += angle * per_angle[axis, rows]
            else:
                np.multiply(angle, per_angle[axis, rows], out=planes[:, axis])
        planes += origin[:, rows]
        planes[starts], planes[ends] = chords.start[:, rows], chords.end[:, rows]
        points[rows].reshape(count, -1)[...] = planes.reshape(-1, count).T
    return np.flatnonzero(delicate)


def _angle_and_secant(
    fractions: Floats, first_slope: Floats, slope_range: Floats, angle: Floats, secant: Floats
) -> None:
    slope = np.multiply(fractions[:, None], slope_range, out=angle)
    slope += first_slope
    np.square(slope, out=secant)
    secant += 1
    np.sqrt(secant, out=secant)
    slope += secant
    np.log(slope, out=angle)


def _shared_shapes(batch: Batch) -> tuple[Indices, Indices]:
    """Return a row for each shape and each span's place in that list; empty if few spans repeat."""
    rows = np.arange(len(batch))
    if batch.leader is None or np.count_nonzero(batch.leader == rows) > len(batch) // 8:
        return rows[:0], rows[:0]
    labels = 2 * batch.leader + (batch.profiles.rise < 0)
    row_of_label = np.full(2 * len(batch), -1)
    row_of_label[labels] = rows
    used = np.flatnonzero(row_of_label >= 0)
    leaders = row_of_label[used]
    row_of_label[used] = rows[: len(used)]
    return leaders, row_of_label[labels]
