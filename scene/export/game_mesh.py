"""A plain, realised copy of a cable at rest, no finer than a tolerance or a budget asks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import bpy
import bmesh
import numpy as np
from bpy.types import Mesh, Object
from numpy.typing import NDArray

from ... import saved_format
from ...solver import CatenaryError, Rods, Spans
from ...solver.arrays import Indices
from ...styles import groups, style_of
from ..appearance import review, stack
from ..appearance.inputs import Look
from ..data import mesh_arrays, record, selection
from ..data.cable_settings import settings_of
from ..data.cables import data_of, require_cable
from ..data.context import EvalContext, evaluated_context
from ..geometry import carry_over
from ..geometry.lines import steps_of
from ..geometry.space import Space
from ..models import model_of
from ..update import messages
from ..update.solutions import solution_of
from . import apply, homes, realize

DEFAULT_TOLERANCE_METRES = 0.005
SEARCH_STEPS = 12


def make(cable: Object, tolerance: float | None = None, triangles: int | None = None) -> Object:
    """Return a plain copy of a cable, within a tolerance or a number of triangles."""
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
        data = realize.plain_mesh(model.obj)
    if not style_of(settings_of(cable)).has_surface and data.polygons:
        with realize.editing(data) as shape:  # Drop the bare lines.
            bmesh.ops.delete(shape, geom=[each for each in shape.verts if not each.link_faces])

    made = bpy.data.objects.new(f"{cable.name} Game Mesh", data)
    data.name, made.matrix_world = made.name, matrix
    made.pass_index, made.color = cable.pass_index, cable.color
    apply.copy_custom_properties(cable, made)
    apply.copy_custom_properties(data_of(cable), data)
    apply.disown(made)
    apply.restore_vertex_groups(made, cable.vertex_groups.keys())
    homes.link_beside(made, cable)
    selection.refresh_layer()
    return made


def _check(tolerance: float | None, triangles: int | None) -> None:
    if tolerance is not None and triangles is not None:
        raise CatenaryError("give a tolerance or a number of triangles, not both")
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 < float(tolerance) < 1e18):
        raise CatenaryError(f"tolerance must be a positive number, not {tolerance!r}")
    if triangles is not None and not (isinstance(triangles, Integral) and int(triangles) > 0):
        raise CatenaryError(f"triangles must be a positive whole number, not {triangles!r}")


class _Model:
    """The cable's look on a line of its own, whose fineness can be changed."""

    def __init__(self, cable: Object, obj: Object, context: EvalContext) -> None:
        look, solution = Look(cable, context), solution_of(cable, context)
        self.obj, self.style, self.spans = obj, look.style, solution.spans
        self.space, self.inputs = Space(context.matrix(cable)), look.inputs()
        self._look, self._solution, self._segments = look, solution, look.settings.segments
        self._draw(self._segments)
        self.markers = self.space.localise(solution.problem.markers())
        self.modifiers = stack.fit(obj, look.recipes("MESH") | {stack.Place.SWAY: None})

    def _draw(self, segments: int) -> None:
        look, solution = self._look, self._solution
        drawing = solution.draw("MESH", segments)
        drawing, _ = model_of(look.settings).annotate(solution.problem, drawing, look.context)
        self.line, self.attributes = self.space.localise(drawing.lines[0]), dict(drawing.attributes)
        self.inputs |= (joins := look.run_inputs(self.attributes))
        if not (joins["Joined"] or joins["Across"] or look.is_kinked()):
            lengths = steps_of(self.line.astype(float)).sum(axis=1, keepdims=True)
            self.attributes[saved_format.FULL_LENGTH] = lengths
        data = data_of(look.cable)
        if isinstance(data, Mesh) and saved_format.EDIT_LENGTH in data.attributes:
            lengths = mesh_arrays.floats(data, saved_format.EDIT_LENGTH)[:: self._segments + 1]
            self.attributes[saved_format.EDIT_LENGTH] = lengths[: len(self.line), None]

    def refine(self, tolerance: float) -> None:
        """Give half the tolerance to the line, and half to the cross-section."""
        # Kinks and a packed bundle make their own points.
        may_thin = self.style.follows_line and not (self._look.packing or self._look.is_kinked())
        if may_thin and isinstance(self.spans, Rods):
            self._draw(self.spans.segments_for(tolerance / 2, 4 * self._segments))
        if may_thin and isinstance(self.spans, Spans):
            thinned = self.spans.sample_by_tolerance(tolerance / 2)
            points, counts = self.space.localise(thinned.points), np.diff(thinned.offsets)
        else:
            points, counts = self.line.reshape(-1, 3), np.full(*self.line.shape[:2])
        self._write(points, counts)

        sides = min(_steps_around(self.style.radius, tolerance / 2), self.style.sides)
        steps = min(max(_steps_around(self.style.turn_radius, tolerance / 2), 6), self.style.steps)
        inputs = self.inputs | {"Vertex Colour": True, "Sides": sides, "Steps": steps}
        inputs["Wire Sides"] = min(sides, self.style.wire_sides)
        for modifier in self.modifiers.values():
            groups.set_inputs(modifier, inputs)

    def _write(self, points: NDArray[np.floating], counts: Indices) -> None:
        data: Any = self.obj.data
        starts = np.delete(np.arange(len(points), dtype=np.intc), np.cumsum(counts) - 1)
        data.clear_geometry()
        data.vertices.add(len(points) + len(self.markers))
        data.attributes["position"].data.foreach_set("vector", np.append(points, self.markers))
        data.edges.add(len(starts))
        data.edges.foreach_set("vertices", np.stack((starts, starts + 1), axis=1).reshape(-1))
        for name, values in self.attributes.items():
            each = np.repeat(values, counts) if values.shape[1] == 1 else values
            mesh_arrays.set_floats(data, name, each)
        if self._look.cable.type == "MESH":
            carry_over.to_thinned_line(self._look.cable, data, points, counts)
        data.update()

    def triangles_at(self, tolerance: float) -> int:
        """Refine it, and count what that gives."""
        self.refine(tolerance)
        return mesh_arrays.triangles(evaluated_context().evaluated(self.obj).data)

    def finest_within(self, budget: int) -> float:
        """Return the least tolerance that gives no more than so many triangles."""
        coarse = max(self.spans.length.max(), 4 * self.style.radius, 1e-9)
        if (fewest := self.triangles_at(coarse)) > budget:
            raise CatenaryError(
                f"This cable takes {fewest:,} triangles at the least, not {budget:,}"
            )
        fine = max(self.style.radius / 100, coarse * 1e-5)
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
