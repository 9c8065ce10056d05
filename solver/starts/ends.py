"""Moves a cable's ends out of the surfaces that its anchors are on, or just inside.

An exit is the nearest point to an anchor at which the cable is clear of those surfaces. A lead is
the piece from the anchor to its exit, which is drawn but not solved.
"""

from itertools import product

import numpy as np

from ..arrays import Floats
from ..collision.boxes import around, around_line, bottoms_and_tops
from ..collision.obstacles import Obstacles
from ..collision.patch import NO_TUBES, Patch, Tubes
from ..lines import TIE_BREAKER, closest, dot, norm, unit

# How far inside a surface an anchor may be, in radii, since a click is seldom exact.
DEEPEST_RADII = 3
# The same in chords, if that is more.
DEEPEST_CHORDS = 0.01
_WAYS = unit(np.array([way for way in product((0.0, 1, -1), repeat=3) if any(way)]))


def depth_allowed(radius: float, chord: float) -> float:
    """Return how far inside a surface an anchor may be."""
    return max(DEEPEST_RADII * radius, DEEPEST_CHORDS * chord)


def exits(
    anchor: Floats, outward: Floats, radius: float, depth: float, up: Floats, obstacles: Obstacles
) -> list[Floats]:
    """List an anchor's exit on each side of its surface, the likelier first.

    `outward` is a hint at the right side, or zero. An anchor that is clear is its own exit.
    """
    faces = obstacles.faces_in(*around(anchor[None], anchor[None], 2 * (depth + radius)))
    is_near = ((faces.lows <= anchor + depth) & (faces.highs >= anchor - depth)).all(axis=1)
    rows = np.flatnonzero(is_near)
    heights = dot(anchor - faces.origins[rows], faces.normals[rows])
    if not (abs(heights) < depth).any():
        return [anchor]
    patch = Patch(faces, NO_TUBES)
    (distance,), _ = _clearances(patch, anchor[None], depth)
    is_over = faces.are_over(anchor - faces.origins[rows], rows)
    nearest = (abs(heights) + ~is_over * radius / 2).argmin()
    if distance >= depth or (distance >= 0.999 * radius and not is_over[nearest]):
        return [anchor]
    normal, height = faces.normals[rows[nearest]], heights[nearest]
    foot, owner = anchor - height * normal, int(faces.owners[rows[nearest]])
    side = np.sign(outward @ normal) if abs(outward @ normal) > 0.1 else 0
    side = side or _open_side(foot, normal, owner, up, obstacles)
    side = side or (np.sign(height) if abs(height) > 0.5 * radius else 1)

    found = []
    for way in (side * normal, -side * normal):
        steps = np.vstack((way, _WAYS, 1.5 * _WAYS, 1.8 * _WAYS, 3 * _WAYS)) * 1.001 * radius
        points = np.vstack((anchor, foot + steps))
        points = points[(points - foot) @ way > 0]
        distances, are_behind = _clearances(patch, points, 2 * radius)
        is_wrong = are_behind != (way @ normal < 0)
        costs = norm(points - anchor) + is_wrong * 10 * depth
        costs[distances < 0.999 * radius] = np.inf
        if np.isfinite(costs.min()):
            found.append(points[costs.argmin()])
    return found or [anchor]


def indoors(anchors: Floats, depth: float, up: Floats, obstacles: Obstacles) -> Floats:
    """Return unit vectors from two anchors into a room between them, or zeros if there is none."""
    # They may be on its floor, unless that is the underside of something.
    for lift in (0, 3 * depth):
        probe = anchors.mean(axis=0) + lift * up
        for number in enclosing(probe, obstacles, rooms_only=True):
            room = obstacles.members[number]
            own = Patch(
                Obstacles([room]).faces_in(*around(probe[None], probe[None], depth)), NO_TUBES
            )
            is_within = ((anchors > room.low - depth) & (anchors < room.high + depth)).all()
            is_within = is_within and (not lift or _is_lowest(number, up, obstacles))
            if is_within and _clearances(own, probe[None], depth)[0].item() >= depth:
                return unit((room.middle + probe) / 2 - anchors)
    return np.zeros((2, 3))


