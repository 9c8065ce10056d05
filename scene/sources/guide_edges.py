"""A guide's points and edges, as they are and with an importer's faults taken out."""

from typing import Any

import numpy as np
from bpy.types import Curve, Object

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..data import hash_random, mesh_arrays
from ..data.context import EvalContext, transform

GUIDE_TYPES = ("MESH", "CURVE", "CURVES")
WELD_METRES = 1e-4


def read(guide: Object, context: EvalContext) -> tuple[Floats, Indices]:
    """Return (points, 3) in world space, and (edges, 2)."""
    if guide.type == "MESH":
        with context.deformed(guide) as mesh:
            points = mesh_arrays.positions(mesh) if mesh.edges else np.empty((0, 3))
            edges = mesh_arrays.edges(mesh)
    elif guide.type == "CURVE" and isinstance(data := guide.data, Curve):
        points, edges = _read_splines(data if data.is_editmode else context.evaluated(data))
    elif guide.type == "CURVES":
        context.require_evaluation()
        points, edges = _read_hair(context.evaluated(guide).data)
    else:
        raise CatenaryError(f'The guide "{guide.name}" must be a mesh or a curve')
    points = transform(context.matrix(guide), points.astype(np.float64))
    check_finite(guide, points)
    return points, edges.astype(np.intp)


def check_finite(guide: Object, *points: Floats) -> None:
    """Raise if a guide's points cannot be worked with."""
    if not all(np.abs(each).max(initial=0) < 1e12 for each in points):
        raise CatenaryError(f'A point of "{guide.name}" is not a number, or is impossibly far away')


def clean(points: Floats, edges: Indices, context: EvalContext) -> Indices:
    """Return the edges with close points welded, and without repeated or empty ones."""
    return distinct(weld(points, context)[edges])


def distinct(edges: Indices) -> Indices:
    """Drop edges of no length, and repeated ones. The order stays."""
    edges = edges[edges[:, 0] != edges[:, 1]]
    unordered = np.minimum(*edges.T) * (edges.max(initial=0) + 1) + np.maximum(*edges.T)
    return edges[np.sort(np.unique(unordered, return_index=True)[1])]


def weld(points: Floats, context: EvalContext) -> Indices:
    """Return, for each point, the first one within welding distance."""
    return first_within(points, WELD_METRES / context.metres_per_unit)


def first_within(points: Floats, distance: float) -> Indices:
    """Return, for each point, the first one at its place."""
    # Points that are close are close along any line too, which rules out nearly all of the rest.
    along = points @ np.array((0.6457, 0.5612, 0.5178))
    by_line = np.argsort(along)
    close = np.diff(along[by_line]) <= 2 * distance
    suspects = np.unique(np.concatenate((by_line[:-1][close], by_line[1:][close])))
    first = np.arange(len(points))
    # Two points within a quarter of a cell share a cell in at least one of four shifted grids.
    for shift in range(4 if len(suspects) else 0):
        cells = np.floor((points[first[suspects]] / distance + shift) / 4).astype(np.int64)
        _, cell = np.unique(hash_random.mix(*cells.T), return_inverse=True)
        lowest = np.full(len(suspects), len(points))
        np.minimum.at(lowest, cell, first[suspects])
        first[suspects] = lowest[cell]
    return first


def _array(items: Any, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    values = np.empty((len(items), width), kind)
    items.foreach_get(name, values.reshape(-1))
    return values


def _read_splines(curve: Curve) -> tuple[np.ndarray, np.ndarray]:
    parts = [
        _array(s.bezier_points, "co", 3) if s.type == "BEZIER" else _array(s.points, "co", 4)[:, :3]
        for s in curve.splines
    ]
    offsets = np.cumsum([0, *map(len, parts)])
    cyclic = np.array([spline.use_cyclic_u for spline in curve.splines], bool)
    return np.concatenate([np.empty((0, 3)), *parts]), _segments(offsets, cyclic)


def _read_hair(curves: Any) -> tuple[np.ndarray, np.ndarray]:
    if not curves.curves:
        return np.empty((0, 3)), np.empty((0, 2))
    offsets = _array(curves.curve_offset_data, "value", 1, np.intc)[:, 0]
    cyclic = np.zeros(len(offsets) - 1, bool)
    if "cyclic" in curves.attributes:
        curves.attributes["cyclic"].data.foreach_get("value", cyclic)
    return _array(curves.position_data, "vector", 3), _segments(offsets, cyclic)


def _segments(offsets: np.ndarray, cyclic: np.ndarray) -> Indices:
    """Each point to the next. An open line's last point goes to itself, which `clean` drops."""
    following, last = np.arange(1, offsets[-1] + 1), offsets[1:] - 1
    following[last] = np.where(cyclic, offsets[:-1], last)
    return np.stack([np.arange(offsets[-1]), following], axis=1)
