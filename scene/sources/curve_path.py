"""The source with a span laid along each spline of a user's curve."""

from collections.abc import Iterator, Sequence

import numpy as np
from bpy.types import Curve, Object

from ...settings import Pick
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data.context import EvalContext, transform
from ..data.drivers import GEOMETRY, Link
from . import guide_curves, guide_edges
from .source import Source, usable
from .span_set import SpanSet


class CurvePath(Source):
    label, description, number = "Path", "The splines of a curve", 5

    path = Pick("Curve", "The curve that the cable is laid along", Object, types=("CURVE",))

    def fields(self) -> Sequence[str]:
        return ("path",)

    def is_laid(self) -> bool:
        return True

    def spans(self, context: EvalContext) -> SpanSet:
        paths = lines_of(usable(self.cable, self.path, "path", context, True), context)
        starts, ends = np.array([path[[0, -1]] for path in paths]).swapaxes(0, 1)
        numbers = 2 * np.arange(len(paths), dtype=np.uint64)
        return SpanSet(starts, ends, lambda: (numbers, numbers + np.uint64(1)), paths=paths)

    def links(self) -> list[Link]:
        return [Link("path", self.path, path=GEOMETRY)] if self.path else []

    def carrier(self) -> Object | None:
        return self.path


def lines_of(curve: Object, context: EvalContext) -> list[Floats]:
    """Return a curve's splines as Blender draws them, in world space."""
    if curve.type != "CURVE":
        raise CatenaryError(f'The path "{curve.name}" must be a curve. Pick another')
    context.require_evaluation()
    shown = context.evaluated(curve)
    try:
        mesh = shown.to_mesh()
        is_bare = mesh and not mesh.polygons
        found = guide_curves.runs_of_mesh(mesh) if is_bare else list(_of_splines(shown, context))
    finally:
        shown.to_mesh_clear()
    lines = [transform(context.matrix(curve), line.astype(np.float64)) for line in found]
    guide_edges.check_finite(curve, *lines)
    if not (lines := [line for line in lines if np.ptp(line, axis=0).any()]):
        raise CatenaryError(f'The path "{curve.name}" has no length. Move its points apart')
    return lines


def _of_splines(shown: Object, context: EvalContext) -> Iterator[np.ndarray]:
    """Yield each spline's line from its control points.

    This is for a curve with a bevel or a fill, whose mesh is the surface and not the line.
    """
    assert context.depsgraph
    curve: Curve = shown.to_curve(context.depsgraph, apply_modifiers=True)
    try:
        for spline in curve.splines:
            if spline.type == "NURBS":
                raise CatenaryError(
                    f'The path "{shown.name}" is a NURBS curve. Remove its bevel or fill'
                )
            yield guide_curves.spline_line(spline, spline.resolution_u)
    finally:
        shown.to_curve_clear()
