"""The Custom style: a user's mesh, bent along each span by arc length."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from .. import saved_format
from ..settings import Choice, Pick
from ..solver.arrays import Floats
from . import hierarchies, limits, marks, smooth, spans, tube
from .builder import Builder
from .groups import Recipe, node_group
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


def _build(nodes: Builder) -> Value:
    nodes.step("The piece")
    piece, pitch = hierarchies.piece_along_x(nodes), nodes.input("Pitch")
    vertices = nodes.count(piece, "MESH")

    nodes.step("A whole number of copies in each span")
    parts = spans.take_apart_in_runs(nodes, nodes.input("Repeat"))
    curves = smooth.smoothed(nodes, spans.framed(nodes, parts.curves, spans.LEVEL))
    extent = spans.steadied(nodes, saved_format.EXTENT, nodes.geo("SplineLength"))
    each = spans.one_point_each(nodes, curves, Extent=extent)
    count = (each["Extent"] / pitch * nodes.input("Repeat")).apply("ROUND").at_least(1)
    limit = (nodes.input("Vertex Limit") / vertices).at_most(limits.MAX_INSTANCES)
    made = spans.copies(nodes, each[0], count, limit)
    instances = nodes.geo("InstanceOnPoints", {"Points": made.points, "Instance": piece})
    mesh = nodes.geo("RealizeInstances", {0: instances})

    nodes.step("Bend them")
    x, y, z = nodes.geo("InputPosition").xyz()
    share = ((made.number + x / pitch + 0.5) / count).at_least(0).at_most(1)
    mesh = marks.marked(nodes, mesh, each["Span"], share, each["Length"], curves)
    at = spans.sample(nodes, curves, each["Span"], share)
    position = at["Position"] + at["Normal"] * y + at["Tangent"].cross(at["Normal"]) * z
    bent = nodes.join(parts.instances, nodes.geo("SetPosition", {0: mesh, "Position": position}))

    nodes.step("With no piece, or too many, a tube")
    plain = nodes.group(
        node_group(tube.Tube.recipe), nodes.geometry, {"Profile": None, "Caps": True}
    )
    return nodes.switch("GEOMETRY", made.too_many + (vertices < 1), bent, plain)


class Custom(PieceStyle):
    label, description, number = "Custom", "Your own mesh, repeated or stretched along the cable", 6
    recipe = Recipe("Custom", 5, _build)
    subdivides = True

    custom_mesh = Pick(
        "Mesh",
        "The mesh to bend along the cable. Its origin is on the centre line",
        Object,
        types=MODEL_TYPES,
        part="custom mesh",
        is_needed=True,
        implies={"style": "CUSTOM"},
    )
    custom_fit = Choice(
        "Fit",
        "How the mesh fills a span",
        {
            "REPEAT": ("Repeat", "A whole number of copies, each as near its own length as can be"),
            "STRETCH": ("Stretch", "One copy from anchor to anchor"),
        },
    )

    def fields(self) -> Sequence[str]:
        return "custom_mesh", "custom_fit", "piece_axis", "roll"

    def model(self) -> Object | None:
        return self.custom_mesh

    def inputs(self, parts: PartReader) -> Inputs:
        found: Inputs = {"Piece": parts.usable(self.custom_mesh), "Pitch": 0.0}
        if piece := parts.piece(self.custom_mesh, self.piece_axis):
            found = piece.inputs(piece.centre * (1, 0, 0)) | {"Pitch": piece.size[0]}
        return found | {"Repeat": self.custom_fit == "REPEAT"}

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        if not (piece := parts.piece(self.custom_mesh, self.piece_axis)):
            return Budget()
        repeats = np.maximum(np.round(safe_divide(lines.run_lengths, piece.size[0])), 1).sum()
        copies = repeats if self.custom_fit == "REPEAT" else lines.spans
        return Budget(copies * len(piece.points), copies)

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        piece = parts.piece(self.custom_mesh, self.piece_axis)
        return (
            OuterRadius(0, self.depth_of(piece.points[:, 1:]))
            if piece
            else OuterRadius(self.radius)
        )

    def is_flat(self) -> bool:
        return True

    def extent(self, lengths: Floats) -> Floats:
        return lengths
