"""Stores the marks: the attributes that every style offers to shaders.

They are the distance along the span, the sway weight and phase, and the span and strand numbers.
"""

from .. import saved_format
from . import spans
from .builder import Builder, NodeInputs
from .groups import Recipe, node_group
from .values import Value

_MARKED_BY = "Span", "Share", "Span Length", "Weight"
# The roles for `marked`. Each names the input that says whether a curve is a whole run of spans.
ON_STYLE, HUNG, AT_ANCHOR = "Joined", "Across", ""


def with_marks(
    nodes: Builder,
    geometry: Value,
    span: Value | int,
    share: Value,
    length: Value,
    weight: Value | None = None,
) -> Value:
    """Store the distance, the sway weight and the phase. `span` counts each loose strand."""
    metres = share * length * nodes.input("Metres per Unit")
    marked = nodes.store(geometry, saved_format.DISTANCE, metres)
    marked = nodes.store(marked, saved_format.SWAY, weight or spans.sway_weight(share))
    return nodes.store(marked, saved_format.PHASE, spans.phase(nodes, span))


def with_ids(nodes: Builder, geometry: Value, line: Value | int, strands: Value | int = 1) -> Value:
    """Store the span and strand numbers of a line, from its index. A stored span number stays."""
    if isinstance(line, int) or isinstance(strands, int):
        span, strand = line, 0
    else:
        span = nodes.attribute_or(saved_format.SPAN, (line / strands).apply("FLOOR"))
        strand = line.apply("MODULO", strands)
    marked = nodes.store(geometry, saved_format.SPAN, span, "INT")
    return nodes.store(marked, saved_format.STRAND, strand, "INT")


def u_along_run(nodes: Builder) -> Value:
    """Return the U coordinate, in metres along the run of spans, on marked geometry."""
    start, distance = map(nodes.attribute, (saved_format.START, saved_format.DISTANCE))
    return (start + distance).apply("ABSOLUTE")


def _build_marks(nodes: Builder) -> Value:
    nodes.step("Attributes for shaders")
    span, share, length, weight = (nodes.input(name, "Float") for name in _MARKED_BY)
    packed = nodes.input("Packed")  # Packed strands share their span's sway phase.
    swung = (span / packed).apply("FLOOR")
    marked = with_marks(nodes, nodes.geometry, swung, share, length, weight)
    marked = with_ids(nodes, marked, span, nodes.input("Bundle") * packed)

    nodes.step("The same as a colour")
    weight, offset = map(nodes.attribute, (saved_format.SWAY, saved_format.PHASE))
    colour = nodes.vector(weight, offset, share)
    coloured = nodes.store(marked, saved_format.COLOUR, colour, "FLOAT_COLOR")
    marked = nodes.switch("GEOMETRY", nodes.input("Vertex Colour"), marked, coloured)
    return without_frame_data(nodes, marked)


def remove_attribute(nodes: Builder, geometry: Value, name: str) -> Value:
    """Remove the attributes that start with a name.

    It uses a wildcard, since removing a missing name gives a warning on the modifier.
    """
    removal = nodes.node("GeometryNodeRemoveAttribute", {0: geometry, "Name": f"{name}*"})
    if "Pattern Mode" in removal.node.inputs:  # A socket from Blender 5 on.
        removal.node.inputs["Pattern Mode"].default_value = "Wildcard"
    else:
        removal.node.pattern_mode = "WILDCARD"
    return removal[0]


def without_frame_data(nodes: Builder, geometry: Value) -> Value:
    """Remove the up vectors, normals and planes that only a style's nodes need."""
    return remove_attribute(
        nodes, remove_attribute(nodes, geometry, saved_format.UP), saved_format.HELD
    )


MARKS = Recipe("Attributes", 4, _build_marks, is_modifier=False)


