"""Reads a curve as a guide: its control points as they are deformed, and the line between them."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Curve, Mesh, Object, Spline

from ...solver.arrays import Floats, Indices
from ..data import mesh_arrays
from ..data.context import EvalContext
from .guide_lines import GuideLines, Values, array_of, attributes, carried_by, of_mesh, on_points

STEPS = 32  # Samples along a Bézier segment, for Along Curve.
CATMULL_ROM, POLY, BEZIER, NURBS = range(4)  # As the attribute "curve_type" has them.
# Modifiers that move a curve's points, and make no new ones.
_DEFORMERS = {
    "ARMATURE",
    "CAST",
    "CURVE",
    "HOOK",
    "LATTICE",
    "SHRINKWRAP",
    "SIMPLE_DEFORM",
    "WARP",
    "WAVE",
}


class SplineLine(NamedTuple):
    """One spline as a polyline. A closed one ends with its first point again."""

    line: Floats
    controls: Indices
    """The indices of its control points in `line`, which include the first and the last."""
    is_closed: bool


def of_curve_object(
    guide: Object, context: EvalContext, names: Collection[str], with_arcs: bool
) -> GuideLines:
    """Read a Curve object as a guide, with its shape keys and its modifiers.

    The guide's points are the control points. Where a modifier makes points of its own, they are
    all the points that the curve is drawn by.
    """
    data: Any = guide.data
    if not (guide.modifiers or data.shape_keys or with_arcs):
        return _joined(
            list(map(_line_of, (data if data.is_editmode else context.evaluated(data)).splines))
        )
    context.require_evaluation()
    shown = context.evaluated(guide)
    try:
        mesh = shown.to_mesh()
        drawn = of_mesh(mesh, names) if mesh and not mesh.polygons else None
    finally:
        shown.to_mesh_clear()
    if drawn and any(each.type == "NODES" and each.node_group for each in shown.modifiers):
        return drawn
    try:
        curve: Curve = shown.to_curve(context.depsgraph, apply_modifiers=True)
        is_render = context.depsgraph is not None and context.depsgraph.mode == "RENDER"
        own = [_line_of(spline, with_arcs) for spline in curve.splines]
        controls = [
            _drawn_controls(each, is_render * curve.render_resolution_u) for each in curve.splines
        ]
        is_nurbs = [spline.type == "NURBS" for spline in curve.splines]
    finally:
        shown.to_curve_clear()

    later = [each for each in guide.modifiers if not each.use_apply_on_spline]
    if drawn is None:
        is_moved = any(each.type in _DEFORMERS for each in later) or (with_arcs and any(is_nurbs))
        notice = (
            f'The guide "{guide.name}" has a bevel or a fill, so only its control points count. '
            "Remove that, or tick Apply on Spline on its modifiers"
        )
        return _joined(own, with_arcs)._replace(notice=notice * is_moved)
    if not (later or (with_arcs and any(is_nurbs))):
        return _joined(own, with_arcs)
    lines = _runs_of(drawn)
    if len(lines) != len(own):
        return drawn  # A modifier has made other points.
    splines = [
        SplineLine(
            line,
            _nurbs_controls(len(line), spline.is_closed, with_arcs) if nurbs else at,
            spline.is_closed,
        )
        for line, at, spline, nurbs in zip(lines, controls, own, is_nurbs, strict=True)
    ]
    is_alike = all(spline.controls[-1] == len(spline.line) - 1 for spline in splines)
    return _joined(splines, with_arcs) if is_alike else drawn


def of_curves(curves: Any, names: Collection[str], with_arcs: bool) -> GuideLines:
    """Read a Curves object's data as a guide, by its control points."""
    splines, of_point = _splines_of(curves, STEPS if with_arcs else 1)
    return _with_values(
        _joined(splines, with_arcs), curves, names, of_point, np.arange(len(of_point))
    )


def as_drawn(curves: Any, names: Collection[str]) -> GuideLines:
    """Read curves that nodes have made as a guide, by every point that they are drawn by."""
    splines, of_point = _splines_of(curves, None)
    counts = np.concatenate(
        [
            [0],
            *(
                np.diff(c.controls, append=c.controls[-1] + 1)[: len(c.controls) - c.is_closed]
                for c in splines
            ),
        ]
    )
    every = [spline._replace(controls=np.arange(len(spline.line))) for spline in splines]
    sources = np.repeat(np.arange(len(of_point)), counts[1:].astype(np.intp))
    return _with_values(_joined(every), curves, names, of_point, sources)


def bezier(left: Floats, points: Floats, right: Floats, steps: int) -> Floats:
    """Sample a Bézier spline at `steps` points for each segment, and at its last point."""
    t, (left, points, right) = (
        (np.arange(steps) / steps)[:, None],
        np.array((left, points, right))[:, :, None],
    )
    pieces = (1 - t) ** 2 * ((1 - t) * points[:-1] + 3 * t * right[:-1])
    pieces += t**2 * (t * points[1:] + 3 * (1 - t) * left[1:])
    return np.vstack((pieces.reshape(-1, 3), points[-1]))


def spline_line(spline: Spline, steps: int) -> Floats:
    """Return a Bézier spline sampled at `steps` a segment, or another spline's control points."""
    if spline.type != "BEZIER":
        return _closed(array_of(spline.points, "co", 4)[:, :3], spline.use_cyclic_u)
    left, points, right = (
        _closed(array_of(spline.bezier_points, name, 3), spline.use_cyclic_u)
        for name in ("handle_left", "co", "handle_right")
    )
    return bezier(left, points, right, steps)


