"""Strands laid to the right around the centre line."""

import math
from collections.abc import Sequence

import numpy as np

from .. import saved_format
from ..settings import Whole, distance
from ..solver.arrays import Floats
from . import materials, spans, sweep
from .builder import Builder
from .groups import Recipe
from .style import Budget, Inputs, Lines, Parts, Style, over
from .values import Value

LAY = 7.0  # In radii. Three-strand rope is laid at about 3.5 diameters.
SQUEEZE = 1.2  # Strands are this much thicker than would fit, as they press into each other.
FEWEST_STEPS = 4  # With fewer to a turn, strands would fall apart.


def _build(nodes: Builder) -> Value:
    nodes.step("Cross-section")
    section = _section(nodes)

    nodes.step("Enough points for the twist")
    parts = spans.take_apart(nodes)
    turns = nodes.geo("SplineLength") / nodes.input("Lay Length")
    steps = (
        (nodes.stored(saved_format.EXTENT, turns) * nodes.input("Steps")).apply("CEIL").at_least(1)
    )
    total = nodes.statistic(parts.curves, steps + 1, "Sum", "CURVE")
    too_many = total * nodes.count(section, "CURVE") > nodes.input("Vertex Limit")
    fine = nodes.geo("ResampleCurve", {0: spans.smoothed(nodes, parts.curves), "Count": steps + 1})
    curves = nodes.switch("GEOMETRY", too_many, fine, parts.curves)

    nodes.step("Twist")
    most = (nodes.node("GeometryNodeSplineLength")["Point Count"] - 1) / FEWEST_STEPS
    twist = nodes.geo("SplineParameter") * turns.at_most(most) * math.tau
    curves = spans.framed(nodes, curves, spans.ROUND, twist + nodes.input("Roll"))
    rope = sweep.swept(nodes, spans.marked_curves(nodes, curves), section)
    return nodes.join(parts.instances, rope)


def _section(nodes: Builder) -> Value:
    radius, strands = nodes.input("Radius"), nodes.input("Strands")
    wedge = (math.pi / strands).apply("SINE")
    thickness = radius * SQUEEZE * wedge / (1 + wedge)
    angle = nodes.geo("InputIndex") * math.tau / strands
    centre = nodes.vector(angle.apply("COSINE"), angle.apply("SINE")) * (radius - thickness)
    centres = nodes.geo("Points", {"Count": strands, "Position": centre})
    inputs = {
        "Points": centres,
        "Instance": sweep.circle(nodes, thickness),
        "Rotation": nodes.vector(0, 0, angle + math.pi),  # Each seam faces the core.
    }
    return nodes.geo("RealizeInstances", {0: nodes.geo("InstanceOnPoints", {**inputs})})


class Rope(Style):
    label, description, number = "Rope", "Twisted strands", 3
    recipe = Recipe("Rope", 2, _build)
    finish, subdivides = materials.HEMP, True

    rope_strands = Whole(
        "Strands", "The number of strands twisted together", default=3, min=2, max=24
    )
    lay_length = distance("Lay Length", "The length of one full twist. 0 suits it to the radius")

    def fields(self) -> Sequence[str]:
        return "rope_strands", "lay_length", "sides", "caps"

    def inputs(self, parts: Parts) -> Inputs:
        return {"Strands": self.rope_strands, "Lay Length": self._lay, "Steps": self.steps}

    def budget(self, lines: Lines, parts: Parts) -> Budget:
        steps = np.maximum(np.ceil(self.extent(lines.lengths) * self.steps), 1)
        return Budget((steps + 1).sum() * self.rope_strands * self.sides)

    def extent(self, lengths: Floats) -> Floats:
        return over(lengths, self._lay)

    @property
    def _lay(self) -> float:
        return self.lay_length or LAY * self.radius
