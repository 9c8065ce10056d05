"""The clearance of a line: its height above a terrain mesh.

Between the terrain's edges the ground is flat. So on a fine enough polyline the least height is
either at one of the points, or where the line passes over an edge.
"""

import math
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree

from ....solver import CatenaryError
from ....solver.arrays import Floats, Indices
from ....solver.solution import Solution
from ...data import mesh_arrays
from ...data.caches import Cache
from ...data.context import EvalContext, transform
from ...sources import terrain
from ...sources.source import usable

# Each point costs one ray cast from Python.
MAX_POINTS = 500_000
# How far the polyline that is measured may lie from the true line.
TOLERANCE_METRES = 1e-3
# The range of segments in each span of that polyline.
MIN_SEGMENTS = 16
MAX_SEGMENTS = 256


class _Ground(NamedTuple):
    """A terrain's triangles and their BVH tree.

    Coordinates are relative to the terrain's middle, since the tree is float32.
    """

    corners: Floats
    """(triangles, 3, 3)."""
    middle: Floats
    tree: BVHTree


_grounds = Cache[str, _Ground](max_bytes=400e6)


def digest(cable: Object, ground: Object | None, context: EvalContext) -> str:
    """Return a checksum of the terrain's shape, or "" if there is none. Raise if it is no mesh."""
    if ground is None or context.is_deleted(ground):
        return ""
    usable(cable, ground, "terrain", context, is_shape=True)
    if ground.type != "MESH":
        raise CatenaryError(
            f'The terrain "{ground.name}" must be a mesh. Pick one under Clearance To'
        )
    context.require_evaluation()
    with context.deformed(ground) as mesh:
        shape = mesh_arrays.positions(mesh), mesh_arrays.corner_vertices(mesh)
        return mesh_arrays.checksum(*shape, np.array(context.matrix(ground)))


def above(ground: Object, points: Floats, context: EvalContext) -> Floats:
    """Return each world point's height above the terrain: infinite beside it, negative under it."""
    if points.size // 3 > MAX_POINTS:
        raise CatenaryError(
            f"Clearance is measured for {MAX_POINTS:,} points at most, and this cable has "
            f"{points.size // 3:,}. Lower its Segments, or clear Clearance To"
        )
    feet = points.reshape(-1, 3).copy()
    feet[:, 2] = -np.inf
    terrain.stand_on(ground, feet, context)
    return points[..., 2] - feet[:, 2].reshape(points.shape[:-1])


def least(ground: Object, key: str, spans: Solution, context: EvalContext) -> tuple[Floats, Floats]:
    """Return each span's least height above the terrain, and the point where that is.

    `key` is the terrain's `digest`.
    """
    wanted = math.sqrt(spans.sag.max() * context.metres_per_unit / TOLERANCE_METRES)
    even = 2 * math.ceil(wanted / 2)  # A level span is lowest in its middle.
    pieces = min(max(even, MIN_SEGMENTS), MAX_SEGMENTS, MAX_POINTS // len(spans) - 1)
    lines = spans.polyline(max(pieces, 1))
    rows = np.arange(len(lines)).repeat(lines.shape[1])
    found = above(ground, lines, context).reshape(-1), lines.reshape(-1, 3)
    crossings = _over_edges(_ground(ground, key, context), lines)
    rows = np.append(rows, crossings[0])
    gaps, points = map(np.concatenate, zip(found, crossings[1:], strict=True))
    order = np.lexsort((gaps, rows))
    lowest = order[np.searchsorted(rows[order], np.arange(len(lines)))]
    return gaps[lowest], points[lowest]


def _ground(ground: Object, key: str, context: EvalContext) -> _Ground:
    """Return the terrain's triangles and tree, cached by its digest."""
    if not (found := _grounds.get(key)):
        with context.deformed(ground) as mesh:
            points = transform(context.matrix(ground), mesh_arrays.positions(mesh))
            triangles = np.empty((len(mesh.loop_triangles), 3), np.intc)
            mesh.loop_triangles.foreach_get("vertices", triangles.reshape(-1))
        middle = points.sum(axis=0) / max(len(points), 1)
        tree = BVHTree.FromPolygons(
            (points - middle).tolist(), triangles.tolist(), all_triangles=True
        )
        _grounds.put(
            key, found := _Ground((points - middle)[triangles], middle, tree), 200 * len(triangles)
        )
    return found


def _over_edges(ground: _Ground, lines: Floats) -> tuple[Indices, Floats, Floats]:
    """Return the span, the height and the point wherever a line crosses an edge of the ground."""
    starts, ends = ((part - ground.middle).reshape(-1, 3) for part in (lines[:, :-1], lines[:, 1:]))
    piece, triangle = _beneath(ground, starts, ends)
    first = ground.corners[triangle]
    edge, start, way = (
        np.roll(first, 1, axis=1) - first,
        starts[piece, None],
        (ends - starts)[piece, None],
    )
    with np.errstate(divide="ignore", invalid="ignore"):  # An edge may run along the line.
        along, across = (_cross(first - start, each) / _cross(way, edge) for each in (edge, way))
    hit, side = np.nonzero(
        (np.abs(along - 0.5) <= 0.5 + 1e-9) & (np.abs(across - 0.5) <= 0.5 + 1e-9)
    )
    points = start[hit, 0] + along[hit, side, None] * way[hit, 0]
    heights = first[hit, side, 2] + across[hit, side] * edge[hit, side, 2]
    return piece[hit] // (lines.shape[1] - 1), points[:, 2] - heights, points + ground.middle


def _beneath(ground: _Ground, starts: Floats, ends: Floats) -> Indices:
    """Return (2, pairs): the indices of segments and of the triangles above or below them."""
    reach = np.abs(ground.corners[..., 2]).max(initial=0) * 1.01 + 1
    corners = np.stack((starts, ends, ends, starts), axis=1)
    corners[..., 2] = -reach, -reach, reach, reach
    # Each segment is extruded to an upright curtain. One that ran exactly along an edge could
    # miss the triangles on both sides, so all are shifted a little.
    corners[..., :2] += 1e-6 * np.abs(corners[..., :2]).max() * np.array((0.7, 0.3))
    quads = np.arange(4 * len(starts)).reshape(-1, 4).tolist()
    curtains = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), quads)
    return np.array(curtains.overlap(ground.tree), np.intp).reshape(-1, 2).T


def _cross(a: Floats, b: Floats) -> Floats:
    """Return the Z component of the cross product."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
