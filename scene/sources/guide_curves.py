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

STEPS = 32  # Along a Bézier segment.
CATMULL_ROM, POLY, BEZIER, NURBS = range(4)  # As the attribute "curve_type" has them.
_MOVE_POINTS = {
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


class Course(NamedTuple):
    """One spline as a line. A closed one ends with its first point again."""

    line: Floats
    knots: Indices
    """Its control points' places on the line, which begin and end it."""
    is_closed: bool


def of_curve_object(
    guide: Object, context: EvalContext, names: Collection[str], with_arcs: bool
) -> GuideLines:
    """Return a curve object's lines, with its shape keys and its modifiers."""
    data: Any = guide.data
    if not (guide.modifiers or data.shape_keys or with_arcs):
        return _joined(
            list(map(_by_itself, (data if data.is_editmode else context.evaluated(data)).splines))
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
        own = [_by_itself(spline, with_arcs) for spline in curve.splines]
        knots = [
            _drawn_knots(each, is_render * curve.render_resolution_u) for each in curve.splines
        ]
        is_nurbs = [spline.type == "NURBS" for spline in curve.splines]
    finally:
        shown.to_curve_clear()

    later = [each for each in guide.modifiers if not each.use_apply_on_spline]
    if drawn is None:
        is_moved = any(each.type in _MOVE_POINTS for each in later) or (with_arcs and any(is_nurbs))
        notice = f'The guide "{guide.name}" has a bevel or a fill, so only its control points count'
        return _joined(own, with_arcs)._replace(notice=notice * is_moved)
    if not (later or (with_arcs and any(is_nurbs))):
        return _joined(own, with_arcs)
    lines = _runs_of(drawn)
    if len(lines) != len(own):
        return drawn  # A modifier has made other points.
    courses = [
        Course(
            line,
            _few_knots(len(line), course.is_closed, with_arcs) if nurbs else at,
            course.is_closed,
        )
        for line, at, course, nurbs in zip(lines, knots, own, is_nurbs, strict=True)
    ]
    is_alike = all(course.knots[-1] == len(course.line) - 1 for course in courses)
    return _joined(courses, with_arcs) if is_alike else drawn


def of_curves(curves: Any, names: Collection[str], with_arcs: bool) -> GuideLines:
    """Return the lines of a Curves object's data."""
    courses, of_point = _courses(curves, STEPS if with_arcs else 1)
    return _with_values(
        _joined(courses, with_arcs), curves, names, of_point, np.arange(len(of_point))
    )


def as_drawn(curves: Any, names: Collection[str]) -> GuideLines:
    """Return the lines of curves that nodes have made, with every point that they are drawn by."""
    courses, of_point = _courses(curves, None)
    counts = np.concatenate(
        [
            [0],
            *(
                np.diff(c.knots, append=c.knots[-1] + 1)[: len(c.knots) - c.is_closed]
                for c in courses
            ),
        ]
    )
    every = [course._replace(knots=np.arange(len(course.line))) for course in courses]
    sources = np.repeat(np.arange(len(of_point)), counts[1:].astype(np.intp))
    return _with_values(_joined(every), curves, names, of_point, sources)


def bezier(left: Floats, points: Floats, right: Floats, steps: int) -> Floats:
    """Return so many steps from each control point to the next, and the last point."""
    t, (left, points, right) = (
        (np.arange(steps) / steps)[:, None],
        np.array((left, points, right))[:, :, None],
    )
    pieces = (1 - t) ** 2 * ((1 - t) * points[:-1] + 3 * t * right[:-1])
    pieces += t**2 * (t * points[1:] + 3 * (1 - t) * left[1:])
    return np.vstack((pieces.reshape(-1, 3), points[-1]))


def spline_line(spline: Spline, steps: int) -> Floats:
    """Return a Bézier spline at so many steps a segment, or another's control points."""
    if spline.type != "BEZIER":
        return _closed(array_of(spline.points, "co", 4)[:, :3], spline.use_cyclic_u)
    left, points, right = (
        _closed(array_of(spline.bezier_points, name, 3), spline.use_cyclic_u)
        for name in ("handle_left", "co", "handle_right")
    )
    return bezier(left, points, right, steps)


def runs_of_mesh(mesh: Mesh) -> list[Floats]:
    """Return the lines of a mesh that was a curve."""
    return _runs_of(GuideLines(mesh_arrays.positions(mesh), mesh_arrays.edges(mesh)))


def _runs_of(drawn: GuideLines) -> list[Floats]:
    edges = drawn.edges
    runs = np.split(edges, np.flatnonzero(edges[1:, 0] != edges[:-1, 1]) + 1)
    return [drawn.points[np.append(run[:, 0], run[-1, 1])] for run in runs if len(run)]


def _closed(points: np.ndarray, is_closed: bool) -> Floats:
    return np.concatenate((points, points[: int(is_closed)])).astype(np.float64)


def _by_itself(spline: Spline, is_fine: bool = False) -> Course:
    steps = STEPS if is_fine and spline.type == "BEZIER" else 1
    line = spline_line(spline, steps)
    return Course(line, np.arange(0, len(line), steps), spline.use_cyclic_u)


def _drawn_knots(spline: Spline, resolution: int) -> Indices:
    """Blender draws a segment between two vector handles as one piece."""
    if spline.type != "BEZIER":
        return np.arange(len(spline.points) + spline.use_cyclic_u)
    points = [*spline.bezier_points, *spline.bezier_points[: int(spline.use_cyclic_u)]]
    is_straight = (
        a.handle_right_type == "VECTOR" == b.handle_left_type for a, b in pairwise(points)
    )
    return np.cumsum(
        [0, *(1 if each else resolution or spline.resolution_u for each in is_straight)]
    )


def _few_knots(count: int, is_closed: bool, with_arcs: bool) -> Indices:
    """A NURBS curve does not go through its control points. Without arcs, every point counts."""
    knots = (4 if is_closed else 2) if with_arcs else count
    return np.unique(np.linspace(0, count - 1, knots).round().astype(np.intp))


def _courses(curves: Any, steps: int | None) -> tuple[list[Course], Indices]:
    """Return them, and the curve of each control point. With no steps, each has its resolution."""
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
    courses = []
    for (first, last), is_closed, kind, resolution in zip(
        pairwise(offsets), *own.values(), strict=True
    ):
        left, knots, right = (
            _closed(each[first:last], is_closed) for each in (handles[0], points, handles[1])
        )
        if kind == CATMULL_ROM:
            around = (
                (knots[-2:-1], knots, knots[1:2]) if is_closed else (knots[:1], knots, knots[-1:])
            )
            reach = ((padded := np.concatenate(around))[2:] - padded[:-2]) / 6
            left, right = knots - reach, knots + reach
        step = int(steps or resolution) if kind in (CATMULL_ROM, BEZIER) else 1
        line = bezier(left, knots, right, step)
        courses.append(Course(line, np.arange(0, len(line), step), bool(is_closed)))
    return courses, np.repeat(np.arange(count), np.diff(offsets))


def _with_values(
    lines: GuideLines, curves: Any, names: Collection[str], of_point: Indices, sources: Indices
) -> GuideLines:
    values: dict[str, Values] = {}
    for name, domain, found in attributes(curves, names):
        values[name] = on_points(
            (found[of_point] if domain == "CURVE" else found)[sources], lines.edges
        )
    return lines._replace(values=values, carried=carried_by(curves, sources[lines.edges], of_point))


def _joined(courses: Sequence[Course], with_arcs: bool = False) -> GuideLines:
    """An edge from each knot to the next. An open line's last has one to itself."""
    points, following, arcs, first = [np.empty((0, 3))], [np.empty(0, np.intp)], [], 0
    for line, knots, is_closed in courses:
        points.append(line[knots[: (count := len(knots) - is_closed)]])
        following.append(np.append(np.arange(1, count), 0 if is_closed else count - 1) + first)
        if with_arcs:
            arcs += [line[a : b + 1] for a, b in pairwise(knots)] + [line[-1:]] * (not is_closed)
        first += count
    edges = np.stack((np.arange(first), np.concatenate(following)), axis=1)
    return GuideLines(np.concatenate(points), edges, arcs=arcs)
