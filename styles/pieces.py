"""A user's object, made ready to be copied along a cable."""

from . import families
from .builder import Builder
from .values import Value


def lengthwise(nodes: Builder) -> Value:
    """Return the mesh of "Piece" and of all below it, at its scale, along X and centred."""
    source = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Piece")})
    scaled = nodes.geo("Transform", {0: source["Geometry"], "Scale": source["Scale"]})
    own = _right_side_out(nodes, scaled, source["Scale"])
    whole = nodes.join(own, *families.in_slot(nodes, families.PIECE, families.NO_TURN))
    real = nodes.geo("RealizeInstances", {0: whole})
    mesh = nodes.node("GeometryNodeSeparateComponents", {0: real})["Mesh"]
    inputs = {"Rotation": nodes.input("Piece Rotation"), "Translation": nodes.input("Piece Offset")}
    placed = nodes.geo("Transform", {0: mesh, **inputs})
    painted = nodes.geo("SetMaterial", {0: placed, "Material": nodes.input("Material")})
    return nodes.switch("GEOMETRY", nodes.input("Keep Materials"), painted, placed)


def as_it_stands(nodes: Builder, obj: Value, whole: Value, slot: int) -> Value:
    """Return an object with its turn and scale, at the origin, and the members in its slot."""
    source = nodes.node("GeometryNodeObjectInfo", {0: obj, "As Instance": whole})
    inputs = {"Rotation": source["Rotation"], "Scale": source["Scale"]}
    placed = nodes.geo("Transform", {0: source["Geometry"], **inputs})
    own, below = _right_side_out(nodes, placed, source["Scale"]), families.in_slot(nodes, slot)
    return nodes.join(own, *below) if below else own


def _right_side_out(nodes: Builder, geometry: Value, scale: Value) -> Value:
    x, y, z = scale.parts()
    flipped = nodes.geo("FlipFaces", {0: nodes.geo("RealizeInstances", {0: geometry})})
    return nodes.switch("GEOMETRY", x * y * z < 0, geometry, flipped)
