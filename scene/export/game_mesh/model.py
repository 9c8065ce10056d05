"""A cable's look on a line of its own, no finer than a tolerance or a budget asks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import bmesh
import numpy as np
from bpy.types import Mesh, Object
from numpy.typing import NDArray

from .... import saved_format
from ....solver import Rods, Spans, thinning
from ....solver.arrays import Flags, Indices
from ....styles import groups
from ....styles.light.shapes import Light
from ...appearance import not_in_effect, stack
from ...appearance.inputs import Look
from ...data import mesh_arrays
from ...data.cables import data_of
from ...data.context import EvalContext, evaluated_context
from ...geometry import carry_over
from ...geometry.lines import steps_of
from ...geometry.space import Space
from ...models import model_of
from ...update.solutions import solution_of
from .. import realize

SEARCH_STEPS = 12


class Model:
    """Its fineness can be changed, but once it is light, it stays so."""

    def __init__(self, cable: Object, obj: Object, context: EvalContext) -> None:
        look, solution = Look(cable, context), solution_of(cable, context)
        self.obj, self.style, self.spans = obj, look.style, solution.spans
        self.space, self.inputs = Space(context.matrix(cable)), look.inputs()
        self._look, self._solution, self._segments = look, solution, look.settings.segments
        self._light: Light | None = None
        self._draw(self._segments)
        self.markers = self.space.localise(solution.problem.markers())
        self.modifiers = stack.fit(obj, look.recipes("MESH") | {stack.Place.SWAY: None})

    def _draw(self, segments: int) -> None:
        look, solution = self._look, self._solution
        drawing = solution.draw("MESH", segments)
        drawing, _ = model_of(look.settings).annotate(solution.problem, drawing, look.context)
        self._in_world = drawing.lines[0]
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
        look, style, light = self._look, self.style, self._light
        # Kinks and a packed bundle make their own points.
        may_thin = (style.follows_line or light) and not (look.packing or look.is_kinked())
        if may_thin and isinstance(self.spans, Rods):
            self._draw(self.spans.segments_for(tolerance / 2, 4 * self._segments))
        is_kept = np.ones(self.line.shape[:2], bool)
        if may_thin and isinstance(self.spans, Spans):
            thinned = self.spans.sample_by_tolerance(tolerance / 2)
            points, counts = self.space.localise(thinned.points), np.diff(thinned.offsets)
        else:
            if may_thin and not isinstance(self.spans, Rods):
                is_kept = thinning.kept(self._in_world, tolerance / 2)
            points, counts = self.line[is_kept], is_kept.sum(axis=1)
        self._write(points, counts, is_kept)

        def sides_for(radius: float, most: int) -> int:
            return min(_steps_around(radius, tolerance / 2), most)

        inputs = self.inputs | (light.inputs() if light else {})
        inputs |= {
            "Vertex Colour": True,
            "Sides": sides_for(light.radius if light else style.radius, style.sides),
            "Wire Sides": sides_for(style.radius, style.wire_sides),
            "Steps": max(sides_for(style.turn_radius, style.steps), 6),
        }
        for modifier in self.modifiers.values():
            groups.set_inputs(modifier, inputs)

    def _write(self, points: NDArray[np.floating], counts: Indices, is_kept: Flags) -> None:
        data: Any = self.obj.data
        starts = np.delete(np.arange(len(points), dtype=np.intc), np.cumsum(counts) - 1)
        data.clear_geometry()
        data.vertices.add(len(points) + len(self.markers))
        data.attributes["position"].data.foreach_set("vector", np.append(points, self.markers))
        data.edges.add(len(starts))
        data.edges.foreach_set("vertices", np.stack((starts, starts + 1), axis=1).reshape(-1))
        for name, values in self.attributes.items():
            each = np.repeat(values, counts) if values.shape[1] == 1 else values[is_kept]
            mesh_arrays.set_floats(data, name, each)
        if self._look.cable.type == "MESH":
            carry_over.to_thinned_line(self._look.cable, data, points, counts)
        data.update()

    def triangles_at(self, tolerance: float) -> int:
        """Refine it, and count what that gives."""
        self.refine(tolerance)
        return self.triangles()

    def triangles(self) -> int:
        """Count them as it is now."""
        return mesh_arrays.triangles(evaluated_context().evaluated(self.obj).data)

    def fit(self, budget: int) -> int:
        """Make it as fine as so many triangles allow. Return its fewest, which may be more."""
        coarse = max(
            self.spans.length.max(), 4 * self.style.radius, 4 * self.style.turn_radius, 1e-9
        )
        fewest = self.triangles_at(coarse)
        if fewest > budget and not self._light and (light := self.style.light(self._look.parts)):
            self._light = light
            self.modifiers = stack.fit(self.obj, {stack.Place.STYLE: light.recipe})
            fewest = self.triangles_at(coarse)
        fine = max(self.style.radius / 100, coarse * 1e-5)
        for _ in range(SEARCH_STEPS * (fewest <= budget)):
            middle = math.sqrt(fine * coarse)
            if self.triangles_at(middle) <= budget:
                coarse = middle
            else:
                fine = middle
        self.refine(coarse)
        return fewest

    def mesh(self) -> Mesh:
        """Return a new mesh of it as it is now."""
        data = realize.plain_mesh(self.obj)
        if not self.style.has_surface and data.polygons:
            with realize.editing(data) as shape:  # Drop the bare lines.
                bmesh.ops.delete(shape, geom=[each for each in shape.verts if not each.link_faces])
        is_free = "free end" in not_in_effect.effects_in_force(self._look.settings)
        if is_free and saved_format.COLOUR in data.attributes:
            _free_last_span(data)
        return data


@contextmanager
def model_for(cable: Object, context: EvalContext) -> Iterator[Model]:
    """Yield a cable's model, and leave nothing of it in the file."""
    data, known = bpy.data.meshes.new("Line"), set(bpy.data.node_groups)
    # A mesh cable's own modifiers come along. A curve's would not fit a mesh.
    source = cable if cable.type == "MESH" else bpy.data.objects.new("Line", data)
    try:
        with realize.stand_in(source) as obj:
            obj.data = data
            if source != cable:
                obj.matrix_world = context.matrix(cable)
            model = Model(cable, obj, context)
            for modifier in model.modifiers.values():
                modifier.show_viewport = True
            with realize.realizing(obj):
                yield model
    finally:
        bpy.data.batch_remove([data] if source == cable else [source, data])
        bpy.data.batch_remove([group for group in bpy.data.node_groups if group not in known])


def _free_last_span(data: Any) -> None:
    """Have its sway weight rise all the way to its tip."""
    spans, colours = (
        np.empty(len(data.vertices), np.intc),
        np.empty((len(data.vertices), 4), np.float32),
    )
    data.attributes[saved_format.SPAN].data.foreach_get("value", spans)
    data.attributes[saved_format.COLOUR].data.foreach_get("color", colours.reshape(-1))
    is_last = (spans == spans.max()) & colours.any(axis=1)  # What a weight carries has no data.
    along = colours[is_last, 2]
    colours[is_last, 0] = (along - along.min()) / (np.ptp(along) or 1)
    data.attributes[saved_format.COLOUR].data.foreach_set("color", colours.reshape(-1))
    mesh_arrays.set_floats(data, saved_format.SWAY, colours[:, 0])


def _steps_around(radius: float, tolerance: float) -> int:
    """The fewest corners of a polygon that stays within the tolerance of its circle."""
    if tolerance >= radius / 2:
        return 3
    return math.ceil(math.pi / math.acos(1 - max(tolerance / radius, 1e-9)))
