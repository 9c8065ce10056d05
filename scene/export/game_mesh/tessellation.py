"""Tessellate a cable's look to a tolerance or to a triangle budget."""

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
from ....solver import Rods, Spans, lines
from ....solver.arrays import Flags, Floats, Indices
from ....solver.lines import dot
from ....styles import groups, real
from ....styles.light.shapes import LowPolyShape
from ...appearance import stack
from ...appearance.inputs import Look
from ...appearance.stack import Stage
from ...data import mesh_arrays
from ...data.cables import data_of
from ...data.context import EvalContext
from ...geometry import data_transfer
from ...geometry.centre_line import LocalSpace
from ...geometry.lines import segment_lengths
from ...models import look_attributes, model_of
from ...update.contexts import evaluated_context
from ...update.memory import solution_of
from ...update.memory.played import Played
from .. import realize
from . import texturing

SEARCH_STEPS = 12  # Bisections of the tolerance's logarithm, which find it to 0.3%.
# A level that cannot meet its budget gets this many times its fewest triangles, since with the
# very fewest a cable is a straight rod.
SAG_ALLOWANCE = 1.15


class Tessellator:
    """A temporary object with a cable's look, whose line and cross-section can be refined.

    Once it has fallen back to a textured shape, it keeps that.
    """

    def __init__(self, cable: Object, obj: Object, context: EvalContext) -> None:
        look, solution = Look(cable, context), solution_of(cable, context)
        self.obj, self.style, self.spans = obj, look.style, solution.spans
        self.space, self.inputs = LocalSpace(context.matrix(cable)), look.inputs()
        self._look, self._solution, self._segments = look, solution, look.settings.segments
        self._light: LowPolyShape | None = None
        self._draw(self._segments)
        self.markers = self.space.to_local(solution.problem.markers())
        recipes = look.recipes("MESH") | {Stage.SWAY: None, Stage.REAL: None}
        # A stiff cable's solution gives more points by itself.
        recipes |= {Stage.SMOOTH: None} if isinstance(self.spans, Rods) else {}
        bends = {place: recipes[place] for place in (Stage.SMOOTH, Stage.KINKS)}
        self._is_bent = any(bends.values())
        if self._is_bent:
            self._bake_bends(bends)
        self.modifiers = stack.fit(
            obj, recipes | dict.fromkeys(bends) | {Stage.DATA: real.SWAY_DATA}
        )

    def _bake_bends(self, recipes: stack.Recipes) -> None:
        """Apply smoothing and kinks to the line, so that they are thinned like any other bend."""
        shape = self.line.shape[:2]
        self._write(self.line.reshape(-1, 3), np.full(shape[0], shape[1]), np.ones(shape, bool))
        own = list(stack.fit(self.obj, dict.fromkeys(Stage) | recipes).values())
        for modifier in own:
            groups.set_inputs(modifier, self.inputs)
        others = [each for each in self.obj.modifiers if each not in own and each.show_viewport]
        for modifier in others:
            modifier.show_viewport = False
        before, self.line = self.line.astype(float), realize.evaluated_lines(self.obj)
        for modifier in others:
            modifier.show_viewport = True
        self._in_world = self.line @ np.array(self.obj.matrix_world.to_3x3()).T
        along = np.linspace(0, shape[1] - 1, self.line.shape[1])
        self.attributes = {
            n: _interpolate(along, v) if v.shape[1] > 1 else v for n, v in self.attributes.items()
        }
        for name, gap in (
            saved_format.SURFACES.items() if self._solution.problem.given.look_reach else ()
        ):
            self.attributes[gap] += dot(
                self.attributes[name], self.line - _interpolate(along, before)
            )
        self._store_full_lengths()

    def _store_full_lengths(self) -> None:
        """Store each separate span's length, so that thinning does not shorten its look."""
        if not (self.inputs["Joined"] or self.inputs["Across"]):
            lengths = segment_lengths(self.line.astype(float)).sum(axis=1, keepdims=True)
            self.attributes[saved_format.FULL_LENGTH] = lengths

    def _draw(self, segments: int) -> None:
        """Sample the solution with `segments` in each span, and take its attributes."""
        look, solution = self._look, self._solution
        drawing = solution.draw("MESH", segments)
        drawing, _ = model_of(look.settings).annotate(solution.problem, drawing, look.context)
        if isinstance(solution, Played):  # Its surfaces and twist cannot be worked out afresh.
            own = solution.drawing.attributes
            held = {name: own[name] for name in saved_format.LOOK_ATTRIBUTES if name in own}
            drawing = drawing._replace(attributes={**drawing.attributes, **held})
        else:
            drawing = look_attributes.add(solution.problem, drawing)
        self._in_world, self.line = drawing.lines[0], self.space.to_local(drawing.lines[0])
        self.attributes = dict(self.space.attributes_to_local(drawing.attributes))
        self.inputs |= look.run_inputs(self.attributes)
        if not look.is_kinked:
            self._store_full_lengths()
        data = data_of(look.cable)
        if isinstance(data, Mesh) and saved_format.EDIT_LENGTH in data.attributes:
            lengths = mesh_arrays.floats(data, saved_format.EDIT_LENGTH)[:: self._segments + 1]
            self.attributes[saved_format.EDIT_LENGTH] = lengths[: len(self.line), None]

    def refine(self, tolerance: float) -> None:
        """Tessellate within a tolerance, of which the line and the cross-section each get half."""
        look, style, light = self._look, self.style, self._light
        # A packed bundle makes its own points.
        may_thin = bool(light) or (style.follows_line and not look.packing)
        normals = self.attributes.get(saved_format.NORMAL)
        is_redrawn = isinstance(self.spans, Rods) and not self._is_bent and normals is None
        if may_thin and is_redrawn:
            assert isinstance(self.spans, Rods)
            self._draw(self.spans.segments_for(tolerance / 2, 4 * self._segments))
        is_kept = np.ones(self.line.shape[:2], bool)
        if may_thin and isinstance(self.spans, Spans) and not self._is_bent:
            thinned = self.spans.sample_by_tolerance(tolerance / 2)
            points, counts = self.space.to_local(thinned.points), np.diff(thinned.offsets)
        else:
            if may_thin and not is_redrawn:
                is_kept = lines.douglas_peucker(self._in_world, tolerance / 2)
            if may_thin and normals is not None:  # A twist needs points too.
                is_kept |= lines.douglas_peucker(self.line + style.radius * normals, tolerance / 2)
            points, counts = self.line[is_kept], is_kept.sum(axis=1)
        self._write(points, counts, is_kept)

        def sides_for(radius: float, most: int) -> int:
            return min(_sides_within(radius, tolerance / 2), most)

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
        """Write lines of `counts` points into the mesh, with the attributes of the kept points."""
        data: Any = self.obj.data
        starts = np.delete(np.arange(len(points), dtype=np.intc), np.cumsum(counts) - 1)
        data.clear_geometry()
        data.vertices.add(len(points) + len(self.markers))
        data.attributes["position"].data.foreach_set("vector", np.append(points, self.markers))
        data.edges.add(len(starts))
        data.edges.foreach_set("vertices", np.stack((starts, starts + 1), axis=1).reshape(-1))
        for name, values in self.attributes.items():
            each = np.repeat(values, counts) if values.shape[1] == 1 else values[is_kept]
            mesh_arrays.set_floats(data, name, each, width=each[0].size)
        if self._look.cable.type == "MESH":
            data_transfer.copy_to_thinned_line(self._look.cable, data, points, counts)
        data.update()

    def triangles_at(self, tolerance: float) -> int:
        """Tessellate within a tolerance, and count the triangles."""
        self.refine(tolerance)
        return self.triangles()

    def triangles(self) -> int:
        """Count the triangles of the present tessellation."""
        return mesh_arrays.triangles(evaluated_context().evaluated(self.obj).data)

    def fit(self, budget: int) -> int:
        """Tessellate as finely as `budget` triangles allow.

        Return the fewest triangles that the cable can have, which may be over the budget.
        """
        coarse = max(
            self.spans.length.max(), 4 * self.style.radius, 4 * self.style.turn_radius, 1e-9
        )
        fewest = self.triangles_at(coarse)
        if fewest > budget and not self._light and self._use_textured_shape():
            fewest = self.triangles_at(coarse)
        fine = max(self.style.radius / 100, coarse * 1e-5)
        if fewest > budget:
            budget = int(fewest * SAG_ALLOWANCE)
        for _ in range(SEARCH_STEPS):
            middle = math.sqrt(fine * coarse)
            if self.triangles_at(middle) <= budget:
                coarse = middle
            else:
                fine = middle
        self.refine(coarse)
        return fewest

    def _use_textured_shape(self) -> bool:
        """Replace the style by a plain shape with a texture. Return whether it has one."""
        look = self._look
        self._light = texturing.bundle_tube(look) if look.packing else self.style.light(look.parts)
        if self._light:
            recipes = {Stage.STYLE: self._light.recipe, Stage.BUNDLE: None}
            self.modifiers = stack.fit(self.obj, recipes)
        if look.packing:
            self.inputs |= {
                "Packed": 1,
                "Material": texturing.bundle_material(look, self.inputs["Material"]),
            }
        return bool(self._light)

    def mesh(self) -> Mesh:
        """Return a new mesh of the present tessellation."""
        data = realize.plain_mesh(self.obj)
        if not self.style.has_surface and data.polygons:
            with realize.editing(data) as shape:  # Drop the bare lines.
                bmesh.ops.delete(shape, geom=[each for each in shape.verts if not each.link_faces])
        is_free = model_of(self._look.settings).has("free end")
        if is_free and saved_format.SWAY_UV in data.attributes:
            _ramp_sway_to_tip(data)
        return data


