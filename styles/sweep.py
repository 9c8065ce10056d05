"""Draws a cross-section along curves. U runs along them, and V once around from 0 to 1."""

import math

from .. import saved_format
from .builder import Builder, Inputs
from .groups import Recipe, node_group
from .values import Value


def swept(nodes: Builder, curves: Value, section: Value, inputs: Inputs | None = None) -> Value:
    """Draw a section along curves. U is the distance along the span, or the input "Along"."""
    given: Inputs = {"Section": section, **(inputs or {})}
    if "Along" not in given:
        given["Along"] = nodes.geo("InputNamedAttribute", {"Name": saved_format.DISTANCE})
    return nodes.group(node_group(RECIPE), curves, given)


def circle(nodes: Builder, radius: Value) -> Value:
    """Return a round cross-section."""
    return nodes.geo("CurvePrimitiveCircle", {"Resolution": nodes.input("Sides"), "Radius": radius})


def bare(nodes: Builder, curves: Value, section: Value, caps: Value | bool) -> Value:
    """Draw a section along curves at each strand's own radius, and nothing more."""
    scale = nodes.stored(saved_format.RADIUS_SCALE, 1.0)
    curves = nodes.geo("SetCurveRadius", {"Curve": curves, "Radius": scale})
    inputs: Inputs = {"Curve": curves, "Profile Curve": section, "Fill Caps": caps}
    mesh = nodes.node("GeometryNodeCurveToMesh", inputs)
    if "Scale" in mesh.node.inputs:  # Later versions ignore the curve's radius unless told.
        nodes.connect(scale, mesh.node.inputs["Scale"])
    return mesh[0]


def _build(nodes: Builder) -> Value:
    nodes.step("Sweep")
    section = nodes.input("Section", "Geometry")
    around = nodes.capture(section, Around=nodes.geo("SplineParameter"))
    mesh = bare(nodes, nodes.geometry, around[0], nodes.input("Caps"))

    nodes.step("UVs. At the seam, a face's far corners count as 1, not 0")
    along, turn = nodes.input("Along", "Float"), around["Around"]
    corner = nodes.node("GeometryNodeFaceOfCorner")["Index in Face"]
    at_seam = (turn < 1e-6) * corner.apply("COMPARE", 1.5, 0.6)
    side = nodes.vector(along, 1 - (turn + at_seam))  # Turned over, or textures would mirror.
    mapped = nodes.store(mesh, saved_format.UV, side, "FLOAT2", "CORNER")

    nodes.step("Caps are discs")
    middle = nodes.geo("FieldOnDomain", {0: along}, domain="FACE")
    is_cap = middle.apply("COMPARE", along, 0)
    angle, size = turn * math.tau, nodes.input("Radius") * nodes.input("Metres per Unit")
    disc = nodes.vector(angle.apply("COSINE") * size + along, angle.apply("SINE") / math.tau + 0.5)
    inputs: Inputs = {0: mapped, "Selection": is_cap, "Name": saved_format.UV, "Value": disc}
    mapped = nodes.geo("StoreNamedAttribute", inputs, data_type="FLOAT2", domain="CORNER")
    shaded = nodes.geo("SetMaterial", {0: mapped, "Material": nodes.input("Material")})

    nodes.step("Too many vertices: the bare line")
    count = nodes.count(nodes.geometry, "CURVE") * nodes.count(section, "CURVE")
    line = nodes.geo("CurveToMesh", {0: nodes.geometry})
    return nodes.switch("GEOMETRY", count > nodes.input("Vertex Limit"), shaded, line)


RECIPE = Recipe("Sweep", 2, _build, is_modifier=False)
