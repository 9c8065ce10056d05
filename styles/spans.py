"""Nodes that every style needs: splitting the line into spans, framing and sampling them.

A run is a row of spans that a stiff or packed cable passes through without a corner. A frame is the
direction of the cross-section at each point, held as the curve's normal.
"""

import math
from typing import NamedTuple

from .. import saved_format
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .values import Value

# No rule gives a cross-section for every direction of a span without a jump somewhere. Near the
# vertical, the span's heading gives way to this one, which is along no axis or diagonal.
ODD_HEADING = (0.3714, 0.8285, 0.4191)
# Sines of angles from the vertical. Up to the first a span keeps to that heading, so a pendulum
# does not roll. From the second on it is level. The jump lies between them.
SWINGING = (math.sin(math.radians(45)), math.sin(math.radians(53)))
# Cones about the vertical for `framed`, as sines of their half angles. Inside its cone a
# cross-section gives way to `ODD_HEADING`, even with "Keep Level" on.
LEVEL = 0.02  # For ribbons, links and whatever else has a flat side.
ARCHED = 0.2  # For arches.
ROUND = 1.0  # For round sections, which need not stay level.
GOLDEN = 0.618034  # The sway phase from span to span. Its multiples spread evenly over 0 to 1.
# The factor by which a pattern may be stretched or squeezed with no change to its vertex count.
MOST_STRETCH = 1.2
# From this factor on it has its true size again. The ramp between the two avoids a jump.
RECOUNT_STRETCH = 1.4


class SplitGeometry(NamedTuple):
    """A modifier's input geometry, as the centre line and all else."""

    curves: Value
    instances: Value
    """Poles and hung objects, which a style passes on untouched."""


def take_apart(nodes: Builder) -> SplitGeometry:
    """Split the group's geometry into a curve for each span, and instances."""
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    return SplitGeometry(nodes.geo("MeshToCurve", {"Mesh": parts["Mesh"]}), parts["Instances"])


def take_apart_in_runs(nodes: Builder, is_wanted: Value | None = None) -> SplitGeometry:
    """Split the group's geometry into a curve for each run of spans, and instances."""
    parts = take_apart(nodes)
    is_joined = nodes.input("Joined") if is_wanted is None else nodes.input("Joined") * is_wanted
    return parts._replace(curves=joined_runs(nodes, parts.curves, is_joined))


def at_neighbour(nodes: Builder, field: Value, offset: int) -> Value:
    """Return a field at a neighbouring point of the curve, or at this one if there is none."""
    other = nodes.node("GeometryNodeOffsetPointInCurve", {"Offset": offset})
    index = nodes.geo("InputIndex") + other["Is Valid Offset"] * offset
    kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
    return nodes.geo("FieldAtIndex", {"Index": index, "Value": field}, data_type=kind)


def segment(nodes: Builder, side: int) -> Value:
    """Return the segment ahead of a point for 1, or behind it for -1. It is zero at an end."""
    here = nodes.geo("InputPosition")
    return (at_neighbour(nodes, here, side) - here) * side


def bend(nodes: Builder) -> Value:
    """Return the change of unit direction at each point. Its length is 2 sin(angle / 2)."""
    turn = segment(nodes, 1).unit() - segment(nodes, -1).unit()
    return turn * (1 - nodes.geo("CurveEndpointSelection"))


def end_point(nodes: Builder, which: int) -> Value:
    """Return a span's first point for 0, and its last for -1."""
    index = nodes.geo("PointsOfCurve", {"Sort Index": which})
    inputs = {"Index": index, "Value": nodes.geo("InputPosition")}
    return nodes.geo("FieldAtIndex", {**inputs}, data_type="FLOAT_VECTOR")


def local_directions(nodes: Builder, *directions: Value | tuple[float, ...]) -> list[Value]:
    """Return world directions as unit vectors in the cable's space."""
    cable = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: cable["Transform"]})[0]
    kind = "FunctionNodeTransformDirection"
    return [nodes.node(kind, {0: each, 1: inverse})[0].unit() for each in directions]


