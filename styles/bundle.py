"""The Bundle modifier, which packs strands round the centre line and ties them together."""

import math

import numpy as np

from .. import saved_format
from ..solver.arrays import Floats
from . import hierarchies, limits, marks, smooth, spans
from .builder import Builder, NodeInputs
from .groups import Recipe, node_group
from .kit import fittings
from .style import safe_divide
from .values import Value

PREFIX = "Bundle"
SIZES = (8, 32, 128)
"""A group has inputs for one of these numbers of strands, so that a file gets few groups."""
STEPS_PER_RADIAN = 3  # Segments for each radian of twist, so that strands wind smoothly.
STEPS_PER_TIE = 8  # The fewest segments from one tie to the next, to show the swelling.
MOST_MITRE = 3  # The factor by which a bundle may widen in the sharpest corner.
WANDER = 0.7  # A loosened strand's drift along each axis, in its own radii.
CORNER_RADIUS = 1.5  # Of the arc at an inner anchor, in radii of the bundle.
CORNER_CUTS = 5  # The points that are added on either side of that anchor.
MOST_HALF_ANGLE = 1.4  # In radians. A sharper corner would take a whole span.


def recipe(strands: int) -> Recipe:
    """Return a group that can pack so many strands."""
    size = next(size for size in SIZES if size >= strands)
    return Recipe(f"{PREFIX} of {size}", 4, lambda nodes: _build(nodes, size))


def strand_input(number: int) -> str:
    """Name the input that holds a strand's place in the cross-section, and its radius as Z."""
    return f"Strand {number + 1}"


def stretches(lengths: Floats, tie_spacing: float) -> Floats:
    """Count the stretches between ties in each span, as the nodes do. Spacing 0 is no ties."""
    return np.maximum(np.floor(safe_divide(lengths, tie_spacing) + 0.5), 1 + bool(tie_spacing))


def points(lengths: Floats, own: Floats, twist: float, tie_spacing: float) -> Floats:
    """Count the points that the nodes give to each strand of each span."""
    parts, wanted = stretches(lengths, tie_spacing), abs(twist) * lengths * STEPS_PER_RADIAN
    steps = np.ceil(np.maximum(wanted, own - 1) / parts)
    return parts * np.maximum(steps, STEPS_PER_TIE) + 1


def _build(nodes: Builder, size: int) -> Value:
    nodes.step("The cross-section: a point for each strand")
    strands, radius = nodes.input("Packed"), nodes.input("Strand Radius", "Float")
    options = [nodes.input(strand_input(number), "Vector") for number in range(size)]
    place = nodes.pick("VECTOR", nodes.geo("InputIndex"), options) * radius
    section = nodes.geo("Points", {"Count": strands, "Position": place})

    nodes.step("Enough points for the twist, with one at each tie")
    parts, twist = spans.take_apart(nodes), nodes.input("Twist", "Float")
    length, spacing = spans.pattern_length(nodes), nodes.input("Tie Spacing", "Float")
    stretch_count = (length / spacing + 0.5).apply("FLOOR").at_least(1 + (spacing > 0))
    own = nodes.node("GeometryNodeSplineLength")["Point Count"] - 1
    wanted = (twist.apply("ABSOLUTE") * length * STEPS_PER_RADIAN).at_least(own)
    steps = (wanted / stretch_count).apply("CEIL").at_least(STEPS_PER_TIE)
    count = stretch_count * steps + 1
    total = nodes.statistic(parts.curves, count, "Sum", "CURVE") * strands
    span = nodes.capture(parts.curves, "CURVE", Stretches=stretch_count)
    line = smooth.refined(nodes, span[0], count)

    nodes.step("How far each point is from one tie to the next")
    along, sizes = nodes.node("GeometryNodeSplineParameter"), nodes.node("GeometryNodeSplineLength")
    line = nodes.store(
        spans.with_span_numbers(nodes, line), saved_format.SWAY, spans.sway_weight(along["Factor"])
    )
    share = nodes.switch(
        "FLOAT", nodes.input("Lies"), along["Index"] / (sizes["Point Count"] - 1), along["Factor"]
    )
    done = share * span["Stretches"]
    passed = (done + 1e-4).apply("FLOOR")
    between = nodes.capture(
        line,
        Swell=(done * math.pi).apply("SINE").apply("POWER", 2),
        Tied=passed > spans.at_neighbour(nodes, passed, -1),
        Beyond=(done - passed) * sizes["Length"] / span["Stretches"],
        Anchor=along["Index"] > sizes["Point Count"] - 1.5,
    )

    nodes.step("One line round the anchors, whose normal turns with the twist")
    line = spans.joined_runs(nodes, between[0], nodes.input("Has Runs", "Bool"))
    bent = _rounded(nodes, line, between["Anchor"])
    line = nodes.switch("GEOMETRY", nodes.input("Has Runs", "Bool"), line, bent)
    line, tangent = spans.framed(nodes, line, spans.ROUND), nodes.geo("InputTangent")
    normal = nodes.geo("InputNormal").perpendicular_to(tangent).unit()
    normal = normal.rotated(tangent, along["Length"] * twist)
    core = nodes.capture(
        line,
        Tangent=tangent,
        Normal=normal,
        Walked=along["Length"],
        Line=nodes.geo("CurveOfPoint"),
        Mitre=_mitre(nodes),
    )

    nodes.step("The strands. Between ties they part, and each wanders in the room that leaves it")
    inputs = {0: core[0], "Amount": strands}
    made = nodes.node("GeometryNodeDuplicateElements", {**inputs}, domain="SPLINE")
    strand = made["Duplicate Index"]
    x, y, thickness = nodes.at_index(section, nodes.geo("InputPosition"), strand).xyz()
    swell = between["Swell"] * nodes.input("Loosen", "Float")
    drift = nodes.random(strand, core["Line"]) * (9, 9, 0) + nodes.vector(2.1, 1.3) * (
        core["Walked"] / spacing
    )
    u, v, _ = (drift.apply("SINE") * (swell * thickness * WANDER)).xyz()
    across = core["Normal"] * (x * (1 + swell) + u)
    across += core["Tangent"].cross(core["Normal"]) * (y * (1 + swell) + v)
    across *= nodes.attribute_or(saved_format.TAPER, 1.0)
    across += core["Mitre"] * across.dot(core["Mitre"])
    lines = nodes.geo(
        "SetPosition",
        {0: marks.remove_attribute(nodes, made[0], saved_format.HELD), "Offset": across},
    )

    nodes.step("Each is a run of its own to the style")
    scale = nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0) * thickness / radius
    lines = nodes.store(lines, saved_format.RADIUS_SCALE, scale)
    lines = nodes.store(lines, saved_format.RUN, nodes.geo("CurveOfPoint"))
    lines = nodes.store(lines, saved_format.RUN_ORDER, 0.0)
    lines = nodes.store(lines, saved_format.FULL_LENGTH, nodes.geo("SplineLength"))

    nodes.step("Ties")
    has_tie = (between["Tied"] > 0.99) * (1 - nodes.geo("CurveEndpointSelection")) * (spacing > 0)
    own = hierarchies.at_origin(
        nodes,
        nodes.input("Tie Piece", "Object"),
        nodes.input("Tie as Object", "Bool"),
        hierarchies.TIE,
    )
    is_own = nodes.input("Own Tie", "Bool")
    knots = marks.marked_curves(nodes, core[0], {"Packed": 1})
    knots = nodes.geo(
        "SetPosition", {0: knots, "Offset": core["Tangent"] * (between["Beyond"] * -1)}
    )
    inputs = {
        "Scale": nodes.attribute_or(saved_format.TAPER, 1.0),
        "Points": marks.built_in(nodes, knots, 1 - is_own),
        "Selection": has_tie,
        "Instance": nodes.switch("GEOMETRY", is_own, fittings.tie_around(nodes, section), own),
        "Rotation": spans.rotation(nodes, "X", core["Tangent"], core["Normal"]),
    }
    packed = nodes.join(
        nodes.geo("CurveToMesh", {0: lines}), nodes.geo("InstanceOnPoints", {**inputs})
    )
    too_many = total > limits.MAX_SPAN_VERTICES
    return nodes.switch("GEOMETRY", too_many, nodes.join(parts.instances, packed), nodes.geometry)


