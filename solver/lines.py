"""Geometry of vectors, segments and polylines."""

from collections.abc import Iterable, Sequence

import numpy as np

from .arrays import Flags, Floats

_ONES = np.ones(3)
_NEXT, _LAST = np.array((1, 2, 0)), np.array((2, 0, 1))


def dot(first: Floats, second: Floats) -> Floats:
    """Return the dot products of (..., 3) vectors."""
    return (first * second) @ _ONES


def norm(vectors: Floats) -> Floats:
    """Return the lengths of (..., 3) vectors."""
    return np.sqrt((vectors * vectors) @ _ONES)


def cross(first: Floats, second: Floats) -> Floats:
    """Return the cross products of (..., 3) vectors, in a third of the time of `np.cross`."""
    ahead = first.take(_NEXT, -1) * second.take(_LAST, -1)
    return ahead - first.take(_LAST, -1) * second.take(_NEXT, -1)


def within_one(values: Floats) -> Floats:
    """Clip to the range from 0 to 1."""
    return np.minimum(np.maximum(values, 0), 1)


def closest(offsets: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats, Floats]:
    """Find the closest points of pairs of segments.

    Return the parameter on each, and the vector from the second's point to the first's. `first` and
    `second` are the segments as vectors, and `offsets` run from the second's start to the first's.
    """
    a, b, c = dot(first, first) + 1e-300, dot(first, second), dot(second, second) + 1e-300
    d, e = dot(first, offsets), dot(second, offsets)
    s = within_one((b * e - c * d) / np.maximum(a * c - b * b, 1e-14 * a * c + 1e-100))
    t = within_one((b * s + e) / c)
    s = within_one((b * t - d) / a)
    return s, t, offsets + s[:, None] * first - t[:, None] * second


def on_arc(earlier: Floats, start: Floats, end: Floats, share: float) -> Floats:
    """Return points part of the way from start to end, on the circles through three positions.

    What turns, such as a drum, would shrink between two frames if its points went straight.
    """
    if share == 1:
        return end
    before, ahead = start - earlier, end - start
    sizes = norm(ahead)[..., None] + 1e-300
    aside = before - ahead * (dot(before, ahead)[..., None] / sizes / sizes)
    spread = norm(before)[..., None] * norm(end - earlier)[..., None] + 1e-300
    # Beyond a right angle it is a corner, and no curve.
    bulge = aside * (sizes * sizes / spread) * (dot(before, ahead) > 0)[..., None]
    return start + share * ahead + share * (1 - share) * bulge


def distances_along(points: Floats) -> Floats:
    """Return the length of a line up to each of its points."""
    return np.concatenate(((0,), norm(points[1:] - points[:-1]).cumsum()))


def length_of(points: Floats) -> float:
    """Return the length of a line."""
    return float(norm(points[1:] - points[:-1]).sum())


def at(wanted: Floats, known: Floats, points: Floats) -> Floats:
    """Interpolate the rows of `points`, given at the parameters `known`, at those `wanted`."""
    return np.stack([np.interp(wanted, known, column) for column in points.T], axis=1)


def evenly(points: Floats, segments: int) -> Floats:
    """Return points at equal steps along a line."""
    along = distances_along(points)
    return at(np.arange(segments + 1) * (along[-1] / segments), along, points)


def fitted(points: Floats, segments: int, tolerance: float) -> Floats:
    """Resample a line at equal steps, but move a point into each corner that would be cut."""
    return through_corners(points, np.linspace(0, length_of(points), segments + 1), tolerance)


def through_corners(points: Floats, places: Floats, tolerance: float) -> Floats:
    """Return points at some distances along a line, moving the nearest into each cut corner."""
    along, places, numbers = distances_along(points), places.copy(), np.arange(len(places))
    cut = norm(at(along, places, at(places, along, points)) - points)
    corners = np.flatnonzero(cut > tolerance)
    corners = corners[np.argsort(cut[corners])]  # The deepest comes last, and wins.
    nearest = np.rint(np.interp(along[corners], places, numbers)).astype(int)
    places[nearest.clip(1, len(places) - 2)] = along[corners]
    return at(np.sort(places), along, points)


def between(points: Floats, start: Floats, end: Floats) -> Floats:
    """Shear a line so that it runs from a start to an end."""
    along = distances_along(points)
    shares = (along / max(along[-1], 1e-300))[:, None]
    return points + (1 - shares) * (start - points[0]) + shares * (end - points[-1])


