"""Nodes that sweep a cross-section along curves. U runs along them, and V once round."""

import math

from .. import saved_format
from . import marks, spans, surfaces
from .builder import Builder, NodeInputs
from .groups import Recipe, node_group
from .values import Value


def swept(nodes: Builder, curves: Value, section: Value, inputs: NodeInputs | None = None) -> Value:
    """Sweep a section along framed curves, with UVs, caps and the cable's material.

    U is the distance along the cable, unless `inputs` has "Along".
    """
    given: NodeInputs = {"Section": section, **(inputs or {})}
    if "Along" not in given:
        given["Along"] = marks.u_along_run(nodes)
    return nodes.group(node_group(RECIPE), curves, given)


def swept_flat(
    nodes: Builder, curves: Value, section: Value, inputs: NodeInputs | None = None
) -> Value:
    """Frame curves and sweep a section that lies flat on surfaces and bends over edges."""
    return nodes.group(node_group(_FLAT), curves, {"Section": section, **(inputs or {})})


def circle(nodes: Builder, radius: Value, sides: Value | int | None = None) -> Value:
    """Return a round cross-section."""
    inputs: NodeInputs = {"Resolution": sides or nodes.input("Sides"), "Radius": radius}
    return nodes.geo("CurvePrimitiveCircle", inputs)


def bare(nodes: Builder, curves: Value, section: Value, caps: Value | bool) -> Value:
    """Sweep a section at each point's radius scale, with no UVs and no material."""
    scale = nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0)
    curves = nodes.geo("SetCurveRadius", {"Curve": curves, "Radius": scale})
    inputs: NodeInputs = {"Curve": curves, "Profile Curve": section, "Fill Caps": caps}
    mesh = nodes.node("GeometryNodeCurveToMesh", inputs)
    if "Scale" in mesh.node.inputs:  # Later versions ignore the curve's radius unless told.
        nodes.connect(scale, mesh.node.inputs["Scale"])
    return mesh[0]


def with_uvs(nodes: Builder, mesh: Value, along: Value, around: Value) -> Value:
    """Store the UV map of a swept mesh, from U `along` it and V `around` it."""
    return _store_uvs(nodes, mesh, nodes.vector(along, around), True)


def unwrapped_u(nodes: Builder, along: Value, whole: Value | float) -> Value:
    """Return U for a closed ring, going on to the `whole` length at the seam and not to 0."""
    return along + whole * (nodes.on_domain("FACE", along) - along > whole / 4)


def unmirrored(nodes: Builder, around: Value) -> Value:
    """Reverse V on a span that runs against the others, so that its texture is not mirrored."""
    return nodes.switch("FLOAT", nodes.attribute(saved_format.START) < 0, around, 1 - around)


def with_cap_uvs(nodes: Builder, mesh: Value, along: Value, turn: Value) -> Value:
    """Map the caps of a swept mesh as discs. They are found as its only flat-shaded faces."""
    angle, size = turn * math.tau, nodes.input("Radius") * nodes.input("Metres per Unit")
    disc = nodes.vector(angle.apply("COSINE") * size + along, angle.apply("SINE") / math.tau + 0.5)
    is_cap = nodes.geo("InputNamedAttribute", {"Name": "sharp_face"}, data_type="BOOLEAN")
    return _store_uvs(nodes, mesh, disc, is_cap)


def _store_uvs(nodes: Builder, mesh: Value, uv: Value, where: Value | bool) -> Value:
    inputs: NodeInputs = {0: mesh, "Selection": where, "Name": saved_format.UV, "Value": uv}
    return nodes.geo("StoreNamedAttribute", inputs, data_type="FLOAT2", domain="CORNER")


def even_v(nodes: Builder, faces: Value, share: Value | float = 1) -> Value:
    """Return V for so many equal `faces`, which cover the middle `share` of its range.

    V falls as they go round, or textures would be mirrored. It is worked out for faces, which are
    four times fewer than corners.
    """
    step = share / faces
    number = nodes.geo("VertexOfCorner", {0: nodes.geo("CornersOfFace")}).apply("MODULO", faces)
    return nodes.on_domain("FACE", (1 + share) / 2 - number * step) - _is_far(nodes) * step