def _mitre(nodes: Builder) -> Value:
    """Return the mitre vector M at each point of a line.

    Adding M (M · offset) to a strand's offset keeps strands as far apart on both sides of a corner.
    """
    bend = spans.bend(nodes)
    cosine = (1 - bend.dot(bend) / 4).apply("SQRT").at_least(1 / MOST_MITRE)
    return bend.unit() * (1 / cosine - 1).apply("SQRT")


def _rounded(nodes: Builder, curves: Value, is_anchor: Value) -> Value:
    """Replace the corner at each inner anchor by an arc that is wider than the bundle."""
    return nodes.group(node_group(_CORNERS), curves, {"Anchor": is_anchor})


def _build_corners(nodes: Builder) -> Value:
    nodes.step("How far the arc reaches from each corner")
    here, number = nodes.geo("InputPosition"), nodes.geo("CurveOfPoint")
    half = (spans.bend(nodes).length() / 2).at_most(1).apply("ARCSINE").at_most(MOST_HALF_ANGLE)
    reach = (half.apply("TANGENT") * CORNER_RADIUS).at_least(0.5) * nodes.input("Outer Radius")
    is_between = 1 - nodes.geo("CurveEndpointSelection")
    own = nodes.capture(
        nodes.geometry,
        Corner=nodes.input("Anchor", "Float") * is_between,
        # Curves are far apart here, so that the nearest corner is one of a point's own.
        Place=nodes.vector(nodes.node("GeometryNodeSplineParameter")["Length"], number * 1e6),
        Arc=nodes.vector(reach, half.apply("COSINE")),
    )
    inputs: NodeInputs = {"Selection": own["Corner"], "Position": own["Place"]}
    corners = nodes.geo("MeshToPoints", {0: nodes.geo("CurveToMesh", {0: own[0]}), **inputs})
    cuts = (own["Corner"] + spans.at_neighbour(nodes, own["Corner"], 1)) * CORNER_CUTS
    fine = nodes.geo("SubdivideCurve", {0: own[0], "Cuts": cuts})

    nodes.step("The new points, and all others within that reach, go on it")
    nearest = nodes.geo("SampleNearest", {0: corners, "Sample Position": own["Place"]})
    corner = nodes.at_index(corners, here, nearest)
    reach, cosine, _ = nodes.at_index(corners, own["Arc"], nearest).xyz()
    apart = own["Place"] - corner
    most = (1 - own["Corner"]) * (1 + 1 / CORNER_CUTS) + (own["Corner"] < 0.01) * 1e30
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


_CORNERS = Recipe("Corners", 1, _build_corners, is_modifier=False)
