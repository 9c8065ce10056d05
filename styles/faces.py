"""The Faces modifier, which draws a net's shell or a bridge's deck.

Its corners are the loose vertices of the cable's mesh.
"""

from .. import saved_format
from .builder import Builder
from .groups import Recipe
from .tube import SHARP
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("Corners")
    is_loose = nodes.geo("InputMeshVertexNeighbors") < 0.5
    parts = nodes.node("GeometryNodeSeparateGeometry", {0: nodes.geometry, "Selection": is_loose})
    corners, line = parts["Selection"], parts["Inverted"]

    nodes.step("The guide's faces, or else a plank for every four corners")
    guide = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Guide")})["Geometry"]
    guide = nodes.node("GeometryNodeSeparateComponents", {0: guide})["Mesh"]
    grid = nodes.node("GeometryNodeMeshGrid", {"Vertices X": 2, "Vertices Y": 2})
    plank = nodes.store(grid[0], saved_format.UV, grid["UV Map"], "FLOAT2", "CORNER")
    points = nodes.geo("Points", {"Count": nodes.count(corners, "MESH") / 4})
    planks = nodes.geo(
        "RealizeInstances",
        {0: nodes.geo("InstanceOnPoints", {"Points": points, "Instance": plank})},
    )
    sheet = nodes.switch("GEOMETRY", nodes.count(guide, "MESH"), planks, guide)
    inputs = {0: corners, "Value": nodes.geo("InputPosition"), "Index": nodes.geo("InputIndex")}
    place = nodes.geo("SampleIndex", {**inputs}, data_type="FLOAT_VECTOR")
    sheet = nodes.geo("SetPosition", {0: sheet, "Position": place})

    nodes.step("Thickness")
    normals = nodes.capture(sheet, Normal=nodes.geo("InputNormal"))
    half = normals["Normal"] * (nodes.input("Radius") * 0.6)
    lower = nodes.geo("SetPosition", {0: normals[0], "Offset": half * -1})
    top = nodes.node(
        "GeometryNodeExtrudeMesh", {0: lower, "Offset Scale": 0.0, "Individual": False}
    )
    upper = nodes.geo("SetPosition", {0: top[0], "Selection": top["Top"], "Offset": half * 2})
    solid = nodes.join(upper, nodes.geo("FlipFaces", {0: lower}))
    is_smooth = nodes.geo("InputMeshEdgeAngle") < SHARP
    solid = nodes.geo("SetShadeSmooth", {0: solid, "Shade Smooth": is_smooth}, domain="EDGE")
    solid = nodes.geo("SetMaterial", {0: solid, "Material": nodes.input("Face Material")})
    return nodes.join(line, nodes.geo("GeometryToInstance", {0: solid}))


RECIPE = Recipe("Faces", 1, _build)
