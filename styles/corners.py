"""Puts an arc that is wider than a packed bundle in place of the corner at each inner anchor."""

from . import spans
from .builder import Builder, Inputs
from .groups import Recipe, node_group
from .values import Value

RADIUS = 1.5  # In radii of the bundle.
CUTS = 5  # The points that it takes on either side.
MOST_HALF_ANGLE = 1.4  # In radians. A sharper corner would take a whole span.


def rounded(nodes: Builder, curves: Value, is_anchor: Value) -> Value:
    """Round curves off at some of their points."""
    return nodes.group(node_group(_RECIPE), curves, {"Anchor": is_anchor})


def _build(nodes: Builder) -> Value:
    nodes.step("How far the arc reaches from each corner")
    here, number = nodes.geo("InputPosition"), nodes.geo("CurveOfPoint")
    half = (spans.bend(nodes).length() / 2).at_most(1).apply("ARCSINE").at_most(MOST_HALF_ANGLE)
    reach = (half.apply("TANGENT") * RADIUS).at_least(0.5) * nodes.input("Outer Radius")
    is_between = 1 - nodes.geo("CurveEndpointSelection")
    own = nodes.capture(
        nodes.geometry,
        Corner=nodes.input("Anchor", "Float") * is_between,
        # Curves are far apart here, so that the nearest corner is one of a point's own.
        Place=nodes.vector(nodes.node("GeometryNodeSplineParameter")["Length"], number * 1e6),
        Arc=nodes.vector(reach, half.apply("COSINE")),
    )
    inputs: Inputs = {"Selection": own["Corner"], "Position": own["Place"]}
    corners = nodes.geo("MeshToPoints", {0: nodes.geo("CurveToMesh", {0: own[0]}), **inputs})
    cuts = (own["Corner"] + spans.beside(nodes, own["Corner"], 1)) * CUTS
    fine = nodes.geo("SubdivideCurve", {0: own[0], "Cuts": cuts})

    nodes.step("The new points, and all others within that reach, go on it")
    nearest = nodes.geo("SampleNearest", {0: corners, "Sample Position": own["Place"]})
    corner = nodes.at_index(corners, here, nearest)
    reach, cosine, _ = nodes.at_index(corners, own["Arc"], nearest).parts()
    apart = own["Place"] - corner
    most = (1 - own["Corner"]) * (1 + 1 / CUTS) + (own["Corner"] < 0.01) * 1e30
    along = (apart.length() / reach).at_most(most)
    share = (1 + along * apart.dot((1, 0, 0)).apply("SIGN")) / 2

    nodes.step("The arc is a rational Bézier curve")
    weights = (1 - share) * (1 - share), 2 * share * (1 - share) * cosine, share * share
    arc = nodes.vector(0, 0)
    for side, weight in zip((-1, 0, 1), weights, strict=True):
        length = corner.dot((1, 0, 0)) + reach * side
        inputs = {0: nodes.geometry, "Length": length, "Curve Index": number}
        arc += nodes.node("GeometryNodeSampleCurve", inputs, mode="LENGTH")["Position"] * weight
    arc *= 1 / (weights[0] + weights[1] + weights[2])
    is_moved = (along < 1.001) * (reach > 0) * is_between
    return nodes.geo("SetPosition", {0: fine, "Selection": is_moved, "Position": arc})


_RECIPE = Recipe("Corners", 1, _build, is_modifier=False)
