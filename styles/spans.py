"""What every style needs of the centre line: its spans, which way is up, and places along it."""

from typing import NamedTuple

from . import names
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .values import Value

# No rule keeps a cross-section level for every direction of a span without a jump somewhere. Near
# the vertical, the span's heading gives way to this one, which no axis or diagonal runs into.
ODD_HEADING = (0.3714, 0.8285, 0.4191)
# How soon it gives way, as the sine of the angle from the vertical. What is round need not stay
# level, and turns the more slowly for starting early.
LEVEL, ROUND = 0.2, 1.0
GOLDEN = 0.618034  # Its multiples spread evenly, so neighbours never swing together.


class Parts(NamedTuple):
    curves: Value
    instances: Value
    """Poles and hung objects, which go round a style untouched."""


def take_apart(nodes: Builder) -> Parts:
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    return Parts(nodes.geo("MeshToCurve", {"Mesh": parts["Mesh"]}), parts["Instances"])


def smoothed(nodes: Builder, curves: Value) -> Value:
    """For a style with more points than the line, which would show the line's corners."""
    return nodes.geo("CurveSplineType", {0: curves}, spline_type="CATMULL_ROM")


def end_point(nodes: Builder, which: int) -> Value:
    """A span's first point for 0, and its last for -1."""
    index = nodes.geo("PointsOfCurve", {"Sort Index": which})
    inputs = {"Index": index, "Value": nodes.geo("InputPosition")}
    return nodes.geo("FieldAtIndex", {**inputs}, data_type="FLOAT_VECTOR")


def local_direction(nodes: Builder, direction: Value | tuple[float, ...]) -> Value:
    cable = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: cable["Transform"]})[0]
    return nodes.node("FunctionNodeTransformDirection", {0: direction, 1: inverse})[0].unit()


def local_up(nodes: Builder) -> Value:
    return local_direction(nodes, nodes.input("Gravity") * -1)


def phase(nodes: Builder, span: Value) -> Value:
    return (span * GOLDEN + nodes.input("Phase")).apply("FRACT")


def _build_frame(nodes: Builder) -> Value:
    """A span lies in a plane, and a normal at a fixed angle to that plane cannot twist."""
    nodes.step("The span's heading")
    up = nodes.stored(names.UP, local_up(nodes)).unit()
    chord = (end_point(nodes, -1) - end_point(nodes, 0)).unit()
    heading = chord.square_to(up)
    reach = heading.length()

    nodes.step("Near the vertical, keep to a fixed heading")
    fixed = local_direction(nodes, ODD_HEADING).square_to(up).unit()
    steady = heading + fixed * (2 * (nodes.input("Cone", "Float") - reach).at_least(0))
    heading = nodes.switch("VECTOR", reach < 1e-4, heading, steady)
    turn = heading.cross(steady).dot(up).apply("ARCTAN2", heading.dot(steady))
    turn *= chord.dot(up).apply("SIGN")
    span = nodes.capture(nodes.geometry, "CURVE", Across=up.cross(heading).unit(), Turn=turn)

    nodes.step("Normals")
    tangent = nodes.geo("InputTangent")
    normal = span["Across"].square_to(tangent).unit()
    return with_normal(nodes, span[0], normal.turned(tangent, span["Turn"] + nodes.input("Roll")))


FRAME = Recipe("Frame", 1, _build_frame, is_modifier=False)


def framed(nodes: Builder, curves: Value, cone: float, roll: Value | float | None = None) -> Value:
    roll = nodes.input("Roll") if roll is None else roll
    return nodes.group(node_group(FRAME), curves, {"Cone": cone, "Roll": roll})


def with_normal(nodes: Builder, curves: Value, normal: Value) -> Value:
    return nodes.geo("SetCurveNormal", {0: curves, "Normal": normal}, mode="FREE")


def _build_marks(nodes: Builder) -> Value:
    nodes.step("Attributes for shaders")
    share, length = nodes.input("Share", "Float"), nodes.input("Span Length", "Float")
    weight = 4 * share * (1 - share)
    offset = phase(nodes, nodes.input("Span", "Float"))
    metres = share * length * nodes.input("Metres per Unit")
    marked = nodes.store(nodes.geometry, names.DISTANCE, metres)
    marked = nodes.store(nodes.store(marked, names.SWAY, weight), names.PHASE, offset)

    nodes.step("The same as a colour")
    coloured = nodes.store(marked, names.COLOUR, nodes.vector(weight, offset, share), "FLOAT_COLOR")
    marked = nodes.switch("GEOMETRY", nodes.input("Vertex Colour"), marked, coloured)
    marked = nodes.switch("GEOMETRY", nodes.input("Shader Data"), nodes.geometry, marked)
    return nodes.geo("RemoveAttribute", {0: marked, "Name": names.UP})


MARKS = Recipe("Attributes", 1, _build_marks, is_modifier=False)


def marked(nodes: Builder, geometry: Value, span: Value, share: Value, length: Value) -> Value:
    inputs = {"Span": span, "Share": share, "Span Length": length}
    return nodes.group(node_group(MARKS), geometry, {**inputs})


def marked_curves(nodes: Builder, curves: Value) -> Value:
    span, share = nodes.geo("CurveOfPoint"), nodes.geo("SplineParameter")
    return marked(nodes, curves, span, share, full_length(nodes))


def full_length(nodes: Builder) -> Value:
    return nodes.stored(names.FULL_LENGTH, nodes.geo("SplineLength"))


def one_point_each(nodes: Builder, curves: Value, **fields: Value) -> Outputs:
    """A point at the origin for each span, with its number as "Span", its "Length" and `fields`."""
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
    """So many of each point, or none at all if that is over the limit."""
    too_many = nodes.statistic(points, count, "Sum") > limit
    allowed = nodes.switch("GEOMETRY", too_many, points, None)
    made = nodes.node("GeometryNodeDuplicateElements", {0: allowed, "Amount": count})
    return Copies(made[0], made["Duplicate Index"], too_many)


def sample(nodes: Builder, curves: Value, span: Value, share: Value | float) -> Outputs:
    """The "Position", "Tangent" and "Normal" at a share of a span's length."""
    return nodes.node("GeometryNodeSampleCurve", {0: curves, "Factor": share, "Curve Index": span})


def rotation(nodes: Builder, axis: str, direction: Value, normal: Value) -> Value:
    """Turns an axis into a direction, and Y as near to the normal as that allows."""
    inputs = {0: direction, 1: normal}
    kind = "FunctionNodeAxesToRotation"
    return nodes.node(kind, {**inputs}, primary_axis=axis, secondary_axis="Y")[0]
