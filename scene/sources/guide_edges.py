"""Reads a guide of any type as points and edges, and welds and removes duplicates."""

from collections.abc import Collection

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ...styles import versions
from ..data import hash_random
from ..data.context import EvalContext, transform
from . import guide_curves
from .guide_lines import GuideLines, of_mesh

GUIDE_TYPES = ("MESH", "CURVE", "CURVES")
WELD_METRES = 1e-4  # Closer points count as one. Importers often repeat the point at a junction.


def read(
    guide: Object, context: EvalContext, names: Collection[str] = (), with_arcs: bool = False
) -> GuideLines:
    """Return a guide's lines in world space, with the attributes that have these names."""
    if guide.type == "MESH":
        found = _of_mesh_object(guide, context, names)
    elif guide.type == "CURVE":
        found = guide_curves.of_curve_object(guide, context, names, with_arcs)
    elif guide.type == "CURVES":
        context.require_evaluation()
        found = guide_curves.of_curves(context.evaluated(guide).data, names, with_arcs)
    else:
        raise CatenaryError(f'The guide "{guide.name}" must be a mesh or a curve. Pick another')
    if len(found.edges) and (missing := [name for name in names if name not in found.values]):
        raise CatenaryError(
            f'The guide "{guide.name}" has no attribute "{missing[0]}" of numbers on its points, '
            "edges or curves. Add it, or clear the name"
        )
    matrix = context.matrix(guide)
    points = transform(matrix, found.points.astype(np.float64))
    arcs = [transform(matrix, arc.astype(np.float64)) for arc in found.arcs]
    check_finite(guide, points, *arcs)
    edges = found.edges.astype(np.intp)
    return found._replace(points=points, edges=edges, arcs=arcs, own_points=found.points)


def _of_mesh_object(guide: Object, context: EvalContext, names: Collection[str]) -> GuideLines:
    """Read a mesh object's edges, or else the curves that its nodes make."""
    with context.deformed(guide) as mesh:
        found = of_mesh(mesh, names)
    if not len(found.edges) and any(modifier.type == "NODES" for modifier in guide.modifiers):
        if (made := versions.geometry_of(context.evaluated(guide))) is None:
            raise CatenaryError(
                f'The guide "{guide.name}" has no edges. If its nodes make curves, end them with '
                "Curve to Mesh, or use Blender 4.5 or later"
            )
        if made.curves is not None:
            return guide_curves.as_drawn(made.curves, names)
    return found


def check_finite(guide: Object, *points: Floats) -> None:
    """Raise if any of a guide's points is not a number, or too far away to compute with."""
    if not all(np.abs(each).max(initial=0) < 1e12 for each in points):
        raise CatenaryError(
            f'A point of "{guide.name}" is not a number, or is impossibly far away. Move or '
            "delete it"
        )


def clean(points: Floats, edges: Indices, context: EvalContext) -> tuple[Indices, Indices]:
    """Weld close points, and drop repeated and empty edges. Return the rest, and their indices."""
    edges = weld(points, context)[edges]
    return edges[rows := distinct_rows(edges)], rows


def rows_of(edges: Indices, lines: GuideLines, context: EvalContext) -> Indices:
    """Return the index in the guide of each of some welded edges, or -1."""
    welded, rows = clean(lines.points, lines.edges, context)
    numbers = dict(zip(map(frozenset, welded.tolist()), rows.tolist(), strict=True))
    return np.array([numbers.get(frozenset(edge), -1) for edge in edges.tolist()], np.intp)


def distinct_rows(edges: Indices) -> Indices:
    """Return the indices of the edges that join two points, and repeat no earlier edge."""
    rows = np.flatnonzero(edges[:, 0] != edges[:, 1])
    first, second = edges[rows].T
    unordered = np.minimum(first, second) * (edges.max(initial=0) + 1) + np.maximum(first, second)
    return rows[np.sort(np.unique(unordered, return_index=True)[1])]


def weld(points: Floats, context: EvalContext) -> Indices:
    """Return for each point the index of the first one within `WELD_METRES` of it."""
    return first_within(points, WELD_METRES / context.metres_per_unit)


def first_within(points: Floats, distance: float) -> Indices:
    """Return for each point the index of the first one within about `distance` of it."""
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
