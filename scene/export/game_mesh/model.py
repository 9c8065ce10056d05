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
from ....solver.arrays import Flags, Floats, Indices
from ....solver.lines import dot, evenly
from ....styles import groups, real
from ....styles.light.shapes import Light
from ...appearance import stack
from ...appearance.inputs import Look
from ...appearance.stack import Place
from ...data import mesh_arrays
from ...data.cables import data_of
from ...data.context import EvalContext, evaluated_context
from ...geometry import carry_over
from ...geometry.lines import steps_of
from ...geometry.space import Space
from ...models import holds, model_of
from ...sources import guide_curves
from ...update.memory import solution_of
from ...update.memory.played import Played
from .. import realize
from . import bundles

SEARCH_STEPS = 12
ROOM_TO_SAG = 1.15  # With its very fewest triangles, a cable is a straight rod.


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
        recipes = look.recipes("MESH") | {Place.SWAY: None, Place.REAL: None}
        # A stiff cable's solution gives more points by itself.
        recipes |= {Place.SMOOTH: None} if isinstance(self.spans, Rods) else {}
        bends = {place: recipes[place] for place in (Place.SMOOTH, Place.KINKS)}
        self._is_bent = any(bends.values())
        if self._is_bent:
            self._take_bends(bends)
        self.modifiers = stack.fit(
            obj, recipes | dict.fromkeys(bends) | {Place.DATA: real.SWAY_DATA}
        )

    def _take_bends(self, recipes: stack.Recipes) -> None:
        """Make smoothing and kinks part of the line, so that they are thinned as any bend is."""
        shape = self.line.shape[:2]
        self._write(self.line.reshape(-1, 3), np.full(shape[0], shape[1]), np.ones(shape, bool))
        own = list(stack.fit(self.obj, dict.fromkeys(Place) | recipes).values())
        for modifier in own:
            groups.set_inputs(modifier, self.inputs)
        others = [each for each in self.obj.modifiers if each not in own and each.show_viewport]
        for modifier in others:
            modifier.show_viewport = False
        lines = guide_curves.runs_of_mesh(evaluated_context().evaluated(self.obj).data)
        for modifier in others:
            modifier.show_viewport = True
        before, most = (
            self.line.astype(float),
            max(map(len, lines)),
        )  # A longer span has more points.
        self.line = np.array(
            [each if len(each) == most else evenly(each, most - 1) for each in lines]
        )
        self._in_world = self.line @ np.array(self.obj.matrix_world.to_3x3()).T
        along = np.linspace(0, shape[1] - 1, most)
        self.attributes = {
            n: _at(along, v) if v.shape[1] > 1 else v for n, v in self.attributes.items()
        }
        for name, gap in (
            saved_format.SURFACES.items() if self._solution.problem.given.reach else ()
        ):
            self.attributes[gap] += dot(self.attributes[name], self.line - _at(along, before))
        self._keep_lengths()

    def _keep_lengths(self) -> None:
        """Have each span that stands alone keep its full length when its line is thinned."""
        if not (self.inputs["Joined"] or self.inputs["Across"]):
            lengths = steps_of(self.line.astype(float)).sum(axis=1, keepdims=True)
            self.attributes[saved_format.FULL_LENGTH] = lengths

    def _draw(self, segments: int) -> None:
        look, solution = self._look, self._solution
        drawing = solution.draw("MESH", segments)
        drawing, _ = model_of(look.settings).annotate(solution.problem, drawing, look.context)
        if isinstance(solution, Played):  # It has no obstacles any more, and its twist has a past.
            own = solution.drawing.attributes
            held = {name: own[name] for name in saved_format.OF_HOLDS if name in own}
            drawing = drawing._replace(attributes={**drawing.attributes, **held})
        else:
            drawing = holds.added(solution.problem, drawing)
        self._in_world, self.line = drawing.lines[0], self.space.localise(drawing.lines[0])
        self.attributes = dict(self.space.localise_data(drawing.attributes))
        self.inputs |= look.run_inputs(self.attributes)
        if not look.is_kinked:
            self._keep_lengths()
        data = data_of(look.cable)
        if isinstance(data, Mesh) and saved_format.EDIT_LENGTH in data.attributes:
            lengths = mesh_arrays.floats(data, saved_format.EDIT_LENGTH)[:: self._segments + 1]
            self.attributes[saved_format.EDIT_LENGTH] = lengths[: len(self.line), None]

    def refine(self, tolerance: float) -> None:
        """Give half the tolerance to the line, and half to the cross-section."""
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
            points, counts = self.space.localise(thinned.points), np.diff(thinned.offsets)
        else:
            if may_thin and not is_redrawn:
                is_kept = thinning.kept(self._in_world, tolerance / 2)
            if may_thin and normals is not None:  # A twist needs points too.
                is_kept |= thinning.kept(self.line + style.radius * normals, tolerance / 2)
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
            mesh_arrays.set_floats(data, name, each, width=each[0].size)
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
        if fewest > budget and not self._light and self._become_light():
            fewest = self.triangles_at(coarse)
        fine = max(self.style.radius / 100, coarse * 1e-5)
        if fewest > budget:
            budget = int(fewest * ROOM_TO_SAG)
        for _ in range(SEARCH_STEPS):
            middle = math.sqrt(fine * coarse)
            if self.triangles_at(middle) <= budget:
                coarse = middle
            else:
                fine = middle
        self.refine(coarse)
        return fewest

    def _become_light(self) -> bool:
        """Have a plain shape with a texture stand in for the style, if one can."""
        look = self._look
        self._light = bundles.light(look) if look.packing else self.style.light(look.parts)
        if self._light:
            recipes = {Place.STYLE: self._light.recipe, Place.BUNDLE: None}
            self.modifiers = stack.fit(self.obj, recipes)
        if look.packing:
            self.inputs |= {
                "Packed": 1,
                "Material": bundles.material(look, self.inputs["Material"]),
            }
        return bool(self._light)

    def mesh(self) -> Mesh:
        """Return a new mesh of it as it is now."""
        data = realize.plain_mesh(self.obj)
        if not self.style.has_surface and data.polygons:
            with realize.editing(data) as shape:  # Drop the bare lines.
                bmesh.ops.delete(shape, geom=[each for each in shape.verts if not each.link_faces])
        is_free = model_of(self._look.settings).has("free end")
        if is_free and saved_format.SWAY_UV in data.attributes:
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


