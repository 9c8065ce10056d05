"""Distance queries: how near a cable is to obstacles and other cables, and the planes beside it."""

import numpy as np

from ..arrays import Floats, Indices
from ..lines import closest, dot, norm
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
