"""What every style needs of the centre line: its spans, which way is up, and places along it."""

import math
from typing import NamedTuple

from .. import saved_format
from . import runs
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .values import Value

# No rule gives a cross-section for every direction of a span without a jump somewhere. Near the
# vertical, the span's heading gives way to this one, which no axis or diagonal runs into.
ODD_HEADING = (0.3714, 0.8285, 0.4191)
# Sines of angles from the vertical. Up to the first a span keeps to that heading, so a pendulum
# does not roll. From the second on it is level. The jump lies between them.
SWINGING = (math.sin(math.radians(45)), math.sin(math.radians(53)))
# The sine at which the heading starts to give way in any case. What is round need not stay level.
LEVEL, ARCHED, ROUND = 0.02, 0.2, 1.0
GOLDEN = 0.618034  # Its multiples spread evenly, so neighbours never swing together.
# The factor by which a pattern may be stretched or squeezed with no change to its vertex count.
MOST_STRETCH = 1.2
# From this factor on it has its true size again. The ramp between the two avoids a jump.
RECOUNT_STRETCH = 1.4


class Parts(NamedTuple):
    curves: Value
    instances: Value
    """Poles and hung objects, which go round a style untouched."""


def take_apart(nodes: Builder) -> Parts:
    """Split the group's geometry into a curve for each span, and instances."""
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    return Parts(nodes.geo("MeshToCurve", {"Mesh": parts["Mesh"]}), parts["Instances"])


def take_apart_in_runs(nodes: Builder, is_wanted: Value | None = None) -> Parts:
    """Do the same, but with one curve where spans run on into each other."""
    parts = take_apart(nodes)
    is_joined = nodes.input("Joined") if is_wanted is None else nodes.input("Joined") * is_wanted
    return parts._replace(curves=runs.joined(nodes, parts.curves, is_joined))


def beside(nodes: Builder, field: Value, offset: int) -> Value:
    """Return a field at a neighbouring point of the curve, or at this one if there is none."""
    other = nodes.node("GeometryNodeOffsetPointInCurve", {"Offset": offset})
    index = nodes.geo("InputIndex") + other["Is Valid Offset"] * offset
    kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
    return nodes.geo("FieldAtIndex", {"Index": index, "Value": field}, data_type=kind)


def step(nodes: Builder, side: int) -> Value:
    """Return the segment ahead of a point for 1, and the one behind it for -1. Zero at an end."""
    here = nodes.geo("InputPosition")
    return (beside(nodes, here, side) - here) * side


def bend(nodes: Builder) -> Value:
    """Return the change of direction at each point. It is twice the sine of half the angle long."""
    turn = step(nodes, 1).unit() - step(nodes, -1).unit()
    return turn * (1 - nodes.geo("CurveEndpointSelection"))


def end_point(nodes: Builder, which: int) -> Value:
    """Return a span's first point for 0, and its last for -1."""
    index = nodes.geo("PointsOfCurve", {"Sort Index": which})
    inputs = {"Index": index, "Value": nodes.geo("InputPosition")}
    return nodes.geo("FieldAtIndex", {**inputs}, data_type="FLOAT_VECTOR")


def local_directions(nodes: Builder, *directions: Value | tuple[float, ...]) -> list[Value]:
    """Turn world directions into the cable's space."""
    cable = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: cable["Transform"]})[0]
    kind = "FunctionNodeTransformDirection"
    return [nodes.node(kind, {0: each, 1: inverse})[0].unit() for each in directions]


def local_up(nodes: Builder) -> Value:
    """Return the direction against gravity, in the cable's space."""
    return local_directions(nodes, nodes.input("Gravity") * -1)[0]


def phase(nodes: Builder, span: Value | int) -> Value:
    """Return where a span is in its swing, from 0 to 1."""
    return (span * GOLDEN + nodes.input("Phase")).apply("FRACT")


def _build_frame(nodes: Builder) -> Value:
    """Blender's normals of minimum twist, turned by one angle for each span.

    Such normals carry a vector along the line as two constant numbers. So what each point would
    like for its normal can be averaged over the span in those numbers.
    """
    nodes.step("Normals without twist")
    curves = nodes.geo("SetCurveNormal", {0: nodes.geometry}, mode="MINIMUM_TWIST")
    ahead = step(nodes, 1)
    # At the tip of a fold, Blender may have no tangent, or a normal that leans.
    tangent = (nodes.geo("InputTangent") + ahead * 1e-6).unit()
    binormal = tangent.cross(nodes.geo("InputNormal")).unit()
    normal = binormal.cross(tangent)

    nodes.step("The level normal. In a plane, its mean and the rise give the chord's slope")
    gravity, heading = local_directions(nodes, nodes.input("Gravity"), ODD_HEADING)
    up = nodes.stored(saved_format.UP, gravity * -1)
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
    x, y, _ = (level.unit() * share + steady.unit() * (1 - share)).parts()
    span = nodes.capture(point[0], "CURVE", Turn=y.apply("ARCTAN2", x))
    tangent = normal.cross(binormal)
    turned = normal.turned(tangent, span["Turn"])

    nodes.step("Sockets and surfaces have the last word")
    held = nodes.vector_attribute(saved_format.NORMAL).square_to(tangent)
    turned = (held + turned * (1 - 2 * held.length()).at_least(0)).unit()
    return with_normal(nodes, span[0], turned.turned(tangent, nodes.input("Roll")))


