"""The Rope style: plies that are twisted round the centre line, in a right-hand lay."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import saved_format
from ..fields import automatic
from ..settings import Whole, distance
from ..solver.arrays import Floats
from . import marks, materials, smooth, spans, sweep
from .builder import Builder
from .groups import Recipe
from .light import shapes
from .style import Budget, Inputs, LineSizes, PartReader, Style, safe_divide
from .values import Value

LAY = 7.0  # The automatic Lay Length, in radii. Real rope is laid at about 3.5 diameters.
SQUEEZE = 1.2  # Plies are this much thicker than would fit, as they press into each other.
MEAN_RADIUS = 0.92  # Of the rope's outline, as a share of the greatest radius.
FEWEST_STEPS = 4  # Segments in one twist. With fewer, the plies would fall apart.


class _Section(NamedTuple):
    """A rope's cross-section, and its sizes."""

    curve: Value
    faces: Value
    """The number of faces across each ply."""
    points: Value
    share: Value
    """The share of a ply's circumference that shows."""


def _build(nodes: Builder) -> Value:
    nodes.step("Cross-section")
    section = _section(nodes)

    nodes.step("Enough points for the twist")
    parts = spans.take_apart_in_runs(nodes)
    turns = nodes.geo("SplineLength") / nodes.input("Lay Length")
    steps = (
        (nodes.attribute_or(saved_format.EXTENT, turns) * nodes.input("Steps"))
        .apply("CEIL")
        .at_least(1)
    )
    # The twist goes by the present length, so a rope that has grown needs only more points. They
    # double, so that few frames change the number of vertices.
    fewest = turns * (nodes.input("Steps") / 2).at_least(FEWEST_STEPS)
    doublings = (fewest / steps).at_least(1).apply("LOGARITHM", 2).apply("CEIL")
    steps *= (doublings * math.log(2)).apply("EXPONENT").apply("ROUND")
    total = nodes.statistic(parts.curves, steps + 1, "Sum", "CURVE")
    too_many = total * section.points > nodes.input("Vertex Limit")
    line = spans.framed(nodes, parts.curves, spans.ROUND)
    fine = nodes.geo("ResampleCurve", {0: smooth.smoothed(nodes, line), "Count": steps + 1})
    curves = nodes.switch("GEOMETRY", too_many, fine, line)

    nodes.step("Twist")
    most = (nodes.node("GeometryNodeSplineLength")["Point Count"] - 1) / FEWEST_STEPS
    twist = nodes.geo("SplineParameter") * turns.at_most(most) * math.tau
    tangent = nodes.geo("InputTangent")
    normal = nodes.geo("InputNormal").perpendicular_to(tangent).unit().rotated(tangent, twist)
    curves = marks.marked_curves(nodes, spans.with_normal(nodes, curves, normal))

    nodes.step("Sweep. V goes across the share of each strand that shows")
    rope = sweep.bare(nodes, curves, section.curve, nodes.input("Caps"))
    along = marks.u_along_run(nodes)
    around = sweep.even_v(nodes, section.faces, section.share * -1)
    rope = sweep.with_uvs(nodes, rope, along, sweep.unmirrored(nodes, around))
    rope = sweep.with_cap_uvs(nodes, rope, along, sweep.even_turn(nodes, section.points) * -1)
    rope = nodes.geo("FlipFaces", {0: rope})
    rope = sweep.within_limit(nodes, curves, section.curve, sweep.with_cable_material(nodes, rope))
    return nodes.join(parts.instances, rope)


def _faces(sides: int, strands: int) -> int:
    """Return the number of faces across one ply, to be about as smooth as a tube of `sides`."""
    return max((5 * sides + 3) // (4 * min(strands, 3)), 2)


def _section(nodes: Builder) -> _Section:
    """Return the rope's outline: an arc of each ply, from one groove to the next.

    It runs against the twist, which makes the mesh inside out. But Blender then splits each slanted
    face along its short diagonal, and the long one would cut notches into the outline.
    """
    radius, strands = nodes.input("Radius"), nodes.input("Strands")
    faces = (5 * nodes.input("Sides") + 3) / (4 * strands.at_most(3))  # As in `_faces`.
    faces = faces.apply("FLOOR").at_least(2)
    wedge = (math.pi / strands).apply("SINE")
    thickness = SQUEEZE * wedge / (1 + wedge)
    reach = math.pi / strands + ((1 - thickness) * wedge / thickness).apply("ARCSINE")

    index = nodes.geo("InputIndex")
    step = index.apply("MODULO", faces)
    angle = reach * (2 * step / faces - 1)
    arc = nodes.vector(angle.apply("COSINE"), angle.apply("SINE")) * thickness
    place = (arc + nodes.vector(1 - thickness, 0)) * radius
    place = place.rotated((0, 0, 1), (index - step) / faces * math.tau / strands)

    ring = nodes.geo("CurvePrimitiveCircle", {"Resolution": (points := faces * strands)})
    ring = nodes.geo("SetPosition", {0: ring, "Position": place * (1, -1, 1)})
    # Vector handles make sharp edges along the grooves.
    ring = nodes.geo("CurveSplineType", {0: ring}, spline_type="BEZIER")
    ring = nodes.geo("CurveSetHandles", {0: ring, "Selection": step}, handle_type="AUTO")
    ring = nodes.geo("SetSplineResolution", {0: ring, "Resolution": 1})
    return _Section(ring, faces, points, reach / math.pi)


class Rope(Style):
    label, description, number = "Rope", "Twisted strands", 3
    recipe = Recipe("Rope", 5, _build)
    finish, subdivides = materials.HEMP, True

    rope_strands = Whole(
        "Plies", "The number of plies that are twisted into the rope", default=3, min=2, max=24
    )
    lay_length = distance(
        "Lay Length",
        "The length of rope in one full twist. 0 suits it to the radius",
        zero=automatic("Lay Length"),
    )

    def fields(self) -> Sequence[str]:
        return "rope_strands", "lay_length", "sides", "caps"

    def inputs(self, parts: PartReader) -> Inputs:
        return {"Strands": self.rope_strands, "Lay Length": self._lay, "Steps": self.steps}

    def light(self, parts: PartReader) -> shapes.LowPolyShape:
        plies = self.rope_strands
        return shapes.LowPolyShape(shapes.ROPE, MEAN_RADIUS * self.radius, self._lay / plies, plies)

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        steps = np.maximum(np.ceil(self.extent(lines.run_lengths) * self.steps), 1)
        return Budget((steps + 1).sum() * self.rope_strands * _faces(self.sides, self.rope_strands))

    def extent(self, lengths: Floats) -> Floats:
        return safe_divide(lengths, self._lay)

    @property
    def _lay(self) -> float:
        return self.lay_length or LAY * self.radius