def local_up(nodes: Builder) -> Value:
    """Return the direction against gravity, in the cable's space."""
    return local_directions(nodes, nodes.input("Gravity") * -1)[0]


def phase(nodes: Builder, span: Value | int) -> Value:
    """Return a span's sway phase, from 0 to 1."""
    return (span * GOLDEN + nodes.input("Phase")).apply("FRACT")


def _build_frame(nodes: Builder) -> Value:
    """Build the inner group that gives each span twist-free normals, as level as can be.

    They are Blender's minimum-twist normals, turned by one angle for each span. A vector that is
    carried along the line has constant coordinates in that frame, so the normal that each point
    would prefer can be averaged over the span in those coordinates.
    """
    nodes.step("Normals without twist")
    curves = nodes.geo("SetCurveNormal", {0: nodes.geometry}, mode="MINIMUM_TWIST")
    ahead = segment(nodes, 1)
    # At the tip of a fold, Blender may have no tangent, or a normal that leans.
    tangent = (nodes.geo("InputTangent") + ahead * 1e-6).unit()
    binormal = tangent.cross(nodes.geo("InputNormal")).unit()
    normal = binormal.cross(tangent)

    nodes.step("The level normal. In a plane, its mean and the rise give the chord's slope")
    gravity, heading = local_directions(nodes, nodes.input("Gravity"), ODD_HEADING)
    up = nodes.attribute_or(saved_format.UP, gravity * -1)
    across = up.cross(ahead)
    rise = up.dot(ahead) - ahead.length() * 1e-5  # This decides for a span that ends at its start.
    slope = nodes.vector(across.dot(normal), across.dot(binormal), rise)
    # Read for a whole span, each of these is its mean.
    point = nodes.capture(curves, Normal=normal, Binormal=binormal, Slope=slope)
    normal, binormal, slope = point["Normal"], point["Binormal"], point["Slope"].unit()
    level = slope * (1, 1, 0)
    reach = level.length()

    nodes.step("A fixed normal of the plumb line, tipped over to each tangent")
    fixed = up.cross(heading)
    third = fixed.cross(up) * slope.dot((0, 0, 1)).apply("SIGN")
    # The terms cancel where the line doubles back, so only the longer leg of a fold counts.
    steady = nodes.vector(
        fixed.dot(normal) - third.dot(binormal), fixed.dot(binormal) + third.dot(normal)
    )

    nodes.step("The one or the other, by the slope")
    share = level_share(nodes, reach, nodes.input("Cone", "Float"), nodes.input("Keep Level"))
    x, y, _ = (level.unit() * share + steady.unit() * (1 - share)).xyz()
    span = nodes.capture(point[0], "CURVE", Turn=y.apply("ARCTAN2", x))
    tangent = normal.cross(binormal)
    turned = normal.rotated(tangent, span["Turn"])

    nodes.step("Sockets and surfaces have the last word")
    held = nodes.vector_attribute(saved_format.NORMAL).perpendicular_to(tangent)
    turned = (held + turned * (1 - 2 * held.length()).at_least(0)).unit()
    return with_normal(nodes, span[0], turned.rotated(tangent, nodes.input("Roll")))


FRAME = Recipe("Frame", 3, _build_frame, is_modifier=False)


def framed(
    nodes: Builder,
    curves: Value,
    cone: float,
    roll: Value | float | None = None,
    keep_level: bool | None = None,
) -> Value:
    """Give curves twist-free normals, which are level outside a `cone` about the vertical."""
    roll = nodes.input("Roll") if roll is None else roll
    level = nodes.input("Keep Level") if keep_level is None else keep_level
    inputs = {"Cone": cone, "Roll": roll, "Keep Level": level}
    return nodes.group(node_group(FRAME), curves, {**inputs})


def level_share(
    nodes: Builder, reach: Value, cone: Value | float, least: Value | float = 0
) -> Value:
    """Return the weight of the level normal against `ODD_HEADING`'s, from 0 to 1.

    `reach` is the sine of the chord's angle from the vertical.
    """
    early = reach / (2 * cone - reach).at_least(reach)
    return _ramp(nodes, reach, SWINGING, least).at_most(early)


