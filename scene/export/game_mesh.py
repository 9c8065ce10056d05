"""A plain, realised copy of a cable at rest, no finer than a tolerance or a budget asks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import bpy
import bmesh
import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...styles import groups, names
from ..appearance import inputs, parts, review, stack
from ..data import mesh_arrays, record
from ..data.cables import require_cable, settings_of
from ..data.context import EvalContext, evaluated_context
from ..geometry import mesh as mesh_output
from ..geometry.space import Space
from ..update import messages, solutions
from . import apply, homes, realize

DEFAULT_TOLERANCE_METRES = 0.005
SEARCH_STEPS = 12
# The others have their own points along the line, so a thinner line would save nothing.
_FOLLOW_THE_LINE = ("TUBE", "RIBBON", "LINE")


def make(cable: Object, tolerance: Any = None, triangles: Any = None) -> Object:
    require_cable(cable)
    _check(tolerance, triangles)
    context = evaluated_context()
    if cable.mode != "OBJECT":
        raise CatenaryError(messages.warning(cable))
    if problem := record.read(cable).problem or review.read(cable).problem:
        raise CatenaryError(problem)
    if not settings_of(cable).live:
        raise CatenaryError("The cable is paused. Turn Live on first, or apply it")
    realize.check_size(cable)
    tolerance = tolerance or DEFAULT_TOLERANCE_METRES / context.metres_per_unit
    matrix = context.matrix(cable).copy()
    with _model(cable, context) as model:
        model.refine(model.finest_within(triangles) if triangles else tolerance)
        data = realize.mesh_of(model.obj)
    if settings_of(cable).style == "LINE" and data.polygons:
        _drop_bare_lines(data)

    made = bpy.data.objects.new(f"{cable.name} Game Mesh", data)
    data.name, made.matrix_world = made.name, matrix
    apply.disown(made)
    homes.link_beside(made, cable)
    return made


def _drop_bare_lines(data: Any) -> None:
    shape: Any = bmesh.new()
    shape.from_mesh(data)
    bmesh.ops.delete(shape, geom=[vertex for vertex in shape.verts if not vertex.link_faces])
    shape.to_mesh(data)
    shape.free()


def _check(tolerance: Any, triangles: Any) -> None:
    if tolerance is not None and triangles is not None:
        raise CatenaryError("give a tolerance or a number of triangles, not both")
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 < float(tolerance) < 1e18):
        raise CatenaryError(f"tolerance must be a positive number, not {tolerance!r}")
    if triangles is not None and not (isinstance(triangles, Integral) and int(triangles) > 0):
        raise CatenaryError(f"triangles must be a positive whole number, not {triangles!r}")


class _Model:
    """The cable's look on a line of its own, whose fineness can be changed."""

    def __init__(self, cable: Object, obj: Object, context: EvalContext) -> None:
        self.obj, self.style = obj, settings_of(cable).style
        self.wanted, self.space = solutions.read(cable, context), Space(context.matrix(cable))
        self.spans = self.wanted.solve(self.space.origin)
        self.point_data = self.wanted.point_data(self.spans, settings_of(cable).segments)
        self.values = inputs.values(cable, context.settings(cable), context)
        drawn = mesh_output.draw(self.spans, settings_of(cable).segments)[0]
        self.line = self.space.localise(drawn)
        steps = np.diff(self.line.astype(np.float64), axis=1)
        self.lengths = np.linalg.norm(steps, axis=2).sum(axis=1)
        self.modifiers = stack.fit(obj, stack.wanted(cable) | {stack.SWAY: None})

    def refine(self, tolerance: float) -> None:
        """Half the tolerance goes to the line, and half to the cross-section."""
        if self.style in _FOLLOW_THE_LINE and not self.wanted.model:
            thinned = self.spans.sample_by_tolerance(tolerance / 2)
            points, counts = self.space.localise(thinned.points), np.diff(thinned.offsets)
        else:
            points, counts = self.line.reshape(-1, 3), np.full(*self.line.shape[:2])
        per_span = {names.FULL_LENGTH: self.lengths[:, None], **self.point_data}
        markers = self.space.localise_points(self.wanted.pole_markers)
        _write(self.obj.data, points, counts, markers, per_span)

        values = self.values | {"Vertex Colour": True, "Shader Data": True}
        values["Sides"] = min(_steps_around(values["Radius"], tolerance / 2), values["Sides"])
        reach = values.get("Coil Radius", values["Radius"])
        values["Steps"] = min(max(_steps_around(reach, tolerance / 2), 6), values.get("Steps", 6))
        for place, modifier in self.modifiers.items():
            if place != stack.POLES:
                groups.set_inputs(modifier, values)

    def triangles_at(self, tolerance: float) -> int:
        self.refine(tolerance)
        return parts.triangles_of(evaluated_context().evaluated(self.obj).data)

    def finest_within(self, budget: int) -> float:
        coarse = max(self.spans.length.max(), 4 * self.values["Radius"], 1e-9)
        if (fewest := self.triangles_at(coarse)) > budget:
            raise CatenaryError(
                f"This cable takes {fewest:,} triangles at the least, not {budget:,}"
            )
        fine = max(self.values["Radius"] / 100, coarse * 1e-5)
        for _ in range(SEARCH_STEPS):
            middle = math.sqrt(fine * coarse)
            if self.triangles_at(middle) <= budget:
                coarse = middle
            else:
                fine = middle
        return coarse


@contextmanager
def _model(cable: Object, context: EvalContext) -> Iterator[_Model]:
    data, known = bpy.data.meshes.new("Line"), set(bpy.data.node_groups)
    # A mesh cable's own modifiers come along. A curve's would not fit a mesh.
    source = cable if cable.type == "MESH" else bpy.data.objects.new("Line", data)
    try:
        with realize.stand_in(source) as obj:
            obj.data = data
            if source != cable:
                obj.matrix_world = context.matrix(cable)
            model = _Model(cable, obj, context)
            for modifier in model.modifiers.values():
                modifier.show_viewport = True
            with realize.realizing(obj):
                yield model
    finally:
        bpy.data.batch_remove([data] if source == cable else [source, data])
        bpy.data.batch_remove([group for group in bpy.data.node_groups if group not in known])


def _steps_around(radius: float, tolerance: float) -> int:
    """The fewest corners of a polygon that stays within the tolerance of its circle."""
    if tolerance >= radius / 2:
        return 3
    return math.ceil(math.pi / math.acos(1 - max(tolerance / radius, 1e-9)))


def _write(data: Any, points: Any, counts: Any, markers: Any, per_span: dict[str, Any]) -> None:
    starts = np.delete(np.arange(len(points), dtype=np.intc), np.cumsum(counts) - 1)
    data.clear_geometry()
    data.vertices.add(len(points) + len(markers))
    data.attributes["position"].data.foreach_set("vector", np.append(points, markers))
    data.edges.add(len(starts))
    data.edges.foreach_set("vertices", np.stack((starts, starts + 1), axis=1).reshape(-1))
    for name, values in per_span.items():
        each = np.repeat(values, counts) if values.shape[1] == 1 else values
        mesh_arrays.set_floats(data, name, each)
    data.update()
