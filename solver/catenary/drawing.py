"""A fixed number of segments a span, placed so that the result looks like the curve.

The places do not depend on a span's last bits, so a cached and a fresh solve are drawn alike.
"""

import numpy as np

from ..arrays import Floats
from ..solution import SAME_PLACE, nearest_whole
from .batch import Batch
from .grid import BLOCK_POINTS, points_on_grid

# Radians that one segment may turn through before points are drawn in towards the bend.
MAX_TURN = 0.6


def polyline(batch: Batch, segments: int) -> Floats:
    """Return (spans, segments + 1, axes), at equal arc length except on a tightly bent span."""
    points = points_on_grid(batch, np.arange(segments + 1) / segments)
    tight = np.flatnonzero(_crowding(batch, segments))
    block = max(1, BLOCK_POINTS // segments)
    for first in range(0, len(tight), block):
        rows = tight[first : first + block]
        part = batch.take(rows)
        points[rows] = part.points(places(part, segments)).T
    return points


def bezier(batch: Batch, segments: int) -> tuple[Floats, Floats, Floats]:
    """Return the points of `polyline`, and their left and right handles along the tangents."""
    fractions = places(batch, segments)
    points, tangents = batch.points(fractions), batch.tangents(fractions)
    thirds = np.diff(fractions, axis=0) * batch.length / 3

    # A handle longer than the radius of the bend would overshoot a fold.
    a = batch.profiles.parameter
    vertical = batch.profiles.vertical(fractions)
    vertical[np.abs(vertical) < SAME_PLACE * batch.length] = 0
    radius = np.where(batch.straight, np.inf, a + vertical * vertical / a)
    behind = np.minimum(np.concatenate((thirds[:1], thirds)), radius)
    ahead = np.minimum(np.concatenate((thirds, thirds[-1:])), radius)
    return points.T, (points - behind * tangents).T, (points + ahead * tangents).T


def _crowding(batch: Batch, segments: int) -> Floats:
    """Return how strongly points are drawn towards each span's lowest bend. 0 means not at all."""
    profiles = batch.profiles
    turn = profiles.length / (segments * profiles.parameter)
    tight = (turn > MAX_TURN) & ~batch.straight
    if segments < 2 or not tight.any():
        return np.zeros(len(batch))
    tight &= np.abs(batch.lowest_fraction - 0.5) < 0.5 - SAME_PLACE
    return np.where(tight, np.minimum(2 * segments * (turn - MAX_TURN), 8 * segments), 0)


def places(batch: Batch, segments: int) -> Floats:
    """Return (segments + 1, spans) places to draw. Near a tight bend, steps grow as sinh does."""
    index = np.arange(segments + 1.0)[:, None]
    fractions = np.repeat(index / segments, len(batch), axis=1)
    crowding = _crowding(batch, segments)
    rows = np.flatnonzero(crowding)
    if len(rows):
        lowest, crowding = batch.lowest_fraction[rows], crowding[rows]
        before, after = np.arcsinh(crowding * lowest), np.arcsinh(crowding * (1 - lowest))
        middle = np.clip(nearest_whole(segments * before / (before + after)), 1, segments - 1)
        step = np.where(index < middle, before / middle, after / (segments - middle))
        fractions[1:-1, rows] = (lowest + np.sinh((index - middle) * step) / crowding)[1:-1]
    return fractions