@contextmanager
def tessellating(cable: Object, context: EvalContext) -> Iterator[Tessellator]:
    """Yield a cable's tessellator, and afterwards delete all that it added to the file."""
    data, known = bpy.data.meshes.new("Line"), set(bpy.data.node_groups)
    # A mesh cable's own modifiers come along. A curve's would not fit a mesh.
    source = cable if cable.type == "MESH" else bpy.data.objects.new("Line", data)
    try:
        with realize.stand_in(source) as obj:
            obj.data = data
            if source != cable:
                obj.matrix_world = context.matrix(cable)
            tessellator = Tessellator(cable, obj, context)
            for modifier in tessellator.modifiers.values():
                modifier.show_viewport = True
            with realize.realizing(obj):
                yield tessellator
    finally:
        bpy.data.batch_remove([data] if source == cable else [source, data])
        bpy.data.batch_remove([group for group in bpy.data.node_groups if group not in known])


def _interpolate(places: Floats, values: Floats) -> Floats:
    """Interpolate (lines, points, ...) values at fractional point indices."""
    before = np.minimum(places.astype(int), values.shape[1] - 2)
    share = (places - before).reshape(-1, *[1] * (values.ndim - 2))
    return values[:, before] * (1 - share) + values[:, before + 1] * share


def _ramp_sway_to_tip(data: Any) -> None:
    """Make the sway weight of the last span rise all the way to its free end."""
    spans, corners = np.empty(len(data.vertices), np.intc), mesh_arrays.corner_vertices(data)
    data.attributes[saved_format.SPAN].data.foreach_get("value", spans)
    sway, place = (realize.read_uvs(data, n) for n in (saved_format.SWAY_UV, saved_format.PLACE_UV))
    has_data = sway.any(axis=1) | place.any(axis=1)  # What a weight carries has none.
    is_last = (spans[corners] == spans.max()) & has_data
    along, weights = place[is_last, 0], mesh_arrays.floats(data, saved_format.SWAY)
    sway[is_last, 0] = weights[corners[is_last]] = (along - along.min()) / (np.ptp(along) or 1)
    realize.write_uvs(data, saved_format.SWAY_UV, sway)
    mesh_arrays.set_floats(data, saved_format.SWAY, weights)


def _sides_within(radius: float, tolerance: float) -> int:
    """Return the fewest sides of a polygon that stays within the tolerance of its circle."""
    if tolerance >= radius / 2:
        return 3
    return math.ceil(math.pi / math.acos(1 - max(tolerance / radius, 1e-9)))
