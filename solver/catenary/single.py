"""One ordinary span in plain floats, for a tenth of what numpy takes to start on a batch of one.

The method is that of `equations` and `grid`, and a test holds the results together.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .drawing import MAX_TURN
from .equations import INVERSE_SERIES
from .grid import MAX_CONDITION


class Drawn(NamedTuple):
    """One span's points and measurements."""

    points: Floats
    length: float
    sag: float
    lowest_point: Sequence[float]


def polyline(
    start: Sequence[float], end: Sequence[float], slack: float, segments: int
) -> Drawn | None:
    """Draw one span as `drawing.polyline` does, under gravity along -Z.

    Return None for a span that is too taut, slack or steep, and so needs that function.
    """
    x, y, rise = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    run = math.hypot(x, y)
    chord = math.hypot(run, rise)
    if not (1e-9 < run < 1e9 and 1e-9 * chord < slack < 5 * run):
        return None
    log_ratio = 0.5 * math.log1p(slack * (2 * chord + slack) / (run * run))
    if log_ratio > 2:
        return None
    angle = _half_angle(log_ratio)
    a, length, coth = run / (2 * angle), chord + slack, 1 / math.tanh(angle)
    delicate = (length * coth + abs(rise)) ** 2 > 4 * MAX_CONDITION * a * length
    if delicate or length > MAX_TURN * segments * a:
        return None

    first_slope = 0.5 * (rise * coth - length) / a
    first_angle, first_secant = math.asinh(first_slope), math.hypot(1, first_slope)
    x, y = x / (2 * angle), y / (2 * angle)
    vertex = start[0] - x * first_angle, start[1] - y * first_angle, start[2] - a * first_secant
    slopes = _fractions(segments) * (length / a) + first_slope
    points = np.arcsinh(slopes) * (x, y, 0.0)
    np.multiply(np.hypot(1.0, slopes), a, out=points[:, 2:])
    points += vertex
    points[0], points[-1] = start, end

    # The hyperbolic angle from the start to where the cable runs parallel to the chord.
    reach = math.asinh(rise / run) - first_angle
    sag = (2 * chord * math.sinh(reach / 2) ** 2 - rise * (math.sinh(reach) - reach)) / (2 * angle)
    lowest = start if first_angle >= 0 else end
    if -2 * angle < first_angle < 0:
        lowest = vertex[0], vertex[1], vertex[2] + a
    return Drawn(points, length, sag, lowest)


def _half_angle(log_ratio: float) -> float:
    total = 0.0
    for coefficient in reversed(INVERSE_SERIES):
        total = total * log_ratio + coefficient
    angle = math.sqrt(log_ratio * total)
    for _ in range(2 if log_ratio >= 0.01 else 0):
        slope = 1 / math.tanh(angle) - 1 / angle
        angle -= (math.log(math.sinh(angle) / angle) - log_ratio) / slope
    return angle


@lru_cache(maxsize=4)
def _fractions(segments: int) -> Floats:
    return (np.arange(segments + 1) / segments)[:, None]
