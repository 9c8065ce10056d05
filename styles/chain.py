"""The Chain style: a whole number of rigid links, whose spare length is shared out as play."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ..fields import automatic
from ..saved_format import LINK_SCALE
from ..settings import Pick, distance
from . import hierarchies, limits, marks, materials, spans, surfaces, sweep
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .light import shapes
from .light.patterns import BEND, PITCH
from .style import (
    MODEL_TYPES,
    Budget,
    Inputs,
    LineSizes,
    OuterRadius,
    PartReader,
    PieceStyle,
    safe_divide,
)
from .values import Value

# On a surface the links lean by this much to either side in turn, so that all of them touch.
LEAN_ANGLE = math.pi / 4


def _bend_points(sides: int) -> int:
    """Return the number of points in each round end of the built-in link."""
    return 2 * (sides // 3) + 1


def _build(nodes: Builder) -> Value:
    nodes.step("The built-in link, or the user's")
    own = hierarchies.piece_along_x(nodes)
    link = nodes.switch("GEOMETRY", nodes.count(own, "MESH", "Face"), _link(nodes), own)

    nodes.step("A whole number of links in each span")
    parts = spans.take_apart_in_runs(nodes)
    curves = spans.framed(nodes, parts.curves, spans.LEVEL)
    size = nodes.on_domain("CURVE", nodes.attribute_or(LINK_SCALE, 1.0))
    count = _count(nodes, spans.full_length(nodes) / size)
    count += nodes.input("Odd Links", "Bool") * (1 - count.apply("MODULO", 2))
    too_many = nodes.statistic(curves, count, "Sum", "CURVE") > limits.MAX_INSTANCES
    own = {"Span": nodes.geo("InputIndex"), "Length": spans.full_length(nodes), "Count": count}
    each = nodes.capture(
        nodes.switch("GEOMETRY", too_many, curves, None), "CURVE", Size=size, **own
    )
    span, length, count = each["Span"], each["Length"], each["Count"].apply("ROUND")

    nodes.step("A point for each, with the line's attributes")
    links = nodes.geo("ResampleCurve", {0: each[0], "Count": count})
    links = nodes.capture(links, Number=nodes.node("GeometryNodeSplineParameter")["Index"])
    number, points = links["Number"], nodes.geo("CurveToPoints", {0: links[0]}, mode="EVALUATED")
    laid = _link_pose(
        nodes, curves, span, length, number, count, nodes.input("Pitch") * each["Size"]
    )

    nodes.step("Every other one a quarter turned")
    normal = laid.middle["Normal"].rotated(laid.direction, _quarter_turns(number))

    nodes.step("Its middle and both its ends keep out of what it lies on")
    points = clear = nodes.geo("SetPosition", {0: points, "Position": laid.centre})
    straight, bend, wire = (nodes.input("Link Size", "Vector") * each["Size"]).xyz()
    given = {"Lines": curves, "Span": span, "Bend": bend, "Wire": wire}
    given["Axis"] = laid.direction.cross(normal).unit()
    for side in (0, -1, 1):
        aside = straight * side
        place = {"Share": laid.share + aside / length, "Offset": laid.direction * aside}
        clear = nodes.group(node_group(_CLEAR), clear, {**given, **place})
    points = nodes.switch("GEOMETRY", surfaces.are_known(nodes, curves), points, clear)
    points = marks.marked(nodes, points, span, laid.share, length, curves)
    chain = _instanced(nodes, points, link, laid.direction, normal, each["Size"])
    bare = nodes.geo("CurveToMesh", {0: marks.without_frame_data(nodes, parts.curves)})
    return nodes.join(parts.instances, nodes.switch("GEOMETRY", too_many, chain, bare))


def _build_clear(nodes: Builder) -> Value:
    """Build the inner group that moves links out of the surfaces near them."""
    nodes.step("Move each point until a ring of wire at an offset from it is clear of the planes")
    lines, axis = nodes.input("Lines", "Geometry"), nodes.input("Axis", "Vector")
    span, share, bend, wire = (nodes.input(n, "Float") for n in ("Span", "Share", "Bend", "Wire"))
    ring = nodes.geo("InputPosition") + nodes.input("Offset", "Vector")
    aside, near = ring - spans.sample(nodes, lines, span, share)["Position"], []
    for plane in surfaces.along(nodes, lines, span, share):
        reach = plane.normal.perpendicular_to(axis).length() * bend + wire
        room = plane.gap + nodes.input("Clearance") + plane.normal.dot(aside)
        near.append(plane._replace(gap=room - reach))
    offset = surfaces.kept_out(near, nodes.vector(0, 0))
    return nodes.geo("SetPosition", {0: nodes.geometry, "Offset": offset})


_CLEAR = Recipe("Clear Links", 1, _build_clear, is_modifier=False)


def _build_lean(nodes: Builder) -> Value:
    """Build the lean group for a single span, whose length and frame need no fields."""
    nodes.step("The link")
    link = _link(nodes)

    nodes.step("A whole number of them")
    curve = nodes.geo("MeshToCurve", {0: nodes.geometry})
    length, number = nodes.geo("CurveLength", {0: curve}), nodes.geo("InputIndex")
    count = _count(nodes, length)
    laid = _link_pose(nodes, curve, 0, length, number, count, nodes.input("Pitch"))

    nodes.step("Every other one a quarter turned")
    start, end = (spans.sample(nodes, curve, 0, share)["Position"] for share in (0, 1))
    frame = spans.planar_frame(nodes, end - start, spans.LEVEL)
    normal = frame.across.rotated(laid.middle["Tangent"], frame.turn)
    normal = normal.rotated(laid.direction, _quarter_turns(number))
    points = nodes.geo("Points", {"Count": count, "Position": laid.centre})
    points = marks.with_ids(nodes, marks.with_marks(nodes, points, 0, laid.share, length), 0)
    chain = _instanced(nodes, points, link, laid.direction, normal)
    return nodes.switch("GEOMETRY", count > limits.MAX_INSTANCES, chain, nodes.geometry)


LEAN = Recipe("Lean Chain", 2, _build_lean, stands_in_for="Chain")


class _LinkPose(NamedTuple):
    """Where each link lies, as fields."""

    centre: Value
    direction: Value
    share: Value
    """The share of the span's length at the link's middle."""
    middle: Outputs


def _count(nodes: Builder, length: Value) -> Value:
    """Return the fewest links that cover a length."""
    return (length / nodes.input("Pitch") - limits.COUNT_TOLERANCE).apply("CEIL").at_least(1)


def _link_pose(
    nodes: Builder,
    curves: Value,
    span: Value | int,
    length: Value,
    number: Value,
    count: Value,
    pitch: Value,
) -> _LinkPose:
    """Place link `number` of `count` with both its ends on the line."""
    nodes.step("Each reaches from one place on the line to another")
    size = (pitch / length).at_most(1)
    start = number * ((1 - size) / (count - 1))
    share = start + size / 2
    behind, middle, ahead = (
        spans.sample(nodes, curves, span, place) for place in (start, share, start + size)
    )
    reach = ahead["Position"] - behind["Position"]
    # In a fold, both ends of a link may fall on one point.
    direction = (reach + middle["Tangent"] * (pitch * 1e-3)).unit()
    # On a bend its ends are nearer than its length. The spare goes inward, to keep to the anchors.
    inward = (pitch - reach.length()) * (0.5 - number / (count - 1)) * (count > 1)
    return _LinkPose(
        behind["Position"] + reach * 0.5 + direction * inward, direction, share, middle
    )


def _quarter_turns(number: Value) -> Value:
    """Return a roll of 90° for every other link."""
    return number.apply("MODULO", 2) * (math.pi / 2)


def _instanced(
    nodes: Builder,
    points: Value,
    link: Value,
    along: Value,
    normal: Value,
    size: Value | None = None,
) -> Value:
    """Instance the link on points, with its X `along` the line and its Y to the normal."""
    points, turn = marks.built_in(nodes, points), spans.rotation(nodes, "X", along, normal)
    inputs = {"Points": points, "Instance": link, "Rotation": turn}
    return nodes.geo("InstanceOnPoints", {**inputs, **({"Scale": size} if size else {})})


def _link(nodes: Builder) -> Value:
    """Return the built-in link: two half rings whose insides are one pitch apart."""
    radius, pitch = nodes.input("Radius"), nodes.input("Pitch")
    half = 2 * (nodes.input("Sides") / 3).apply("FLOOR") + 1  # As in `_bend_points`.
    ring = nodes.geo("CurvePrimitiveCircle", {"Resolution": 2 * half})
    index = nodes.geo("InputIndex")
    far = index > half - 0.5
    angle = (index - far) / (half - 1) * math.pi
    bend = nodes.vector(angle.apply("SINE"), angle.apply("COSINE")) * (radius * BEND)
    shift = (pitch / 2 + radius * (1 - BEND)).at_least(0) * (1 - 2 * far)
    ring = nodes.geo("SetPosition", {0: ring, "Position": bend + nodes.vector(shift, 0)})

    nodes.step("Its wire, with U unbroken where the ring closes")
    metres = nodes.input("Metres per Unit")
    whole = nodes.geo("CurveLength", {0: ring}) * metres
    ring = nodes.capture(ring, Along=nodes.node("GeometryNodeSplineParameter")["Length"] * metres)
    wire = nodes.geo("CurveToMesh", {0: ring[0], 1: sweep.circle(nodes, radius)})
    along = sweep.unwrapped_u(nodes, ring["Along"], whole)
    around = sweep.even_v(nodes, nodes.input("Sides"))
    return sweep.with_cable_material(nodes, sweep.with_uvs(nodes, wire, along, around))


class Chain(PieceStyle):
    label, description, number = "Chain", "Rigid links. The radius is that of their wire", 4
    recipe = Recipe("Chain", 5, _build)
    finish = materials.STEEL

    link = Pick(
        "Link",
        "A mesh to use in place of the built-in link, at its own size",
        Object,
        types=MODEL_TYPES,
        part="link object",
        implies={"style": "CHAIN"},
    )
    link_pitch = distance(
        "Pitch",
        "The inside length of a link. 0 suits it to the radius or the link",
        zero=automatic("Pitch"),
    )

    def fields(self) -> Sequence[str]:
        return (
            ("link", "piece_axis", "link_pitch", "roll")
            if self.link
            else ("link", "link_pitch", "sides", "roll")
        )

    def model(self) -> Object | None:
        return self.link

    def lean_recipe(self, lines: LineSizes, is_one_span: bool) -> Recipe | None:
        return LEAN if is_one_span and not self.link else None

    def inputs(self, parts: PartReader) -> Inputs:
        piece = parts.piece(self.link, self.piece_axis)
        own: Inputs = piece.inputs(piece.centre) if piece else {"Piece": parts.usable(self.link)}
        return own | {"Pitch": self._pitch(parts), "Link Size": self._link_size(parts)}

    def light(self, parts: PartReader) -> shapes.LowPolyShape:
        return shapes.LowPolyShape(shapes.CHAIN, self.half_width(parts))

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        links = np.maximum(
            np.ceil(safe_divide(lines.run_lengths, self._pitch(parts)) - limits.COUNT_TOLERANCE), 1
        ).sum()
        each = parts.triangles(self.link) or 4 * _bend_points(self.sides) * self.sides
        return Budget(pieces=links, triangles=links * each * (links <= limits.MAX_INSTANCES))

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        _, bend, wire = self._link_size(parts)
        return OuterRadius(0, wire + bend * math.sin(LEAN_ANGLE))

    def half_width(self, parts: PartReader) -> float:
        return sum(self._link_size(parts)[1:])

    def lying(self) -> tuple[float, float]:
        return LEAN_ANGLE - self.roll, math.pi / 2

    def _link_size(self, parts: PartReader) -> tuple[float, float, float]:
        """Return half of a link's straight part, and the radii of its ends and its wire."""
        if piece := parts.piece(self.link, self.piece_axis):
            (wire, width), length = sorted(piece.size[1:]), piece.size[0]
            return max(length - width, 0) / 2, (width - wire) / 2, wire / 2
        return self._pitch(parts) / 2 + (1 - BEND) * self.radius, BEND * self.radius, self.radius

    def _pitch(self, parts: PartReader) -> float:
        """Return the Pitch, or the automatic one for the radius or the user's link."""
        if piece := parts.piece(self.link, self.piece_axis):
            length, *across = piece.size
            return self.link_pitch or max(length - 2 * min(across), length / 2)
        return max(self.link_pitch or PITCH * self.radius, 2 * BEND * self.radius)
