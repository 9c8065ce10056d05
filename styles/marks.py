"""The attributes that every style has for shaders."""

from .. import saved_format
from . import runs, spans
from .builder import Builder, Inputs
from .groups import Recipe, node_group
from .values import Value

_MARKED_BY = "Span", "Share", "Span Length", "Weight"
# For what is placed on curves: the input that says whether each of those is a run of spans.
ON_STYLE, HUNG, AT_ANCHOR = "Joined", "Across", ""


def with_marks(
    nodes: Builder,
    geometry: Value,
    span: Value | int,
    share: Value,
    length: Value,
    weight: Value | None = None,
) -> Value:
    """Store the attributes that every style has for shaders. `span` counts each strand."""
    metres = share * length * nodes.input("Metres per Unit")
    marked = nodes.store(geometry, saved_format.DISTANCE, metres)
    marked = nodes.store(marked, saved_format.SWAY, weight or runs.sway_weight(share))
    return nodes.store(marked, saved_format.PHASE, spans.phase(nodes, span))


def with_ids(nodes: Builder, geometry: Value, line: Value | int, strands: Value | int = 1) -> Value:
    """Store the span and the strand of the line with this number. A span that is stored stays."""
    if isinstance(line, int) or isinstance(strands, int):
        span, strand = line, 0
    else:
        span = nodes.stored(saved_format.SPAN, (line / strands).apply("FLOOR"))
        strand = line.apply("MODULO", strands)
    marked = nodes.store(geometry, saved_format.SPAN, span, "INT")
    return nodes.store(marked, saved_format.STRAND, strand, "INT")


def u_of(nodes: Builder) -> Value:
    """Return the metres along the whole run of spans, on geometry that has its marks."""
    start, distance = map(nodes.attribute, (saved_format.START, saved_format.DISTANCE))
    return (start + distance).apply("ABSOLUTE")


def _build_marks(nodes: Builder) -> Value:
    nodes.step("Attributes for shaders")
    span, share, length, weight = (nodes.input(name, "Float") for name in _MARKED_BY)
    packed = nodes.input("Packed")  # Such strands sway as one.
    swung = (span / packed).apply("FLOOR")
    marked = with_marks(nodes, nodes.geometry, swung, share, length, weight)
    marked = with_ids(nodes, marked, span, nodes.input("Bundle") * packed)

    nodes.step("The same as a colour")
    weight, offset = map(nodes.attribute, (saved_format.SWAY, saved_format.PHASE))
    colour = nodes.vector(weight, offset, share)
    coloured = nodes.store(marked, saved_format.COLOUR, colour, "FLOAT_COLOR")
    marked = nodes.switch("GEOMETRY", nodes.input("Vertex Colour"), marked, coloured)
    return without_up(nodes, marked)


def without(nodes: Builder, geometry: Value, name: str) -> Value:
    """Remove an attribute, by a pattern, since a missing name gives a warning."""
    removal = nodes.node("GeometryNodeRemoveAttribute", {0: geometry, "Name": f"{name}*"})
    if "Pattern Mode" in removal.node.inputs:  # A socket from Blender 5 on.
        removal.node.inputs["Pattern Mode"].default_value = "Wildcard"
    else:
        removal.node.pattern_mode = "WILDCARD"
    return removal[0]


def without_up(nodes: Builder, geometry: Value) -> Value:
    """Remove what sway, sockets and surfaces have left for a style."""
    return without(nodes, without(nodes, geometry, saved_format.UP), saved_format.HELD)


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
    """Store the attributes for shaders on any geometry that is placed along curves."""

    def sampled(value: Value) -> Value:
        inputs = {0: curves, "Value": value, "Factor": share, "Curve Index": span}
        return nodes.geo("SampleCurve", {**inputs})

    def copied(name: str, value: Value, condition: Value, kind: str) -> Value:
        stored = nodes.store(geometry, name, sampled(value).apply("ROUND"), kind)
        return nodes.switch("GEOMETRY", condition, geometry, stored)

    weight = runs.sway_weight(share)
    if role != AT_ANCHOR:
        are_runs = nodes.input(role)
        weight = nodes.switch("FLOAT", are_runs, weight, sampled(_own_weight(nodes, are_runs)))
        geometry = copied(saved_format.SPAN, runs.span_of(nodes), are_runs, "INT")
    slot = nodes.attribute(saved_format.SLOT)
    geometry = copied(saved_format.SLOT, slot, nodes.input("By Span"), "FLOAT")
    given: Inputs = dict(zip(_MARKED_BY, (span, share, length, weight), strict=True))
    # What is hung comes before a bundle is packed.
    return nodes.group(
        node_group(MARKS), geometry, given | ({} if role == ON_STYLE else {"Packed": 1})
    )


def marked_curves(nodes: Builder, curves: Value, more: Inputs | None = None) -> Value:
    """Store the attributes for shaders on a curve for each span, or each run."""
    span, share = nodes.geo("CurveOfPoint"), nodes.geo("SplineParameter")
    given = span, share, spans.full_length(nodes), _own_weight(nodes, nodes.input("Joined"))
    inputs: Inputs = dict(zip(_MARKED_BY, given, strict=True))
    curves = nodes.switch("GEOMETRY", nodes.input("Runs On"), curves, with_starts(nodes, curves))
    return nodes.group(node_group(MARKS), curves, inputs | (more or {}))


def with_starts(nodes: Builder, curves: Value) -> Value:
    """Store at which U each span starts, from its place in its run."""
    return nodes.group(node_group(_STARTS), curves)


def place_in_run(nodes: Builder, curves: Value) -> tuple[Value, Value]:
    """Return where each span starts along its run, and the length of that.

    The start is negative for a span that runs against the others, so that adding to it counts down.
    """
    order = (nodes.on("CURVE", nodes.attribute(saved_format.ORDER)) * 2).apply("ROUND") / 2
    each = spans.one_point_each(nodes, curves, Order=order.apply("ABSOLUTE"))
    ordered = nodes.geo("SortElements", {0: each[0], "Sort Weight": each["Order"]})
    is_first = each["Order"].apply("FRACT") > 0.25
    sums = nodes.sums(each["Length"], nodes.sums(is_first, is_first * 0)["Leading"])
    rank = (order.apply("ABSOLUTE") - 0.75).apply("FLOOR")
    start, whole = (nodes.at_index(ordered, sums[name], rank) for name in ("Trailing", "Total"))
    return nodes.switch("FLOAT", order < 0, start, (start + spans.full_length(nodes)) * -1), whole


def _build_starts(nodes: Builder) -> Value:
    nodes.step("Where each span starts along its run")
    start = place_in_run(nodes, nodes.geometry)[0] * nodes.input("Metres per Unit")
    return nodes.store(nodes.geometry, saved_format.START, nodes.on("CURVE", start))


_STARTS = Recipe("Starts", 1, _build_starts, is_modifier=False)


def built_in(nodes: Builder, points: Value, is_built_in: Value | float = 1) -> Value:
    """Mark the points of instances whose meshes may be colored."""
    return nodes.store(points, saved_format.IS_BUILT_IN, is_built_in)


def _own_weight(nodes: Builder, is_joined: Value) -> Value:
    plain = runs.sway_weight(nodes.geo("SplineParameter"))
    return nodes.switch("FLOAT", is_joined, plain, nodes.stored(saved_format.SWAY, plain))