def traced(points: Floats, segments: int) -> Floats:
    """Resample a line to so many segments, and keep all of its points if there are enough."""
    steps = norm(points[1:] - points[:-1])
    if len(steps) > segments:
        return fitted(points, segments, steps.sum() / segments / 100)
    counts = 1 + np.diff(np.rint(distances_along(points) / steps.sum() * (segments - len(steps))))
    places = np.concatenate(((0,), counts.cumsum()))
    return at(np.arange(segments + 1, dtype=float), places, points)


def resampled(points: Floats, segments: int) -> Floats:
    """Resample a line by point index: subdivide each segment about equally, or skip points."""
    if (count := len(points) - 1) == segments:
        return points
    cuts = np.linspace(0, segments, count + 1)
    return at(
        np.arange(segments + 1, dtype=float), np.rint(cuts) if count < segments else cuts, points
    )


def handles(lines: Floats, up: Floats) -> tuple[Floats, Floats]:
    """Return the left and right Bézier handles of a smooth curve through (lines, points, 3).

    Beside two level segments the tangent is level, or the curve would dip into a floor.
    """
    steps = np.pad(np.diff(lines, axis=1), ((0, 0), (2, 2), (0, 0)))
    sizes = norm(steps)[..., None]
    ways = steps / (sizes + 1e-300)
    behind, ahead, is_end = slice(1, -2), slice(2, -1), sizes[:, 1:-2] * sizes[:, 2:-1] == 0
    before, after = sizes[:, behind], sizes[:, ahead]
    tangents = ways[:, behind] * (after + is_end) + ways[:, ahead] * (before + is_end)
    tangents /= norm(tangents)[..., None] + 1e-300
    slopes, rise = abs(ways @ up), tangents @ up
    steepest = np.maximum(slopes[:, :-1], slopes[:, 1:])
    most = 2 * np.minimum(steepest[:, :-2], steepest[:, 2:]) + is_end[..., 0]
    tangents -= (rise - rise.clip(-most, most))[..., None] * up
    tangents /= 3 * norm(tangents)[..., None] + 1e-300
    left, right = (
        np.where(is_end, before + after, np.minimum(own, 2 * other))
        for own, other in ((before, after), (after, before))
    )
    return lines - left * tangents, lines + right * tangents


def upper_hull(points: Iterable[Sequence[float]]) -> Floats:
    """Return the upper convex hull of plane points that are in order, by Graham's scan."""
    hull: list[tuple[float, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (ax, ay), (bx, by) = hull[-2:]
            if (bx - ax) * (y - ay) < (by - ay) * (x - ax):
                break
            hull.pop()
        hull.append((x, y))
    return np.array(hull)


def unit(vectors: Floats) -> Floats:
    """Scale vectors along the last axis to length 1. Zero stays zero."""
    sizes = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(sizes, 1e-300)[..., None]


# An arbitrary unit vector that breaks ties. No axis or diagonal is perpendicular to it.
TIE_BREAKER = np.array((0.3714, 0.8285, 0.4191))


def left_of(chords: Floats, down: Floats) -> Floats:
    """Return a unit vector to the side of each chord, which is defined for a plumb one too."""
    return unit(np.cross(unit(chords), down) + 0.05 * TIE_BREAKER)


def douglas_peucker(lines: Floats, tolerance: float) -> Flags:
    """Mark the points of (lines, points, 3) to keep, by Douglas and Peucker's method.

    No other point is further than `tolerance` from the line through those.
    """
    is_kept = np.zeros(lines.shape[:2], bool)
    is_kept[:, (0, -1)] = True
    points, flags = lines.reshape(-1, 3).astype(float), is_kept.reshape(-1)
    while True:
        marks, before = np.flatnonzero(flags), np.cumsum(flags) - 1
        start, end = points[marks[before]], points[marks[(before + 1).clip(max=len(marks) - 1)]]
        chord, offset = end - start, points - start
        share = (offset * chord).sum(axis=1) / np.maximum((chord * chord).sum(axis=1), 1e-300)
        miss = np.linalg.norm(offset - share.clip(0, 1)[:, None] * chord, axis=1)
        is_worst = (miss > tolerance) & (miss == np.maximum.reduceat(miss, marks)[before])
        if not is_worst.any():
            return is_kept
        worst = np.flatnonzero(is_worst)  # On a level floor, many are equally far.
        flags[worst[np.unique(before[worst], return_index=True)[1]]] = True