def marked(
    nodes: Builder,
    geometry: Value,
    span: Value,
    share: Value,
    length: Value,
    curves: Value,
    role: str = ON_STYLE,
) -> Value:
    """Store all marks on geometry that is placed at a `share` of each `span` of `curves`."""

    def sampled(value: Value) -> Value:
        inputs = {0: curves, "Value": value, "Factor": share, "Curve Index": span}
        return nodes.geo("SampleCurve", {**inputs})

    def copied(name: str, value: Value, condition: Value, kind: str) -> Value:
        stored = nodes.store(geometry, name, sampled(value).apply("ROUND"), kind)
        return nodes.switch("GEOMETRY", condition, geometry, stored)

    weight = spans.sway_weight(share)
    if role != AT_ANCHOR:
        are_runs = nodes.input(role)
        weight = nodes.switch("FLOAT", are_runs, weight, sampled(_sway_weight(nodes, are_runs)))
        geometry = copied(saved_format.SPAN, spans.span_number(nodes), are_runs, "INT")
    slot = nodes.attribute(saved_format.SLOT)
    geometry = copied(saved_format.SLOT, slot, nodes.input("By Span"), "FLOAT")
    given: NodeInputs = dict(zip(_MARKED_BY, (span, share, length, weight), strict=True))
    # Objects are hung before a bundle is packed, so they see one strand.
    return nodes.group(
        node_group(MARKS), geometry, given | ({} if role == ON_STYLE else {"Packed": 1})
    )


def marked_curves(nodes: Builder, curves: Value, more: NodeInputs | None = None) -> Value:
    """Store all marks on the curves themselves, each of which is a span or a run."""
    span, share = nodes.geo("CurveOfPoint"), nodes.geo("SplineParameter")
    given = span, share, spans.full_length(nodes), _sway_weight(nodes, nodes.input("Joined"))
    inputs: NodeInputs = dict(zip(_MARKED_BY, given, strict=True))
    curves = nodes.switch("GEOMETRY", nodes.input("Runs On"), curves, with_starts(nodes, curves))
    return nodes.group(node_group(MARKS), curves, inputs | (more or {}))


def with_starts(nodes: Builder, curves: Value) -> Value:
    """Store the U at which each span starts, from its place in its run."""
    return nodes.group(node_group(_STARTS), curves)


def place_in_run(nodes: Builder, curves: Value) -> tuple[Value, Value]:
    """Return the distance along its run at which each span starts, and the run's length.

    The start is negative for a span that runs against the others, so that adding to it counts down.
    """
    order = (nodes.on_domain("CURVE", nodes.attribute(saved_format.ORDER)) * 2).apply("ROUND") / 2
    each = spans.one_point_each(nodes, curves, Order=order.apply("ABSOLUTE"))
    ordered = nodes.geo("SortElements", {0: each[0], "Sort Weight": each["Order"]})
    is_first = each["Order"].apply("FRACT") > 0.25
    sums = nodes.accumulate(each["Length"], nodes.accumulate(is_first, is_first * 0)["Leading"])
    rank = (order.apply("ABSOLUTE") - 0.75).apply("FLOOR")
    start, whole = (nodes.at_index(ordered, sums[name], rank) for name in ("Trailing", "Total"))
    return nodes.switch("FLOAT", order < 0, start, (start + spans.full_length(nodes)) * -1), whole


def _build_starts(nodes: Builder) -> Value:
    nodes.step("Where each span starts along its run")
    start = place_in_run(nodes, nodes.geometry)[0] * nodes.input("Metres per Unit")
    return nodes.store(nodes.geometry, saved_format.START, nodes.on_domain("CURVE", start))


_STARTS = Recipe("Starts", 1, _build_starts, is_modifier=False)


def built_in(nodes: Builder, points: Value, is_built_in: Value | float = 1) -> Value:
    """Flag the points that instance built-in parts, whose meshes may be recolored."""
    return nodes.store(points, saved_format.IS_BUILT_IN, is_built_in)


def _sway_weight(nodes: Builder, is_joined: Value) -> Value:
    """Return the sway weight along a curve. Joined spans have it stored, span by span."""
    plain = spans.sway_weight(nodes.geo("SplineParameter"))
    return nodes.switch("FLOAT", is_joined, plain, nodes.attribute_or(saved_format.SWAY, plain))
