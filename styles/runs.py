"""Joins the spans of a stiff or packed cable where it runs on, so that a style is unbroken."""

from .. import saved_format
from .builder import Builder
from .groups import Recipe, node_group
from .values import Value


def joined(nodes: Builder, curves: Value, is_joined: Value) -> Value:
    """Return a curve for each run of spans, from one for each span."""
    return nodes.switch("GEOMETRY", is_joined, curves, nodes.group(node_group(RECIPE), curves))


def span_of(nodes: Builder) -> Value:
    """Return the number of the span that a curve's point is of."""
    own = (nodes.geo("CurveOfPoint") / nodes.input("Bundle")).apply("FLOOR")
    return nodes.stored(saved_format.SPAN, own)


def with_spans(nodes: Builder, curves: Value) -> Value:
    """Store that number, before curves are joined or copied."""
    return nodes.store(curves, saved_format.SPAN, span_of(nodes), "INT")


def sway_weight(share: Value) -> Value:
    """Return 0 at a span's anchors, and 1 half way."""
    return 4 * share * (1 - share)


def _build(nodes: Builder) -> Value:
    nodes.step("Each anchor stays still in an engine's wind")
    along = nodes.node("GeometryNodeSplineParameter")
    weight = nodes.stored(saved_format.SWAY, sway_weight(along["Factor"]))
    curves = with_spans(nodes, nodes.store(nodes.geometry, saved_format.SWAY, weight))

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


RECIPE = Recipe("Runs", 2, _build, is_modifier=False)