def single_span_v(nodes: Builder, sides: Value) -> Value:
    """Return `even_v` for a cable of one span, from the corner index alone.

    Its side faces have the first corners, and of each four the middle two are further round.
    """
    corner = nodes.geo("InputIndex").apply("FLOORED_MODULO", 4 * sides)
    far = (corner.apply("MULTIPLY_ADD", 0.25, 0.75)).apply("FLOOR")
    return (far - corner.apply("FLOORED_MODULO", 4).apply("COMPARE", 3, 0.5)).apply(
        "MULTIPLY_ADD", -1 / sides, 1
    )


def even_turn(nodes: Builder, count: Value) -> Value:
    """Return the share of a turn at which a corner is, on a ring of `count` vertices."""
    return nodes.geo("VertexOfCorner").apply("MODULO", count) / count


def _is_far(nodes: Builder) -> Value:
    """Return 1 for the two corners of a side face that are further round, and else 0."""
    return nodes.node("GeometryNodeFaceOfCorner")["Index in Face"].apply("PINGPONG", 1.5)


def with_cable_material(nodes: Builder, mesh: Value) -> Value:
    """Give a mesh the cable's material."""
    return nodes.geo("SetMaterial", {0: mesh, "Material": nodes.input("Material")})


def within_limit(nodes: Builder, curves: Value, section: Value, mesh: Value) -> Value:
    """Return a swept mesh, or the bare line if it would have too many vertices."""
    count = nodes.count(curves, "CURVE") * nodes.count(section, "CURVE")
    line = nodes.geo("CurveToMesh", {0: curves})
    return nodes.switch("GEOMETRY", count > nodes.input("Vertex Limit"), mesh, line)


def _build(nodes: Builder) -> Value:
    nodes.step("Sweep")
    section = nodes.input("Section", "Geometry")
    around = nodes.capture(section, Around=nodes.geo("SplineParameter"))
    mesh = bare(nodes, nodes.geometry, around[0], nodes.input("Caps"))

    nodes.step("UVs. At the seam, a face's far corners count as a whole turn")
    along, turn = nodes.input("Along", "Float"), around["Around"]
    around = unmirrored(nodes, 1 - turn - (turn < 1e-6) * _is_far(nodes))
    mesh = with_uvs(nodes, mesh, along, around)
    mesh = with_cable_material(nodes, with_cap_uvs(nodes, mesh, along, turn))

    nodes.step("Too many vertices: the bare line")
    return within_limit(nodes, nodes.geometry, section, mesh)


RECIPE = Recipe("Sweep", 3, _build, is_modifier=False)


def _build_flat(nodes: Builder) -> Value:
    nodes.step("Over an edge, its width runs along that, and not square to the line")
    curves = spans.framed(nodes, nodes.geometry, spans.LEVEL)
    here, tangent, normal = (nodes.geo(f"Input{n}") for n in ("Position", "Tangent", "Normal"))
    held = nodes.vector_attribute(saved_format.NORMAL)
    across = held.perpendicular_to(tangent)
    slant, across = tangent * (held.dot(tangent) / across.length()), across.unit()

    nodes.step("In a corner it lies on the ground, and keeps its edge out of the wall")
    shift, width = nodes.vector(0, 0), (normal + slant * normal.dot(across)) * nodes.input("Radius")
    for plane in surfaces.planes(nodes):
        room = nodes.input("Clearance") + plane.gap + shift.dot(plane.normal)
        shift += plane.normal * (width.dot(plane.normal).apply("ABSOLUTE") - room).at_least(0)
    between = 1 - nodes.geo("CurveEndpointSelection")
    shifted = nodes.geo("SetPosition", {0: curves, "Selection": between, "Offset": shift})
    own = nodes.capture(shifted, Centre=here, Across=across, Slant=slant)

    nodes.step("Sweep")
    lies = surfaces.are_known(nodes, curves)
    curves = marks.marked_curves(nodes, nodes.switch("GEOMETRY", lies, curves, own[0]))
    mesh = swept(nodes, curves, nodes.input("Section", "Geometry"))
    offset = own["Slant"] * (here - own["Centre"]).dot(own["Across"])
    slanted = nodes.geo("SetPosition", {0: mesh, "Offset": offset})
    return nodes.switch("GEOMETRY", lies, mesh, slanted)


_FLAT = Recipe("Flat Sweep", 1, _build_flat, is_modifier=False)