FRAME = Recipe("Frame", 3, _build_frame, is_modifier=False)


def framed(
    nodes: Builder,
    curves: Value,
    cone: float,
    roll: Value | float | None = None,
    keep_level: bool | None = None,
) -> Value:
    """Give curves normals without twist, level outside a cone about the vertical."""
    roll = nodes.input("Roll") if roll is None else roll
    level = nodes.input("Keep Level") if keep_level is None else keep_level
    inputs = {"Cone": cone, "Roll": roll, "Keep Level": level}
    return nodes.group(node_group(FRAME), curves, {**inputs})


def level_share(
    nodes: Builder, reach: Value, cone: Value | float, least: Value | float = 0
) -> Value:
    """Return how level a span is kept, from the sine of its chord's angle from the vertical."""
    early = reach / (2 * cone - reach).at_least(reach)
    return _ramp(nodes, reach, SWINGING, least).at_most(early)


def plumb_normal(nodes: Builder, up: Value, sines: tuple[float, float]) -> Value:
    """Return a plumb object's Y: across the cable, or the frame's normal where that is steep."""
    across = nodes.stored(saved_format.UP, up).cross(nodes.geo("InputTangent"))
    share = _ramp(nodes, across.length(), sines)
    return across * share + nodes.geo("InputNormal") * (1 - share)


def _ramp(nodes: Builder, at: Value, ends: tuple[float, float], least: Value | float = 0) -> Value:
    inputs = {"Value": at, "From Min": ends[0], "From Max": ends[1], "To Min": least}
    return nodes.node("ShaderNodeMapRange", {**inputs})[0]


def with_normal(nodes: Builder, curves: Value, normal: Value) -> Value:
    """Set the curves' normals."""
    return nodes.geo("SetCurveNormal", {0: curves, "Normal": normal}, mode="FREE")


def full_length(nodes: Builder) -> Value:
    """Return a span's length before any thinning."""
    return nodes.stored(saved_format.FULL_LENGTH, nodes.geo("SplineLength"))


def steadied(nodes: Builder, name: str, present: Value) -> Value:
    """Return the length or count that a pattern goes by: as stored at the last edit, or `present`.

    While the two are close, the stored one holds and the pattern stretches. So a cable that only
    swings keeps its number of vertices, which motion blur needs. One that grows or shrinks more
    eases over to the present one, and so gains or loses ribs, copies, kinks and ties.
    """
    stored = nodes.stored(name, present)
    ratio = present.at_least(stored) / present.at_most(stored).at_least(1e-9)
    weight = _ramp(nodes, ratio, (MOST_STRETCH, RECOUNT_STRETCH))
    return stored * (1 - weight) + present * weight


def pattern_length(nodes: Builder) -> Value:
    """Return the length of a span by which its kinks and ties are counted."""
    return steadied(nodes, saved_format.EDIT_LENGTH, nodes.geo("SplineLength"))


def one_point_each(nodes: Builder, curves: Value, **fields: Value) -> Outputs:
    """Make a point for each span, with its number as "Span", its "Length" and `fields`."""
    index = nodes.geo("InputIndex")
    sampled = {
        name: nodes.geo("SampleIndex", {0: curves, "Value": field, "Index": index}, domain="CURVE")
        for name, field in {"Length": full_length(nodes), **fields}.items()
    }
    points = nodes.geo("Points", {"Count": nodes.count(curves, "CURVE", "Spline")})
    return nodes.capture(points, "POINT", Span=index, **sampled)


class Copies(NamedTuple):
    points: Value
    number: Value
    """Within the span."""
    too_many: Value


def copies(nodes: Builder, points: Value, count: Value | int, limit: Value | int) -> Copies:
    """Make so many of each point, or none at all if that is over the limit."""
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
    """Turn an axis into a direction, and Y as near to the normal as that allows."""
    inputs = {0: direction, 1: normal}
    kind = "FunctionNodeAxesToRotation"
    return nodes.node(kind, {**inputs}, primary_axis=axis, secondary_axis="Y")[0]
