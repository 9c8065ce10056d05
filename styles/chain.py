"""Rigid links. Whatever a whole number of them has too much of is shared out as play."""

import math
from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ..settings import Pick, distance
from . import limits, materials, pieces, spans, sweep
from .builder import Builder
from .groups import Recipe
from .style import GEOMETRY_TYPES, Budget, Inputs, Lines, OuterRadius, Parts, PieceStyle, over
from .values import Value

PITCH = 8.0  # In radii of the wire. A link's inside is 3 to 5 diameters long.
BEND = 2.3  # The radius of a link's ends, to the middle of its wire, in radii of that wire.


def _bend_points(sides: int) -> int:
    return 2 * (sides // 3) + 1


def _build(nodes: Builder) -> Value:
    nodes.step("The built-in link")
    pitch = nodes.input("Pitch")
    built_in = _link(nodes, pitch)

    nodes.step("Or the user's")
    own = pieces.lengthwise(nodes)
    link = nodes.switch("GEOMETRY", nodes.count(own, "MESH", "Face"), built_in, own)

    nodes.step("A whole number of links in each span")
    parts = spans.take_apart(nodes)
    curves = spans.framed(nodes, parts.curves, spans.LEVEL)
    each = spans.one_point_each(nodes, curves)
    span, length = each["Span"], each["Length"]
    count = (length / pitch - limits.SLIP).apply("CEIL").at_least(1)
    links = spans.copies(nodes, each[0], count, limits.MAX_INSTANCES)

    nodes.step("Each reaches from one place on the line to another")
    size = (pitch / length).at_most(1)
    start = links.number * (1 - size) / (count - 1)
    share = start + size / 2
    behind, middle, ahead = (
        spans.sample(nodes, curves, span, place) for place in (start, share, start + size)
    )
    reach = ahead["Position"] - behind["Position"]
    # In a fold, both ends of a link may fall on one point.
    direction = (reach + middle["Tangent"] * (pitch * 1e-3)).unit()
    # On a bend its ends are nearer than its length. The spare goes inward, to keep to the anchors.
    inward = (pitch - reach.length()) * (0.5 - links.number / (count - 1)) * (count > 1)
    centre = behind["Position"] + reach * 0.5 + direction * inward

    nodes.step("Every other one a quarter turned")
    normal = middle["Normal"].turned(direction, links.number.apply("MODULO", 2) * (math.pi / 2))
    points = nodes.geo("SetPosition", {0: links.points, "Position": centre})
    inputs = {
        "Points": spans.marked(nodes, points, span, share, length),
        "Instance": link,
        "Rotation": spans.rotation(nodes, "X", direction, normal),
    }
    chain = nodes.geo("InstanceOnPoints", {**inputs})
    bare = nodes.geo("CurveToMesh", {0: spans.without_up(nodes, parts.curves)})
    return nodes.join(parts.instances, nodes.switch("GEOMETRY", links.too_many, chain, bare))


def _link(nodes: Builder, pitch: Value) -> Value:
    """Two half rings, whose insides are one pitch apart."""
    radius = nodes.input("Radius")
    half = 2 * (nodes.input("Sides") / 3).apply("FLOOR") + 1  # As in `_bend_points`.
    ring = nodes.geo("CurvePrimitiveCircle", {"Resolution": 2 * half})
    index = nodes.geo("InputIndex")
    far = index > half - 0.5
    angle = (index - far) / (half - 1) * math.pi
    bend = nodes.vector(angle.apply("SINE"), angle.apply("COSINE")) * (radius * BEND)
    shift = (pitch / 2 + radius * (1 - BEND)).at_least(0) * (1 - 2 * far)
    ring = nodes.geo("SetPosition", {0: ring, "Position": bend + nodes.vector(shift, 0)})
    ring = nodes.geo("SetCurveNormal", {0: ring}, mode="Z_UP")

    nodes.step("Its wire, with U unbroken where the ring closes")
    metres = nodes.input("Metres per Unit")
    ring = nodes.capture(
        ring,
        Along=nodes.node("GeometryNodeSplineParameter")["Length"] * metres,
        Whole=nodes.geo("SplineLength") * metres,
    )
    middle = nodes.geo("FieldOnDomain", {0: ring["Along"]}, domain="FACE")
    along = ring["Along"] + ring["Whole"] * (middle - ring["Along"] > ring["Whole"] / 4)
    return sweep.swept(nodes, ring[0], sweep.circle(nodes, radius), {"Along": along, "Caps": False})


class Chain(PieceStyle):
    label, description, number = "Chain", "Rigid links. The radius is that of their wire", 4
    recipe = Recipe("Chain", 2, _build)
    finish = materials.STEEL

    link = Pick(
        "Link",
        "A mesh to use in place of the built-in link, at its own size",
        Object,
        types=GEOMETRY_TYPES,
        part="link object",
        implies={"style": "CHAIN"},
    )
    link_pitch = distance(
        "Pitch", "The inside length of a link. 0 suits it to the radius or the link"
    )

    def fields(self) -> Sequence[str]:
        return (
            ("link", "piece_axis", "link_pitch", "roll")
            if self.link
            else ("link", "link_pitch", "sides", "roll")
        )

    def inputs(self, parts: Parts) -> Inputs:
        piece = parts.piece(self.link, self.piece_axis)
        own: Inputs = piece.inputs(piece.centre) if piece else {"Piece": parts.usable(self.link)}
        return own | {"Pitch": self._pitch(parts)}

    def budget(self, lines: Lines, parts: Parts) -> Budget:
        links = np.maximum(np.ceil(over(lines.lengths, self._pitch(parts)) - limits.SLIP), 1).sum()
        each = parts.triangles(self.link) or 4 * _bend_points(self.sides) * self.sides
        return Budget(pieces=links, triangles=links * each * (links <= limits.MAX_INSTANCES))

    def outer_radius(self, parts: Parts) -> OuterRadius:
        piece = parts.piece(self.link, self.piece_axis)
        return OuterRadius(0, max(piece.size[1:]) / 2 if piece else (BEND + 1) * self.radius)

    def _pitch(self, parts: Parts) -> float:
        if piece := parts.piece(self.link, self.piece_axis):
            length, *across = piece.size
            return self.link_pitch or max(length - 2 * min(across), length / 2)
        return max(self.link_pitch or PITCH * self.radius, 2 * BEND * self.radius)
