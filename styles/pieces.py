"""A user's object, made ready to be copied along a cable."""

from .builder import Builder
from .values import Value


def lengthwise(nodes: Builder) -> Value:
    """Return the mesh of "Piece" at the object's scale, along X and centred."""
    source = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Piece")})
    real = nodes.geo("RealizeInstances", {0: source["Geometry"]})
    mesh = nodes.node("GeometryNodeSeparateComponents", {0: real})["Mesh"]
    inputs = {
        "Scale": source["Scale"],
        "Rotation": nodes.input("Piece Rotation"),
        "Translation": nodes.input("Piece Offset"),
    }
    placed = _right_side_out(nodes, nodes.geo("Transform", {0: mesh, **inputs}), source["Scale"])
    painted = nodes.geo("SetMaterial", {0: placed, "Material": nodes.input("Material")})
    return nodes.switch("GEOMETRY", nodes.input("Keep Materials"), painted, placed)


def as_it_stands(nodes: Builder, obj: Value, whole: Value) -> Value:
    """Return an object with its turn and scale, at the origin."""
    source = nodes.node("GeometryNodeObjectInfo", {0: obj, "As Instance": whole})
    inputs = {"Rotation": source["Rotation"], "Scale": source["Scale"]}
    placed = nodes.geo("Transform", {0: source["Geometry"], **inputs})
    return _right_side_out(nodes, placed, source["Scale"])


def _right_side_out(nodes: Builder, geometry: Value, scale: Value) -> Value:
    x, y, z = scale.parts()
    flipped = nodes.geo("FlipFaces", {0: nodes.geo("RealizeInstances", {0: geometry})})
    return nodes.switch("GEOMETRY", x * y * z < 0, geometry, flipped)
