"""The description of a built-in part, and the simple meshes that several are made of."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ... import saved_format
from ..builder import Builder, Outputs
from ..groups import Recipe
from ..materials import Finish
from ..values import Value

Outline = Sequence[tuple[float, float]]
"""A profile to lathe: pairs of X and a radius, by rising X."""
SHARP = math.radians(50)  # Edges that bend by more are shaded sharp.


class Length(NamedTuple):
    """A length that is so many radii of the cable plus so many metres."""

    radii: float = 0
    metres: float = 0

    def in_units(self, radius: float, metre: float) -> float:
        """Return it in scene units, given the cable's radius and a metre in those."""
        return self.radii * radius + self.metres * metre


class Part(NamedTuple):
    """A built-in hung object, end piece or clip.

    An end piece has its origin at the anchor, and its X into the span. A plug's nose is at -X.
    """

    recipe: Recipe
    finish: Finish
    """The default for its input "Part Material"."""
    triangles: Callable[[int], int]
    """Counts its triangles for a cable of so many sides."""
    radii: float = 0
    metres: float = 0
    """A hung object's width along X is `radii` of the cable plus these metres."""
    starts_with: Mapping[str, object] = {}
    """The settings that it brings as defaults, by name."""
    back: Length = Length()
    """The distance from the anchor to where the cable leaves an end piece, straight."""
    hides: Length = Length()
    """The distance from the anchor to where the cable's own mesh starts. At most `back`."""
    fits_wire: bool = False
    """Whether it is scaled by the Radius setting, and not by the outer radius."""
    is_connector: bool = False
    """Whether it stands square in a socket, even on a limp cable."""
    has_ring: bool = False
    """Whether a chain's last link passes through it, and so must lie as the first link does."""


def primitive_mesh(nodes: Builder, kind: str, inputs: Mapping[str, object]) -> Value:
    """Return one of Blender's primitive meshes, with its UVs."""
    return with_uvs(nodes, nodes.node(f"GeometryNodeMesh{kind}", {**inputs}))


def with_uvs(nodes: Builder, primitive: Outputs) -> Value:
    """Store a primitive's UVs, flipping those that Blender mirrors on a sphere or a cylinder."""
    uv = primitive["UV Map"]
    corners = (nodes.geo("CornersOfFace", {"Sort Index": number}) for number in range(3))
    first, second, third = (
        nodes.geo(
            "FieldAtIndex", {"Index": at, "Value": uv}, data_type="FLOAT_VECTOR", domain="CORNER"
        )
        for at in corners
    )
    is_mirrored = nodes.on_domain("FACE", (second - first).cross(third - first).dot((0, 0, 1))) < 0
    uv = nodes.switch("VECTOR", is_mirrored, uv, uv * (-1, 1, 0) + (1, 0, 0))
    return nodes.store(primitive[0], saved_format.UV, uv, "FLOAT2", "CORNER")


def lathe(nodes: Builder, outline: Outline) -> Value:
    """Return the mesh of an outline that is revolved about X."""
    last = len(outline) - 1
    inputs = {"Vertices": nodes.input("Sides"), "Side Segments": last, "Depth": last}
    mesh, (x, y, z) = primitive_mesh(nodes, "Cylinder", inputs), nodes.geo("InputPosition").xyz()
    ring = nodes.pick("VECTOR", z + (last + 1) / 2, [(along, r, r) for along, r in outline])
    mesh = nodes.geo("SetPosition", {0: mesh, "Position": ring * nodes.vector(1, x, y)})
    return smooth(nodes, mesh)


def lathe_triangles(outline: Outline, sides: int) -> int:
    """Count the triangles of what `lathe` makes."""
    return 2 * sides * len(outline) - 4


def smooth(nodes: Builder, mesh: Value) -> Value:
    """Shade a mesh smooth, but for its corners."""
    inputs = {"Selection": nodes.geo("InputMeshEdgeAngle") > SHARP, "Shade Smooth": False}
    mesh = nodes.geo("SetShadeSmooth", {0: mesh})
    return nodes.geo("SetShadeSmooth", {0: mesh, **inputs}, domain="EDGE")


def block(nodes: Builder, size: tuple[float, ...], centre: tuple[float, ...]) -> Value:
    """Return a box."""
    return nodes.geo(
        "Transform", {0: primitive_mesh(nodes, "Cube", {"Size": size}), "Translation": centre}
    )


def sheet(nodes: Builder, rows: int) -> tuple[Value, Value, Value]:
    """Return a mesh three points wide, each point's row from 0, and its side from -1 to 1."""
    inputs = {"Size X": 2, "Size Y": rows - 1, "Vertices X": 3, "Vertices Y": rows}
    mesh = nodes.geo("SetShadeSmooth", {0: primitive_mesh(nodes, "Grid", inputs)})
    side, y, _ = nodes.geo("InputPosition").xyz()
    return mesh, ((rows - 1) / 2 - y).apply("ROUND"), side


def with_material(nodes: Builder, mesh: Value, material: str = "Part Material") -> Value:
    """Give a mesh the material of an input."""
    return nodes.painted(mesh, nodes.input(material))


def in_radii(nodes: Builder, *meshes: Value) -> Value:
    """Join meshes that are measured in radii of the cable, and scale them to it."""
    return nodes.geo("Transform", {0: nodes.join(*meshes), "Scale": nodes.input("Radius")})


def in_metres(nodes: Builder, mesh: Value, places: Value) -> Value:
    """Move a mesh's points to positions that are given in metres, and give it its material."""
    position = places * (1 / nodes.input("Metres per Unit"))
    return with_material(nodes, nodes.geo("SetPosition", {0: mesh, "Position": position}))
