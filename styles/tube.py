"""A smooth, capped tube, with UVs that measure it along and around."""

import math
from typing import Any

from .builder import Builder, Socket
from .groups import Recipe

RADIUS_SCALE = "catenary_radius_scale"


def build(nodes: Builder) -> Socket:
    radius = nodes.input("Radius", "Float", default_value=0.02, min_value=0, subtype="DISTANCE")
    sides = nodes.input("Sides", "Int", default_value=12, min_value=3, max_value=128)
    material = nodes.input("Material", "Material")

    # Instances, such as poles, go round the tube untouched.
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    lines = nodes.node("GeometryNodeMeshToCurve", {"Mesh": parts["Mesh"]})[0]
    place = nodes.node("GeometryNodeSplineParameter")
    lines = nodes.capture(lines, Along=("FLOAT", place["Length"]), Ring=("FLOAT", place["Index"]))

    circle = nodes.node("GeometryNodeCurvePrimitiveCircle", {"Resolution": sides, "Radius": radius})
    circle = nodes.capture(
        circle[0],
        Around=("FLOAT", nodes.node("GeometryNodeSplineParameter")["Factor"]),
        Section=("VECTOR", nodes.node("GeometryNodeInputPosition")[0]),
    )

    stored = nodes.node(
        "GeometryNodeInputNamedAttribute", {"Name": RADIUS_SCALE}, data_type="FLOAT"
    )
    scale = nodes.switch("FLOAT", stored["Exists"], 1.0, stored["Attribute"])
    scaled = nodes.node("GeometryNodeSetCurveRadius", {"Curve": lines[0], "Radius": scale})[0]
    tube = nodes.node(
        "GeometryNodeCurveToMesh", {"Curve": scaled, "Profile Curve": circle[0], "Fill Caps": True}
    )
    if "Scale" in tube.node.inputs:  # Later versions ignore the curve's radius unless told.
        nodes.connect(scale, tube.node.inputs["Scale"])

    mapped = nodes.node(
        "GeometryNodeStoreNamedAttribute",
        {"Geometry": tube[0], "Name": "UVMap", "Value": _uv(nodes, lines, circle, radius)},
        data_type="FLOAT2",
        domain="CORNER",
    )[0]
    shaded = nodes.node("GeometryNodeSetMaterial", {"Geometry": mapped, "Material": material})[0]
    return nodes.node("GeometryNodeJoinGeometry", {0: [parts["Instances"], shaded]})[0]


def _uv(nodes: Builder, lines: Any, circle: Any, radius: Socket) -> Socket:
    def on_face(field: Socket) -> Socket:
        return nodes.node("GeometryNodeFieldOnDomain", {0: field}, domain="FACE")[0]

    # Only at the seam is a corner far behind the mean of its face. There it counts as 1, not 0.
    around = circle["Around"]
    behind = nodes.math("GREATER_THAN", nodes.math("SUBTRACT", on_face(around), around), 0.3)
    turn = nodes.math("SUBTRACT", 1, nodes.math("ADD", around, behind))  # Or textures would mirror.
    girth = nodes.math("MULTIPLY", radius, math.tau)
    side = nodes.vector(lines["Along"], nodes.math("MULTIPLY", turn, girth))
    is_cap = nodes.math("COMPARE", on_face(lines["Ring"]), lines["Ring"], 0.25)
    return nodes.switch("VECTOR", is_cap, side, circle["Section"])


RECIPE = Recipe("Tube", 1, build)