def _at(places: Floats, values: Floats) -> Floats:
    """Read (lines, points, ...) between their points."""
    before = np.minimum(places.astype(int), values.shape[1] - 2)
    share = (places - before).reshape(-1, *[1] * (values.ndim - 2))
    return values[:, before] * (1 - share) + values[:, before + 1] * share


def _free_last_span(data: Any) -> None:
    """Have its sway weight rise all the way to its tip."""
    spans, corners = np.empty(len(data.vertices), np.intc), mesh_arrays.corner_vertices(data)
    data.attributes[saved_format.SPAN].data.foreach_get("value", spans)
    sway, place = (realize.read_uvs(data, n) for n in (saved_format.SWAY_UV, saved_format.PLACE_UV))
    has_data = sway.any(axis=1) | place.any(axis=1)  # What a weight carries has none.
    is_last = (spans[corners] == spans.max()) & has_data
    along, weights = place[is_last, 0], mesh_arrays.floats(data, saved_format.SWAY)
    sway[is_last, 0] = weights[corners[is_last]] = (along - along.min()) / (np.ptp(along) or 1)
    realize.write_uvs(data, saved_format.SWAY_UV, sway)
    mesh_arrays.set_floats(data, saved_format.SWAY, weights)


def _steps_around(radius: float, tolerance: float) -> int:
    """The fewest corners of a polygon that stays within the tolerance of its circle."""
    if tolerance >= radius / 2:
        return 3
    return math.ceil(math.pi / math.acos(1 - max(tolerance / radius, 1e-9)))
