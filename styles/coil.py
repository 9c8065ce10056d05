"""The Coil style: a wire wound round the centre line, with a straight lead at each end."""

import math
from collections.abc import Sequence

from .. import saved_format
from ..fields import automatic
from ..settings import Use, Whole, distance
from . import marks, smooth, spans, sweep
from .builder import Builder
from .groups import Recipe
from .light import shapes
from .style import Budget, Inputs, LineSizes, OuterRadius, PartReader, Style
from .values import Value

# The automatic sizes, in radii of the wire. They give a cord that is a little pulled out.
REACH = 3.5  # Coil Radius.
LEAD = 20.0  # The straight length at each end.
PITCH = 3.2  # From one turn to the next.


def _lead_steps(points: int) -> int:
    """Return the segments in each lead. A finer line gets more, since it may bend there."""
    return max((points - 9) // 4, 6)


def _build(nodes: Builder) -> Value:
    nodes.step("Points for the leads and the turns")
    parts, turns = spans.take_apart(nodes), nodes.input("Turns")
    line = smooth.smoothed(nodes, spans.framed(nodes, parts.curves, spans.ROUND))
    steps = turns * nodes.input("Steps")
    lines = nodes.count(parts.curves, "CURVE", "Spline")
    points = nodes.count(parts.curves, "CURVE") / lines
    lead_steps = ((points - 9) / 4).apply("FLOOR").at_least(6)  # As in `_lead_steps`.
    count = steps + 2 * lead_steps + 1
    total = count * lines * nodes.input("Wire Sides")
    wire = nodes.geo("ResampleCurve", {0: parts.curves, "Count": count})

    nodes.step("Each point's place along the span")
    index = nodes.node("GeometryNodeSplineParameter")["Index"] - lead_steps
    wound = (index / steps).at_least(0).at_most(1)
    in_leads = (index.at_most(0) + (index - steps).at_least(0)) / lead_steps
    length = nodes.geo("SplineLength")
    lead = shapes.lead_share(nodes, length)
    share = lead * (1 + in_leads) + wound * (1 - 2 * lead)
    place = nodes.capture(wire, Share=share, Length=length)

    nodes.step("Wind it, opening out over the first and last turn")
    span = nodes.geo("CurveOfPoint")
    centre = spans.sample(nodes, line, span, place["Share"])
    outward = centre["Normal"].rotated(centre["Tangent"], wound * turns * math.tau)
    inputs = {
        "Value": wound.at_most(1 - wound) * turns,
        "To Max": nodes.input("Coil Radius") * shapes.coil_width(nodes, place["Length"]),
    }
    reach = nodes.node("ShaderNodeMapRange", {**inputs}, interpolation_type="SMOOTHSTEP")[0]
    wire = nodes.geo("SetPosition", {0: place[0], "Position": centre["Position"] + outward * reach})

    nodes.step("Thickness")
    wire = spans.with_normal(
        nodes, wire, outward.perpendicular_to(nodes.geo("InputTangent")).unit()
    )
    wire = marks.marked(nodes, wire, span, place["Share"], place["Length"], parts.curves)
    plain = marks.without_frame_data(nodes, parts.curves)
    wire = nodes.switch("GEOMETRY", total > nodes.input("Vertex Limit"), wire, plain)
    metres = nodes.node("GeometryNodeSplineParameter")["Length"] * nodes.input("Metres per Unit")
    wire = nodes.switch(
        "GEOMETRY",
        nodes.input("Runs On"),
        wire,
        marks.with_starts(nodes, marks.remove_attribute(nodes, wire, saved_format.FULL_LENGTH)),
    )
    measured = nodes.capture(
        wire, Along=(metres + nodes.attribute(saved_format.START)).apply("ABSOLUTE")
    )
    section = sweep.circle(nodes, nodes.input("Radius"), nodes.input("Wire Sides"))
    cord = sweep.swept(nodes, measured[0], section, {"Along": measured["Along"]})
    return nodes.join(parts.instances, cord)


class Coil(Style):
    label, description, number = "Coil", "A telephone cord. The radius is that of its wire", 5
    recipe = Recipe("Coil", 4, _build)
    subdivides = True

    coil_turns = Whole(
        "Turns",
        "The coil's turns in each span. 0 counts them from the length",
        min=0,
        max=100_000,
        soft_max=500,
        use=Use.DERIVED,
        without=Use.PRESET,
    )
    coil_radius = distance(
        "Coil Radius",
        "The radius of the coil's turns. 0 suits it to the wire",
        zero=automatic("Coil Radius"),
    )
    coil_lead = distance(
        "Leads",
        "The straight length at each end of the coil. 0 suits it to the wire",
        zero=automatic("Lead"),
    )

    coil_length = distance(
        "",
        "The span's length at which the coil has its radius",
        use=Use.HIDDEN | Use.DERIVED,
        without=Use.KEYED | Use.KEYWORD | Use.PRESET,
    )

    def changed(self, name: str) -> None:
        if name in ("coil_turns", "coil_radius", "coil_lead"):
            self.coil_length = 0

    def fields(self) -> Sequence[str]:
        return "coil_turns", "coil_radius", "coil_lead", "sides", "caps"

    def inputs(self, parts: PartReader) -> Inputs:
        sizes = {"Coil Radius": self.turn_radius, "Lead": self._lead, "Wire Sides": self.wire_sides}
        return {
            "Turns": max(self.coil_turns, 1),
            "Steps": self.steps,
            "Rest Length": self.coil_length,
            **sizes,
        }

    def light(self, parts: PartReader) -> shapes.LowPolyShape:
        return shapes.LowPolyShape(shapes.COIL, self.turn_radius + self.radius / 2)

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        return Budget(
            lines.spans
            * (self.coil_turns * self.steps + 2 * _lead_steps(lines.points) + 1)
            * self.wire_sides
        )

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        return OuterRadius(self.radius, self.turn_radius)

    def derive(self, lines: LineSizes) -> None:
        if not self.coil_turns:
            length = lines.lengths.sum() / max(lines.spans, 1)
            wound = max(length - 2 * self._lead, 0.4 * length)
            self.coil_turns = round(min(1000, max(3, wound / (PITCH * self.radius or 1))))
        if not self.coil_length:
            self.coil_length = float(lines.lengths.max(initial=0))

    @property
    def turn_radius(self) -> float:
        return self.coil_radius or REACH * self.radius

    @property
    def _lead(self) -> float:
        return self.coil_lead or LEAD * self.radius