def plumb_normal(nodes: Builder, up: Value, sines: tuple[float, float]) -> Value:
    """Return a plumb object's Y: across the cable, or the frame's normal where that is steep."""
    across = nodes.attribute_or(saved_format.UP, up).cross(nodes.geo("InputTangent"))
    share = _ramp(nodes, across.length(), sines)
    return across * share + nodes.geo("InputNormal") * (1 - share)


def _ramp(nodes: Builder, at: Value, ends: tuple[float, float], least: Value | float = 0) -> Value:
    """Map a value from the range `ends` to that from `least` to 1, clamped."""
    inputs = {"Value": at, "From Min": ends[0], "From Max": ends[1], "To Min": least}
    return nodes.node("ShaderNodeMapRange", {**inputs})[0]


def with_normal(nodes: Builder, curves: Value, normal: Value) -> Value:
    """Set the curves' normals."""
    return nodes.geo("SetCurveNormal", {0: curves, "Normal": normal}, mode="FREE")


def full_length(nodes: Builder) -> Value:
    """Return a span's true length, which is stored if a game mesh has thinned its points."""
    return nodes.attribute_or(saved_format.FULL_LENGTH, nodes.geo("SplineLength"))


def steadied(nodes: Builder, name: str, present: Value) -> Value:
    """Return the length or count that a pattern goes by: as stored at the last edit, or `present`.

    While the two are close, the stored one holds and the pattern stretches. So a cable that only
    swings keeps its number of vertices, which motion blur needs. One that grows or shrinks more
    eases over to the present one, and so gains or loses ribs, copies, kinks and ties.
    """
    stored = nodes.attribute_or(name, present)
    ratio = present.at_least(stored) / present.at_most(stored).at_least(1e-9)
    weight = _ramp(nodes, ratio, (MOST_STRETCH, RECOUNT_STRETCH))
    return stored * (1 - weight) + present * weight


def pattern_length(nodes: Builder) -> Value:
    """Return the length of a span by which its kinks and ties are counted."""
    return steadied(nodes, saved_format.EDIT_LENGTH, nodes.geo("SplineLength"))


def one_point_each(nodes: Builder, curves: Value, **fields: Value) -> Outputs:
    """Return a point for each span, with its "Span" number, its "Length" and `fields`."""
    index = nodes.geo("InputIndex")
    sampled = {
        name: nodes.geo("SampleIndex", {0: curves, "Value": field, "Index": index}, domain="CURVE")
        for name, field in {"Length": full_length(nodes), **fields}.items()
    }
    points = nodes.geo("Points", {"Count": nodes.count(curves, "CURVE", "Spline")})
    return nodes.capture(points, "POINT", Span=index, **sampled)


class Copies(NamedTuple):
    """The result of `copies`."""

    points: Value
    number: Value
    """Each copy's index among those of its point."""
    too_many: Value


def copies(nodes: Builder, points: Value, count: Value | int, limit: Value | int) -> Copies:
    """Duplicate each point `count` times, or return none if the total is over the limit."""
    too_many = nodes.statistic(points, count, "Sum") > limit
    allowed = nodes.switch("GEOMETRY", too_many, points, None)
    made = nodes.node("GeometryNodeDuplicateElements", {0: allowed, "Amount": count})
    return Copies(made[0], made["Duplicate Index"], too_many)


def sample(
    nodes: Builder,
    curves: Value,
    span: Value | int,
    share: Value | float,
    field: Value | None = None,
) -> Outputs:
    """Read the "Position", "Tangent", "Normal" and a field's "Value" at a share of a span."""
    inputs = {0: curves, "Factor": share, "Curve Index": span}
    if field is not None:
        inputs["Value"] = field
    kind = "FLOAT_VECTOR" if field is None or field.is_vector else "FLOAT"
    return nodes.node("GeometryNodeSampleCurve", inputs, data_type=kind)