def runs_of_mesh(mesh: Mesh) -> list[Floats]:
    """Split a mesh that was converted from a curve into its polylines."""
    return _runs_of(GuideLines(mesh_arrays.positions(mesh), mesh_arrays.edges(mesh)))


def _runs_of(drawn: GuideLines) -> list[Floats]:
    """Split edges into polylines, wherever one does not start at the end of the last."""
    edges = drawn.edges
    runs = np.split(edges, np.flatnonzero(edges[1:, 0] != edges[:-1, 1]) + 1)
    return [drawn.points[np.append(run[:, 0], run[-1, 1])] for run in runs if len(run)]


def _closed(points: np.ndarray, is_closed: bool) -> Floats:
    """Return points in float64, with the first repeated at the end if they form a loop."""
    return np.concatenate((points, points[: int(is_closed)])).astype(np.float64)


def _line_of(spline: Spline, is_fine: bool = False) -> SplineLine:
    """Return a spline's line from its own points, without later modifiers."""
    steps = STEPS if is_fine and spline.type == "BEZIER" else 1
    line = spline_line(spline, steps)
    return SplineLine(line, np.arange(0, len(line), steps), spline.use_cyclic_u)


def _drawn_controls(spline: Spline, resolution: int) -> Indices:
    """Return the index of each control point in the line that Blender draws for a spline.

    Blender draws a segment between two vector handles as one piece.
    """
    if spline.type != "BEZIER":
        return np.arange(len(spline.points) + spline.use_cyclic_u)
    points = [*spline.bezier_points, *spline.bezier_points[: int(spline.use_cyclic_u)]]
    is_straight = (
        a.handle_right_type == "VECTOR" == b.handle_left_type for a, b in pairwise(points)
    )
    return np.cumsum(
        [0, *(1 if each else resolution or spline.resolution_u for each in is_straight)]
    )


def _nurbs_controls(count: int, is_closed: bool, with_arcs: bool) -> Indices:
    """Pick points of a NURBS curve's line to stand for its control points, which lie off it.

    With arcs these are its ends, or the thirds of a loop. Without, every point counts.
    """
    controls = (4 if is_closed else 2) if with_arcs else count
    return np.unique(np.linspace(0, count - 1, controls).round().astype(np.intp))


def _splines_of(curves: Any, steps: int | None) -> tuple[list[SplineLine], Indices]:
    """Return the splines of Curves data, and the curve that each control point belongs to.

    With `steps` of None, each is sampled at its own resolution.
    """
    if not curves.curves:
        return [], np.empty(0, np.intp)
    offsets = array_of(curves.curve_offset_data, "value", 1, np.intc)[:, 0]
    points, count = array_of(curves.position_data, "vector", 3), len(offsets) - 1
    own = {
        "cyclic": np.zeros(count),
        "curve_type": np.zeros(count),
        "resolution": np.full(count, 12),
    }
    own |= {name: values for name, _, values in attributes(curves, own)}
    found = (curves.attributes.get(name) for name in ("handle_left", "handle_right"))
    handles = [array_of(each.data, "vector", 3) if each else points for each in found]
    splines = []
    for (first, last), is_closed, kind, resolution in zip(
        pairwise(offsets), *own.values(), strict=True
    ):
        left, controls, right = (
            _closed(each[first:last], is_closed) for each in (handles[0], points, handles[1])
        )
        if kind == CATMULL_ROM:
            around = (
                (controls[-2:-1], controls, controls[1:2])
                if is_closed
                else (controls[:1], controls, controls[-1:])
            )
            reach = ((padded := np.concatenate(around))[2:] - padded[:-2]) / 6
            left, right = controls - reach, controls + reach
        step = int(steps or resolution) if kind in (CATMULL_ROM, BEZIER) else 1
        line = bezier(left, controls, right, step)
        splines.append(SplineLine(line, np.arange(0, len(line), step), bool(is_closed)))
    return splines, np.repeat(np.arange(count), np.diff(offsets))


def _with_values(
    lines: GuideLines, curves: Any, names: Collection[str], of_point: Indices, sources: Indices
) -> GuideLines:
    """Add the curves' attributes to their lines.

    `of_point` is the curve of each control point, and `sources` the control point of each point of
    `lines`.
    """
    values: dict[str, Values] = {}
    for name, domain, found in attributes(curves, names):
        values[name] = on_points(
            (found[of_point] if domain == "CURVE" else found)[sources], lines.edges
        )
    return lines._replace(values=values, carried=carried_by(curves, sources[lines.edges], of_point))


def _joined(splines: Sequence[SplineLine], with_arcs: bool = False) -> GuideLines:
    """Join splines into one guide, with an edge from each control point to the next.

    An open spline's last point has an edge to itself, so that edges are numbered as points are.
    """
    points, following, arcs, first = [np.empty((0, 3))], [np.empty(0, np.intp)], [], 0
    for line, controls, is_closed in splines:
        points.append(line[controls[: (count := len(controls) - is_closed)]])
        following.append(np.append(np.arange(1, count), 0 if is_closed else count - 1) + first)
        if with_arcs:
            arcs += [line[a : b + 1] for a, b in pairwise(controls)] + [line[-1:]] * (not is_closed)
        first += count
    edges = np.stack((np.arange(first), np.concatenate(following)), axis=1)
    return GuideLines(np.concatenate(points), edges, arcs=arcs)
