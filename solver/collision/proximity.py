"""Distance queries: how near a cable is to obstacles and other cables, and the planes beside it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..lines import TIE_BREAKER, closest, dot, norm, within_one
from .boxes import BoxTree, around
from .obstacles import Obstacles
from .patch import NO_TUBES, Patch, Tubes

# The cosine of the greatest slope of a face that counts as level.
LEVEL = 0.9999


def gaps_to_obstacles(
    starts: Floats, ends: Floats, reach: Floats, up: Floats, obstacles: Obstacles
) -> tuple[Floats, Indices]:
    """Return each segment's distance to level ground and to other surfaces, and their owners.

    Both arrays are (segments, 2). Where nothing is within `reach`, they hold that and -1.
    """
    gaps, owners = reach.repeat(2), np.full(2 * len(reach), -1)
    boxes = around(starts, ends, reach[:, None])
    faces = obstacles.faces_in(*boxes)
    patch, ways = Patch(faces, NO_TUBES), ends - starts
    by_face, near, by_edge, edges = patch.near(*boxes)
    crossed = faces.hits_among(starts, ways, by_face, near)
    offsets = starts[by_edge] - patch.starts[edges]
    apart = norm(closest(offsets, ways[by_edge], patch.ways[edges])[2])
    found = [
        (2 * crossed.segments + 1, 0 * crossed.shares, crossed.faces),
        (2 * by_edge + 1, apart, patch.edge_corners[edges] // 3),
    ]
    for tips in (starts, ends):
        offsets = tips[by_face] - faces.origins[near]
        is_over, heights = faces.are_over(offsets, near), dot(offsets, faces.normals[near])
        is_other = faces.normals[near] @ up * np.sign(heights) < LEVEL
        found.append(((2 * by_face + is_other)[is_over], abs(heights)[is_over], near[is_over]))
    places, distances, rows = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-distances, kind="stable")  # The nearest comes last, and wins.
    order = order[distances[order] < gaps[places[order]]]
    gaps[places[order]], owners[places[order]] = distances[order], faces.owners[rows[order]]
    return gaps.reshape(-1, 2), owners.reshape(-1, 2)


def gaps_to_tubes(starts: Floats, ends: Floats, reach: Floats, tubes: Tubes) -> Floats:
    """Return each segment's distance to the surface of another cable, or else its `reach`."""
    gaps = reach.copy()
    if len(tubes.radii):
        tree = BoxTree(*around(tubes.starts, tubes.ends, tubes.radii[:, None]))
        own, rows = tree.overlaps(*around(starts, ends, reach[:, None]))
        first, last, radii = tubes.take(rows)
        apart = closest(starts[own] - first, (ends - starts)[own], last - first)[2]
        np.minimum.at(gaps, own, norm(apart) - radii)
    return gaps


# The cosine of the least angle between two planes that count as different.
ALIKE = 0.95
# In search distances: the gap that is reported where no ground is in reach.
FAR = 4


class Planes(NamedTuple):
    """Three planes for each point: the ground straight below, and the two nearest walls.

    A missing wall repeats the other one, or else the ground.
    """

    normals: Floats
    """(3, points, 3), towards the point."""
    gaps: Floats
    """(3, points): the distance from each point to each plane."""


def planes_near(
    lines: Floats, up: Floats, drop: float, aside: float, floor: float, obstacles: Obstacles
) -> Planes:
    """Find the ground within `drop` below (lines, points, 3), and walls within `aside` of them."""
    points = lines.reshape(-1, 3)
    normals = np.tile(up, (3, len(points), 1))
    gaps = np.tile(np.minimum(points @ up - floor, FAR * drop), (3, 1))
    if not obstacles.members:
        return Planes(normals, gaps)
    ends = points - drop * up
    faces = obstacles.faces_in(*around(points, ends))
    rows, shares, hit = faces.hits(points, ends)
    best = _argmin_by_row(rows, shares, shares * drop < gaps[0, rows])
    rise = faces.normals[hit[best]] @ up
    normals[:, rows[best]] = faces.normals[hit[best]] * np.sign(rise)[:, None]
    gaps[:, rows[best]] = shares[best] * drop * abs(rise)
    # A step may begin anywhere between two points, so the higher ground counts for both.
    own = normals[0].copy(), gaps[0].copy()
    for side in (-1, 1):
        numbers = np.arange(len(points)).reshape(lines.shape[:2])
        others = (numbers + side).clip(numbers[:, :1], numbers[:, -1:]).reshape(-1)
        heights = own[1][others] + dot(points - points[others], own[0][others])
        # One that touches an edge keeps that, and has points enough there.
        is_step = (heights > drop / 20) & (heights < 0.8 * gaps[0]) & (own[1][others] < drop)
        normals[:, is_step], gaps[:, is_step] = own[0][others[is_step]], heights[is_step]

    rows, offsets = _offsets_from_surfaces(points, aside, obstacles)
    distances = norm(offsets)
    ways, is_left = offsets / (distances[:, None] + 1e-300), (distances > 0) & (distances < aside)
    for slot in (1, 2):
        is_left &= (dot(ways, normals[slot - 1, rows]) < ALIKE) | (
            distances < gaps[slot - 1, rows] / 2
        )
        best = _argmin_by_row(rows, distances, is_left)
        normals[slot:, rows[best]], gaps[slot:, rows[best]] = ways[best], distances[best]
    # Walls are put in order, so that neighbouring points list them alike.
    is_swapped = (normals[1] - normals[2]) @ TIE_BREAKER > 0
    for each in (normals, gaps):
        each[1:, is_swapped] = each[:0:-1, is_swapped]
    return Planes(normals, gaps)


def _offsets_from_surfaces(
    points: Floats, reach: float, obstacles: Obstacles
) -> tuple[Indices, Floats]:
    """Return the index of a point and the vector to it, for each face and edge that faces it."""
    boxes = points - reach, points + reach
    patch = Patch(faces := obstacles.faces_in(*boxes), NO_TUBES)
    by_face, near, by_edge, edges = patch.near(*boxes)
    offsets, normals = points[by_face] - faces.origins[near], faces.normals[near]
    is_over = faces.are_over(offsets, near)
    from_faces = dot(offsets, normals)[:, None] * normals
    offsets, ways = points[by_edge] - patch.starts[edges], patch.ways[edges]
    offsets -= within_one(dot(offsets, ways) / dot(ways, ways))[:, None] * ways
    # From above one of its faces an edge is no wall.
    is_outside = (dot(offsets, patch.wings[:, edges]) <= 1e-3 * norm(offsets)).all(axis=0)
    rows = np.append(by_face[is_over], by_edge[is_outside])
    return rows, np.vstack((from_faces[is_over], offsets[is_outside]))


def _argmin_by_row(rows: Indices, values: Floats, among: np.ndarray) -> Indices:
    """Return the index of the least value in each row, among the entries marked by `among`."""
    order = np.flatnonzero(among)[np.argsort(values[among], kind="stable")]
    return order[np.unique(rows[order], return_index=True)[1]]
