"""Finds a span's route: a taut line round the obstacles that its chord passes through."""

import math

import numpy as np

from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..lines import TIE_BREAKER, cross, length_of, norm, unit, upper_hull

# The limit on rounds in which a route is pushed out past more faces. A fine mesh takes many.
MAX_LIFTS = 3000
# The longest route, in chords. A longer one would not be what the user meant.
LONGEST = 25
# Likewise, how far a route may go horizontally from the chord's middle, in chords.
WIDEST = 1.25
# A route goes round an obstacle if going over would take it so many times as far from the chord.
CLIMB = 2.5
# When a line is repaired, the detour over may be so many times as long as another, and still win.
FAVOUR = 2
# The boxes along each axis with which a plane's triangles are found. One box would hold too many.
TILES = 8
_TURNS = (np.arange(12) + 0.5) * np.pi / 6
# The corners of a polygon whose sides touch the unit circle.
_ROUND = np.stack((np.cos(_TURNS), np.sin(_TURNS)), axis=1) / math.cos(np.pi / 12)


def route(
    start: Floats, end: Floats, up: Floats, margin: float, obstacles: Obstacles, is_lifted: bool
) -> Floats | None:
    """Return a short route over, under or round the obstacles, or None. It prefers over.

    With `is_lifted`, it goes over whatever it can lie on, unless round is much easier.
    """
    straight = np.array((start, end))
    if not len(obstacles.crossings(straight)[0].faces):
        return straight
    along = unit(end - start)
    side = unit(cross(along, up + 1e-6 * TIE_BREAKER))
    rise, most = cross(side, along), LONGEST * max(math.dist(start, end), 4 * margin)

    def past(way: Floats, most: float) -> Floats | None:
        found = _route_in_plane(start, end, np.array((along, way)), up, margin, obstacles, most)
        return None if found is None or len(obstacles.crossings(found)[0].faces) else found

    best = past(rise, most)
    if best is not None and is_lifted and not _overhangs(best, up, margin):
        beside = (
            found for way in (side, -side) if (found := past(way, length_of(best))) is not None
        )
        farthest = ((best - start) @ rise).max() / CLIMB + margin
        ways = [each for each in beside if abs((each - start) @ side).max() < farthest]
        return min(ways, key=length_of, default=best)
    most = most if best is None else length_of(best) / (1 if is_lifted else FAVOUR)
    for way in (side, -side, -rise):
        if (found := past(way, most)) is not None:
            best, most = found, length_of(found)
    return best


def detour_gain(line: Floats, before: Floats, after: Floats, obstacles: Obstacles) -> float:
    """Return how much more a route grows than its chord, as its (2, 3) ends move a little.

    From each end, the route is taken to run to where the cable's `line` is first hidden.
    """
    most = float(norm((after[1] - after[0]) - (before[1] - before[0])))
    gain, chords = 0.0, [math.dist(*before), math.dist(*after)]
    for end, points in enumerate((line[1:], line[-2::-1])) if most else ():
        if (before[end] != after[end]).any():
            shares = obstacles.ray_cast(np.broadcast_to(before[end], points.shape), points)
            if shares.min() == 1:
                return 0
            first = (shares < 1).argmax()
            edge = before[end] + shares[first] * (points[first] - before[end])
            gain += math.dist(after[end], edge) - math.dist(before[end], edge)
    return min(max(gain, -most), most) - (chords[1] - chords[0])


def _overhangs(line: Floats, up: Floats, margin: float) -> bool:
    """Return whether a line turns back beyond an end, as it would to get above a ceiling."""
    chord = line[-1] - line[0]
    level = chord - up * (chord @ up)
    places = (line - line[0]) @ unit(level)
    return bool(np.ptp(places) > places[-1] + 4 * margin)


def _route_in_plane(
    start: Floats,
    end: Floats,
    axes: Floats,
    up: Floats,
    margin: float,
    obstacles: Obstacles,
    most: float,
) -> Floats | None:
    """Return the convex route past the obstacles' section with one half plane, or None."""
    chord = math.dist(start, end)
    hull, size, pieces = np.array(((0, 0), (chord, 0))), 0.0, np.empty((0, 2, 2))
    is_passed = np.empty(0, bool)
    for _ in range(MAX_LIFTS):
        if (needed := max(abs(hull - (chord / 2, 0)).max(), margin)) > size:
            size = 2.5 * needed
            pieces = _section(start + chord / 2 * axes[0], axes, size, obstacles)
            pieces[..., 0] += chord / 2
            is_passed = np.zeros(len(pieces), bool)
        if not (is_crossed := _cross_line(pieces, hull)).any():
            found = start + hull @ axes
            found[-1] = end
            return found
        if is_passed[is_crossed].all():
            return None
        is_passed |= is_crossed
        tips = (pieces[is_crossed].reshape(-1, 1, 2) + margin * _ROUND).reshape(-1, 2)
        tips = tips[tips[:, 1] > 0]
        if len(hull) > 2:  # Most are inside it, and the scan is slow.
            points = hull @ (1, 1j)
            tips = tips[
                (((tips @ (1, 1j))[:, None] - points[:-1]) * np.diff(points).conj()).imag.max(1) > 0
            ]
        hull = _convex_line(np.vstack((hull[1:-1], tips)), chord)
        offsets = (hull - (chord / 2, 0)) @ axes
        aside = norm(offsets - np.outer(offsets @ up, up)).max()
        if aside > WIDEST * max(chord, 25 * margin) or length_of(offsets) > most:
            return None
    return None


def _section(middle: Floats, axes: Floats, size: float, obstacles: Obstacles) -> Floats:
    """Cut the obstacles with the upper half of a plane. Return the segments as (pieces, 2, 2)."""
    steps = (np.arange(TILES) + 0.5) / TILES
    tiles = np.stack(np.meshgrid(2 * steps - 1, steps), axis=2).reshape(-1, 2) * size @ axes
    half = size / TILES * (abs(axes[0]) + abs(axes[1]) / 2)
    corners = obstacles.faces_in(middle + tiles - half, middle + tiles + half).corners - middle
    heights = corners @ cross(axes[0], axes[1])
    following = (1, 2, 0)
    rows, sides = ((heights > 0) != (heights[:, following] > 0)).nonzero()
    others = np.take(following, sides)
    share = heights[rows, sides] / (heights[rows, sides] - heights[rows, others])
    tips = corners[rows, sides] + share[:, None] * (corners[rows, others] - corners[rows, sides])
    pieces = (tips @ axes.T).reshape(-1, 2, 2)
    return pieces[pieces[..., 1].max(axis=1) > 0]


def _cross_line(pieces: Floats, line: Floats) -> np.ndarray:
    """Mark the plane segments that cross a polyline."""
    first, second = (pieces @ (1, 1j)).T[:, :, None]
    points = line @ (1, 1j)
    legs, ways = np.diff(points).conj(), (second - first).conj()
    is_astride = ((first - points[:-1]) * legs).imag * ((second - points[:-1]) * legs).imag <= 0
    sides = ((points - first) * ways).imag
    return (is_astride & (sides[:, :-1] * sides[:, 1:] < 0)).any(axis=1)


def _convex_line(points: Floats, chord: float) -> Floats:
    """Return the convex hull from the origin to (chord, 0), over points above that line."""
    ordered = points[np.argsort(-np.arctan2(points[:, 1], points[:, 0]))]
    return upper_hull(((0.0, 0.0), *ordered.tolist(), (chord, 0.0)))