def on_surface(
    origin: Floats, other: Floats, ways: Floats, radius: float, own: Obstacles, others: Obstacles
) -> tuple[Floats, Floats] | None:
    """Return the point and direction at which a cable leaves the solid that an anchor is in.

    Of the directions in `ways`, it takes one that is not blocked and is nearest to the other
    anchor. The result is None if the anchor is not inside `own`, or if both anchors are.
    """
    way = (own.lows.min(axis=0) + own.highs.max(axis=0)) / 2 - origin
    inner = origin + unit(way) * min(norm(way), radius)  # A prop's origin is often in its base.
    if not enclosing(inner, own) or enclosing(other, own):
        return None
    ways = unit(ways)
    outside = inner + 1.01 * norm(own.highs.max(axis=0) - own.lows.min(axis=0)) * ways
    points = outside + own.ray_cast(outside, inner + 0 * ways)[:, None] * (inner - outside)
    starts = points - 1e-3 * radius * ways
    is_blocked = others.ray_cast(starts, points + 2 * radius * ways) < 1
    costs = norm(points - origin) / 2 + norm(other - points)
    best = np.lexsort((costs, is_blocked))[0]
    return points[best], ways[best]


def leads(anchors: Floats, exits: Floats, radius: Floats | float) -> Floats:
    """Return the length from each anchor to its exit, or 0 where that is too short to show."""
    distances = norm(exits - anchors)
    return distances * (distances > radius / 2)


def beside(origin: Floats, point: Floats, obstacles: Obstacles) -> Floats:
    """Reflect a point in any faces between it and an origin, so that it is on the origin's side."""
    for _ in range(4):
        hits, faces = obstacles.crossings(np.array((origin, point)))
        if not len(hits.faces):
            return point
        face = hits.faces[hits.shares.argmin()]
        point = point - 2 * faces.normals[face] * (
            (point - faces.origins[face]) @ faces.normals[face]
        )
    return origin


def off_surfaces(line: Floats, radius: float, up: Floats, obstacles: Obstacles) -> Floats:
    """Move the points of a line that lie in a surface, or just inside, out to its open side."""
    depth, line = DEEPEST_RADII * radius, line.copy()
    faces = obstacles.faces_in(*around_line(line, depth + 2 * radius, 64))
    sides: dict[int, int] = {}
    for _ in range(3):  # Once for each face of a corner.
        points, rows = faces.tree.overlaps(line - depth, line + depth)
        offsets = line[points] - faces.origins[rows]
        heights = dot(offsets, faces.normals[rows])
        found = np.flatnonzero(faces.are_over(offsets, rows) & (abs(heights) < depth))
        found = found[np.argsort(abs(heights[found]), kind="stable")]
        for each in found[np.unique(points[found], return_index=True)[1]].tolist():
            point, face, height = line[points[each]], rows.item(each), heights.item(each)
            if height >= 0.5 * radius:
                continue
            normal = faces.normals[face]
            if face not in sides:
                foot, owner = point - height * normal, faces.owners.item(face)
                sides[face] = _open_side(foot, normal, owner, up, obstacles)
            if sides[face] == 1 or height > -0.5 * radius:
                point += ((sides[face] or 1) * radius - height) * normal
    return line


def free_distances(
    lines: Floats, radii: Floats, most: float, obstacles: Obstacles, tubes: Tubes
) -> Floats:
    """Return how far each point of (strands, points, 3) can move before it touches anything.

    It is infinite if nothing is within `most`. Only half the distance to another cable counts,
    since that may move too.
    """
    points, found = lines.reshape(-1, 3), []
    for faces, others in ((obstacles, NO_TUBES), (Obstacles(()), tubes)):
        patch = Patch(faces.faces_in(points - most, points + most), others)
        distances = _clearances(patch, points, most)[0].reshape(lines.shape[:2])
        gaps = distances - radii[:, None] - others.radii.max(initial=0)
        found.append(np.where(distances < most, gaps, np.inf))
    # An edge may be nearer to a segment than to its ends.
    steps = np.pad(norm(np.diff(lines, axis=1)), ((0, 0), (1, 1)))
    return np.minimum(found[0], found[1] / 2) - np.maximum(steps[:, 1:], steps[:, :-1]) / 2