def rotation(nodes: Builder, axis: str, direction: Value, normal: Value) -> Value:
    """Return the rotation that takes an axis to a direction, and Y nearest to the normal."""
    inputs = {0: direction, 1: normal}
    kind = "FunctionNodeAxesToRotation"
    return nodes.node(kind, {**inputs}, primary_axis=axis, secondary_axis="Y")[0]


def joined_runs(nodes: Builder, curves: Value, is_joined: Value) -> Value:
    """Join the spans of each run into one curve, if `is_joined`."""
    return nodes.switch("GEOMETRY", is_joined, curves, nodes.group(node_group(_RUNS), curves))


def span_number(nodes: Builder) -> Value:
    """Return the number of the span that each point of a curve belongs to."""
    own = (nodes.geo("CurveOfPoint") / nodes.input("Bundle")).apply("FLOOR")
    return nodes.attribute_or(saved_format.SPAN, own)


def with_span_numbers(nodes: Builder, curves: Value) -> Value:
    """Store each point's `span_number`, so that it survives joining or copying curves."""
    return nodes.store(curves, saved_format.SPAN, span_number(nodes), "INT")


def sway_weight(share: Value) -> Value:
    """Return the sway weight at a share of a span: 0 at its anchors, and 1 half way."""
    return 4 * share * (1 - share)


def _build_runs(nodes: Builder) -> Value:
    nodes.step("Each anchor stays still in an engine's wind")
    along = nodes.node("GeometryNodeSplineParameter")
    weight = nodes.attribute_or(saved_format.SWAY, sway_weight(along["Factor"]))
    curves = with_span_numbers(nodes, nodes.store(nodes.geometry, saved_format.SWAY, weight))

    nodes.step("One point at each inner anchor, and a curve through all")
    # Resampling leaves them a little off their whole numbers.
    run, order = (
        nodes.attribute(name).apply("ROUND") for name in (saved_format.RUN, saved_format.RUN_ORDER)
    )
    is_double = (along["Index"] < 1) * order
    kept = nodes.geo("DeleteGeometry", {0: curves, "Selection": is_double})
    points = nodes.geo("MeshToPoints", {0: nodes.geo("CurveToMesh", {0: kept})})
    inputs = {"Curve Group ID": run, "Weight": order}
    return nodes.geo("PointsToCurves", {0: points, **inputs})


_RUNS = Recipe("Runs", 2, _build_runs, is_modifier=False)


class PlanarFrame(NamedTuple):
    """The frame of a span that hangs in an upright plane."""

    across: Value
    """The normal of a span's plane."""
    turn: Value
    """The angle about the tangent from `across` to the cross-section's normal."""


def span_chord(nodes: Builder) -> Value:
    """Return the vector from each span's start to its end, as a field."""
    return nodes.on_domain("CURVE", end_point(nodes, -1) - end_point(nodes, 0))


def single_chord(nodes: Builder, curve: Value) -> Value:
    """Return the chord of a cable's only span, as a single value."""
    here, last = nodes.geo("InputPosition"), nodes.count(curve, "CURVE") - 1
    return nodes.at_index(curve, here, last) - nodes.at_index(curve, here, 0)


def planar_frame(nodes: Builder, chord: Value, cone: float) -> PlanarFrame:
    """Return what `framed` gives for a span in an upright plane, in closed form.

    Lean groups use it. A node costs as much for each object however small its geometry, and one
    that handles geometry costs as much as twenty Math nodes, so this has no inner group and no
    capture. A normal at a fixed angle to a plane cannot twist.
    """
    up, heading = local_directions(nodes, nodes.input("Gravity") * -1, ODD_HEADING)
    fixed = up.cross(heading).unit()
    level = up.cross(chord.unit())
    across, reach = (level + fixed * 1e-6).unit(), level.length()
    way = (up.dot(chord) > 1e-30) * 2 - 1
    share = level_share(nodes, reach, cone)
    x = share + (1 - share) * fixed.dot(across)
    y = (1 - share) * way * fixed.cross(across).dot(up) * -1
    return PlanarFrame(across, y.apply("ARCTAN2", x) + nodes.input("Roll"))
