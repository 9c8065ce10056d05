"""The Corrugated style: a ribbed hose."""

from collections.abc import Sequence

import numpy as np

from .. import saved_format
from ..fields import automatic
from ..settings import distance
from ..solver.arrays import Floats
from . import marks, smooth, spans, sweep
from .builder import Builder
from .groups import Recipe
from .light import shapes
from .style import Budget, Inputs, LineSizes, PartReader, Style, safe_divide
from .values import Value

PITCH = 0.7  # The automatic Rib Pitch, in radii.
GROOVE = 0.2  # The depth of a groove, in radii.
STEPS = 4  # Two points on a rib, and two in the groove.


def _build(nodes: Builder) -> Value:
    nodes.step("A whole number of ribs, with one at each end")
    parts, section = spans.take_apart_in_runs(nodes), sweep.circle(nodes, nodes.input("Radius"))
    ribs = nodes.geo("SplineLength") / nodes.input("Rib Pitch")
    count = spans.steadied(nodes, saved_format.EXTENT, ribs).apply("CEIL") * STEPS + 2
    total = nodes.statistic(parts.curves, count, "Sum", "CURVE") * nodes.input("Sides")
    line = spans.framed(nodes, parts.curves, spans.ROUND)
    fine = nodes.geo("ResampleCurve", {0: smooth.smoothed(nodes, line), "Count": count})

    nodes.step("Grooves")
    is_groove = nodes.node("GeometryNodeSplineParameter")["Index"].apply("MODULO", STEPS) > 1.5
    scale = nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0) * (1 - is_groove * GROOVE)
    fine = nodes.store(fine, saved_format.RADIUS_SCALE, scale)
    curves = nodes.switch("GEOMETRY", total > nodes.input("Vertex Limit"), fine, line)
    hose = sweep.swept(nodes, marks.marked_curves(nodes, curves), section)
    return nodes.join(parts.instances, hose)


class Corrugated(Style):
    label, description, number = "Corrugated", "A ribbed hose or conduit", 8
    recipe = Recipe("Corrugated", 3, _build)
    subdivides = True

    rib_pitch = distance(
        "Rib Pitch",
        "The length of hose from one rib to the next. 0 suits it to the radius",
        zero=automatic("Rib Pitch"),
    )

    def fields(self) -> Sequence[str]:
        return "rib_pitch", "sides", "caps"

    def inputs(self, parts: PartReader) -> Inputs:
        return {"Rib Pitch": self._pitch}

    def light(self, parts: PartReader) -> shapes.LowPolyShape:
        return shapes.LowPolyShape(shapes.HOSE, (1 - GROOVE / 4) * self.radius, self._pitch)

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        return Budget((np.ceil(self.extent(lines.run_lengths)) * STEPS + 2).sum() * self.sides)

    def extent(self, lengths: Floats) -> Floats:
        return safe_divide(lengths, self._pitch)

    @property
    def _pitch(self) -> float:
        return self.rib_pitch or PITCH * self.radius