def enclosing(point: Floats, obstacles: Obstacles, rooms_only: bool = False) -> list[int]:
    """List the obstacles that a point is inside, the smallest first."""
    sizes = norm(obstacles.highs - obstacles.lows)
    holds = ((obstacles.lows < point) & (obstacles.highs > point)).all(axis=1)
    return [
        number
        for number in np.flatnonzero(holds)[np.argsort(sizes[holds])].tolist()
        if obstacles.members[number].is_roomy or not rooms_only
        if all(
            len(_ray_hits(point, way, number, obstacles)) % 2 for way in (TIE_BREAKER, -TIE_BREAKER)
        )
    ]


def _open_side(foot: Floats, normal: Floats, owner: int, up: Floats, obstacles: Obstacles) -> int:
    """Return the side of a face that is open air: 1 for its normal's, or -1 for the other.

    It is 0 for a sheet that is open on both sides.
    """
    way = unit(normal + 0.01 * TIE_BREAKER)
    front, back = (_ray_hits(foot, each, owner, obstacles) for each in (way, -way))
    lows, highs = obstacles.lows, obstacles.highs
    size = highs[owner] - lows[owner]
    if len(front) % 2 == len(back) % 2:
        is_ground = abs(normal @ up) > 0.5 and _is_lowest(owner, up, obstacles)
        return int(np.sign(normal @ up)) if is_ground else 0
    if len(front) % 2:  # Its faces look inwards.
        return 1
    slack = 0.05 * size
    holds = ((lows > lows[owner] - slack) & (highs < highs[owner] + slack)).all(axis=1)
    is_room = holds.sum() > 1 and back.min() > 0.5 * size.min()
    return -1 if is_room else 1


def _is_lowest(owner: int, up: Floats, obstacles: Obstacles) -> bool:
    """Return whether no other obstacle has its middle below the bottom of this one."""
    bottoms, tops = bottoms_and_tops(obstacles.lows, obstacles.highs, up)
    size = (obstacles.highs[owner] - obstacles.lows[owner]).max()
    return not (tops + bottoms < 2 * bottoms[owner] - 1e-3 * size).any()


def _ray_hits(point: Floats, way: Floats, owner: int, obstacles: Obstacles) -> Floats:
    """Return the distances at which a ray enters or leaves one obstacle."""
    size = float(np.linalg.norm(obstacles.highs[owner] - obstacles.lows[owner]))
    hits, faces = obstacles.crossings(point + np.outer((1e-6, 1.01), size * unit(way)))
    return np.unique(hits.shares[faces.owners[hits.faces] == owner].round(7)) * 1.01 * size


def _clearances(patch: Patch, points: Floats, most: float) -> tuple[Floats, np.ndarray]:
    """Return each point's distance from the surfaces, and whether it is behind the nearest."""
    by_face, faces, by_edge, edges = patch.near(points - most, points + most)
    offsets = points[by_face] - patch.faces.origins[faces]
    is_over = patch.faces.are_over(offsets, faces)
    by_face, heights = by_face[is_over], dot(offsets, patch.faces.normals[faces])[is_over]
    apart = closest(points[by_edge] - patch.starts[edges], 0 * points[by_edge], patch.ways[edges])[
        2
    ]
    distances, are_behind = np.full(len(points), most), np.zeros(len(points), bool)
    np.minimum.at(distances, by_face, abs(heights))
    np.minimum.at(distances, by_edge, norm(apart))
    are_behind[by_face[(heights < 0) & (-heights < 1.05 * distances[by_face])]] = True
    return distances, are_behind
