"""The attributes that every style has for shaders."""

from .. import saved_format
from . import runs, spans
from .builder import Builder, Inputs
from .groups import Recipe, node_group
from .values import Value

_MARKED_BY = "Span", "Share", "Span Length", "Weight"


def with_marks(
    nodes: Builder,
    geometry: Value,
    span: Value | int,
    share: Value,
    length: Value,
    weight: Value | None = None,
) -> Value:
    """Store the three attributes that every style has for shaders."""
    metres = share * length * nodes.input("Metres per Unit")
    marked = nodes.store(geometry, saved_format.DISTANCE, metres)
    marked = nodes.store(marked, saved_format.SWAY, weight or runs.sway_weight(share))
    return nodes.store(marked, saved_format.PHASE, spans.phase(nodes, span))


def _build_marks(nodes: Builder) -> Value:
    nodes.step("Attributes for shaders")
    span, share, length, weight = (nodes.input(name, "Float") for name in _MARKED_BY)
    packed = nodes.input("Packed")  # Such strands sway as one.
    marked = with_marks(
        nodes, nodes.geometry, (span / packed).apply("FLOOR"), share, length, weight
    )
    strands = nodes.input("Bundle") * packed
    numbered = nodes.store(marked, saved_format.STRAND, span.apply("MODULO", strands))
    marked = nodes.switch("GEOMETRY", strands > 1, marked, numbered)

    nodes.step("The same as a colour")
    weight, offset = map(nodes.attribute, (saved_format.SWAY, saved_format.PHASE))
    colour = nodes.vector(weight, offset, share)
    coloured = nodes.store(marked, saved_format.COLOUR, colour, "FLOAT_COLOR")
    marked = nodes.switch("GEOMETRY", nodes.input("Vertex Colour"), marked, coloured)
    return without_up(nodes, marked)


def without_up(nodes: Builder, geometry: Value) -> Value:
    """Remove a swaying span's attribute, by a pattern, since a missing name gives a warning."""
    removal = nodes.node(
        "GeometryNodeRemoveAttribute", {0: geometry, "Name": f"{saved_format.UP}*"}
    )
    if "Pattern Mode" in removal.node.inputs:  # A socket from Blender 5 on.
        removal.node.inputs["Pattern Mode"].default_value = "Wildcard"
    else:
        removal.node.pattern_mode = "WILDCARD"
    return removal[0]


MARKS = Recipe("Attributes", 3, _build_marks, is_modifier=False)


def marked(
    nodes: Builder,
    geometry: Value,
    span: Value,
    share: Value,
    length: Value,
    on_runs: Value | None = None,
    is_hung: bool = False,
) -> Value:
    """Store the attributes for shaders on any geometry, placed along spans or `on_runs`.

    What is hung has runs of its own, and comes before a bundle is packed.
    """
    weight = runs.sway_weight(share)
    if on_runs:
        is_joined = nodes.input("Across" if is_hung else "Joined")
        own = _own_weight(nodes, is_joined)
        inputs = {0: on_runs, "Value": own, "Factor": share, "Curve Index": span}
        weight = nodes.switch("FLOAT", is_joined, weight, nodes.geo("SampleCurve", {**inputs}))
    given: Inputs = dict(zip(_MARKED_BY, (span, share, length, weight), strict=True))
    return nodes.group(node_group(MARKS), geometry, given | ({"Packed": 1} if is_hung else {}))


def marked_curves(nodes: Builder, curves: Value, more: Inputs | None = None) -> Value:
    """Store the attributes for shaders on a curve for each span, or each run."""
    span, share = nodes.geo("CurveOfPoint"), nodes.geo("SplineParameter")
    given = span, share, spans.full_length(nodes), _own_weight(nodes, nodes.input("Joined"))
    inputs: Inputs = dict(zip(_MARKED_BY, given, strict=True))
    return nodes.group(node_group(MARKS), curves, inputs | (more or {}))


def built_in(nodes: Builder, points: Value, is_built_in: Value | float = 1) -> Value:
    """Mark the points of instances whose meshes may be colored."""
    return nodes.store(points, saved_format.IS_BUILT_IN, is_built_in)


def _own_weight(nodes: Builder, is_joined: Value) -> Value:
    plain = runs.sway_weight(nodes.geo("SplineParameter"))
    return nodes.switch("FLOAT", is_joined, plain, nodes.stored(saved_format.SWAY, plain))
