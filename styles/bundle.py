"""Packs strands round the centre line, and ties them together."""

import math

import numpy as np

from .. import saved_format
from ..solver.arrays import Floats
from . import corners, families, limits, marks, pieces, runs, smooth, spans
from .builder import Builder
from .groups import Recipe
from .kit import tie
from .style import over
from .values import Value

PREFIX = "Bundle"
SIZES = (8, 32, 128)
"""A group has inputs for one of these numbers of strands, so that a file gets few groups."""
STEPS_PER_RADIAN, STEPS_PER_TIE = 3, 8
MOST_MITRE = 3  # Times its width: how wide it may get in the sharpest corner.
WANDER = 0.7  # A loosened strand's drift along each axis, in its own radii.


def recipe(strands: int) -> Recipe:
    """Return a group that can pack so many strands."""
    size = next(size for size in SIZES if size >= strands)
    return Recipe(f"{PREFIX} of {size}", 4, lambda nodes: _build(nodes, size))


def strand_input(number: int) -> str:
    """Name the input for a strand's place across the bundle, with its radius as Z."""
    return f"Strand {number + 1}"


def stretches(lengths: Floats, tie_spacing: float) -> Floats:
    """Count the stretches into which ties part each span, as the nodes do. 0 is for no ties."""
    return np.maximum(np.floor(over(lengths, tie_spacing) + 0.5), 1 + bool(tie_spacing))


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
        runs.with_spans(nodes, line), saved_format.SWAY, runs.sway_weight(along["Factor"])
    )
    share = nodes.switch(
        "FLOAT", nodes.input("Lies"), along["Index"] / (sizes["Point Count"] - 1), along["Factor"]
    )
    done = share * span["Stretches"]
    passed = (done + 1e-4).apply("FLOOR")
    between = nodes.capture(
        line,
        Swell=(done * math.pi).apply("SINE").apply("POWER", 2),
        Tied=passed > spans.beside(nodes, passed, -1),
        Beyond=(done - passed) * sizes["Length"] / span["Stretches"],
        Anchor=along["Index"] > sizes["Point Count"] - 1.5,
    )

    nodes.step("One line round the anchors, whose normal turns with the twist")
    line = runs.joined(nodes, between[0], nodes.input("Has Runs", "Bool"))
    bent = corners.rounded(nodes, line, between["Anchor"])
    line = nodes.switch("GEOMETRY", nodes.input("Has Runs", "Bool"), line, bent)
    line, tangent = spans.framed(nodes, line, spans.ROUND), nodes.geo("InputTangent")
    normal = nodes.geo("InputNormal").square_to(tangent).unit()
    normal = normal.turned(tangent, along["Length"] * twist)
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
    x, y, thickness = nodes.at_index(section, nodes.geo("InputPosition"), strand).parts()
    swell = between["Swell"] * nodes.input("Loosen", "Float")
    drift = nodes.chance(strand, core["Line"]) * (9, 9, 0) + nodes.vector(2.1, 1.3) * (
        core["Walked"] / spacing
    )
    u, v, _ = (drift.apply("SINE") * (swell * thickness * WANDER)).parts()
    across = core["Normal"] * (x * (1 + swell) + u)
    across += core["Tangent"].cross(core["Normal"]) * (y * (1 + swell) + v)
    across *= nodes.stored(saved_format.TAPER, 1.0)
    across += core["Mitre"] * across.dot(core["Mitre"])
    lines = nodes.geo(
        "SetPosition", {0: marks.without(nodes, made[0], saved_format.HELD), "Offset": across}
    )

    nodes.step("Each is a run of its own to the style")
    scale = nodes.stored(saved_format.RADIUS_SCALE, 1.0) * thickness / radius
    lines = nodes.store(lines, saved_format.RADIUS_SCALE, scale)
    lines = nodes.store(lines, saved_format.RUN, nodes.geo("CurveOfPoint"))
    lines = nodes.store(lines, saved_format.RUN_ORDER, 0.0)
    lines = nodes.store(lines, saved_format.FULL_LENGTH, nodes.geo("SplineLength"))

    nodes.step("Ties")
    is_tied = (between["Tied"] > 0.99) * (1 - nodes.geo("CurveEndpointSelection")) * (spacing > 0)
    own = pieces.as_it_stands(
        nodes,
        nodes.input("Tie Piece", "Object"),
        nodes.input("Tie as Object", "Bool"),
        families.TIE,
    )
    is_own = nodes.input("Own Tie", "Bool")
    knots = marks.marked_curves(nodes, core[0], {"Packed": 1})
    knots = nodes.geo(
        "SetPosition", {0: knots, "Offset": core["Tangent"] * (between["Beyond"] * -1)}
    )
    inputs = {
        "Scale": nodes.stored(saved_format.TAPER, 1.0),
        "Points": marks.built_in(nodes, knots, 1 - is_own),
        "Selection": is_tied,
        "Instance": nodes.switch("GEOMETRY", is_own, tie.around(nodes, section), own),
        "Rotation": spans.rotation(nodes, "X", core["Tangent"], core["Normal"]),
    }
    packed = nodes.join(
        nodes.geo("CurveToMesh", {0: lines}), nodes.geo("InstanceOnPoints", {**inputs})
    )
    too_many = total > limits.MAX_SPAN_VERTICES
    return nodes.switch("GEOMETRY", too_many, nodes.join(parts.instances, packed), nodes.geometry)


def _mitre(nodes: Builder) -> Value:
    """M, where adding M (M · offset) keeps strands as far apart on both sides of a corner."""
    bend = spans.bend(nodes)
    cosine = (1 - bend.dot(bend) / 4).apply("SQRT").at_least(1 / MOST_MITRE)
    return bend.unit() * (1 / cosine - 1).apply("SQRT")
