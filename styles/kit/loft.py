"""Lofts closed shells through rows of rounded rectangles. The detailed parts are made of these.

A shell's counts are functions of the detail, which is a third of Sides. Each function works on a
number, for the budget, and on a socket, for the nodes.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .. import materials, sweep
from ..builder import Builder, NodeInputs
from ..groups import Recipe, node_group
from ..materials import Finish
from ..values import Operand, Value

MOST_DETAIL = 8  # 32 faces round a small part are smooth from any distance.
CREASE = math.radians(33)  # Edges that bend by more are sharp, so a chamfer stays crisp.

Count = Callable[[Any], Any]
"""A count as a function of the detail."""
Triple = tuple[float, float, float]


class Grid(NamedTuple):
    """The fields from which a shell's rows are worked out."""

    row: Value
    share: Value
    """From 0 at the first row to 1 at the last."""
    copy: Value
    """The index of the shell's copy."""
    detail: Value


RowFunction = Callable[[Builder, Grid], tuple[Value, Operand]]
"""Returns each row's centre, and its half width, half height and corner radius."""


class Shell(NamedTuple):
    """One closed surface of a part, or several copies of it."""

    shape: RowFunction
    rows: Count
    material: str | Finish = "Part Material"
    """The name of a material input, or a fixed finish."""
    copies: Count = lambda _: 1
    corners: Count = lambda detail: 4 * detail
    """The number of vertices round each row."""
    is_wire: bool = False
    """Whether its rows are perpendicular to the line through their centres, and not to X."""
    steps: Count = lambda _: 1
    """The segments from one row to the next, along a smooth curve."""
    girth: float = 1
    """The share of V that goes once round it. A yarn shows only a few of a ply's fibres."""
    turn: Triple = (0, 0, 0)
    """A last rotation of the whole shell, as Euler angles."""

    def triangles(self, sides: int) -> int:
        """Count its triangles for a cable of so many sides."""
        detail = min(round(sides / 3), MOST_DETAIL)
        rings = (self.rows(detail) - 1) * self.steps(detail) + 1
        return self.copies(detail) * (2 * self.corners(detail) * rings - 4)


def boxed(rows: Sequence[Sequence[float]], pitch: Triple | None = None, **options: Any) -> Shell:
    """Return a shell from rows of X, Z, width, height and corner radius.

    A row that steps back along X makes a hollow. Copies stand a pitch apart, about the middle.
    """

    def shape(nodes: Builder, grid: Grid) -> tuple[Value, Value]:
        centre = nodes.pick("VECTOR", grid.row, [(x, 0, z) for x, z, *_ in rows])
        if pitch:
            centre += (grid.copy - (shell.copies(grid.detail) - 1) / 2) * pitch
        sizes = [(width / 2, height / 2, corner) for _, _, width, height, corner in rows]
        return centre, nodes.pick("VECTOR", grid.row, sizes)

    shell = Shell(shape, lambda _: len(rows), **options)
    return shell


def lathed(outline: Sequence[tuple[float, float]], z: float = 0, **options: Any) -> Shell:
    """Return a round shell from places along X, each with a diameter."""
    return boxed([(x, z, across, across, across / 2) for x, across in outline], **options)


def bent(path: Sequence[Sequence[float]], **options: Any) -> Shell:
    """Return a smooth wire through rows of X, Z, thickness along Y, and thickness in its plane."""
    rows = [(x, z, width, height, min(width, height) / 2) for x, z, width, height in path]
    return boxed(rows, is_wire=True, steps=lambda detail: detail, **options)


def joined(nodes: Builder, shells: Sequence[Shell], unit: Value) -> Value:
    """Return the mesh of some shells, with their measures scaled by `unit`."""
    detail = (nodes.input("Sides") / 3).apply("ROUND").at_most(MOST_DETAIL)
    place = nodes.node("GeometryNodeSplineParameter")["Index"]
    copy, meshes = nodes.geo("CurveOfPoint"), []
    for number, shell in enumerate(shells, start=1):
        nodes.step(f"Shell {number}")
        rows, finish = shell.rows(detail), shell.material
        centre, size = shell.shape(nodes, Grid(place, place / (rows - 1), copy, detail))
        is_input = isinstance(finish, str)
        inputs: NodeInputs = {
            "Rows": rows,
            "Copies": shell.copies(detail),
            "Corners": shell.corners(detail),
            "Row Steps": shell.steps(detail),
            "Centre": centre,
            "Size": size,
            "Is Wire": shell.is_wire,
            "Unit": unit,
            "Turn": shell.turn,
            "Girth": shell.girth,
            "Material": nodes.input(finish) if is_input else materials.material(finish),
        }
        meshes.append(nodes.group(node_group(RECIPE), nodes.geometry, inputs))
    return nodes.join(*meshes)


def _build(nodes: Builder) -> Value:
    nodes.step("A smooth line through the rows of each copy")
    line = nodes.geo("CurvePrimitiveLine")
    line = nodes.geo("ResampleCurve", {0: line, "Count": nodes.input("Rows", "Int")})
    inputs: NodeInputs = {0: line, "Amount": nodes.input("Copies", "Int")}
    lines, unit = (
        nodes.geo("DuplicateElements", inputs, domain="SPLINE"),
        nodes.input("Unit", "Float"),
    )
    sized = nodes.capture(lines, Size=nodes.input("Size", "Vector") * unit)
    centre = nodes.input("Centre", "Vector") * unit
    lines = nodes.geo("SetPosition", {0: sized[0], "Position": centre})
    lines = nodes.geo("CurveSplineType", {0: lines}, spline_type="CATMULL_ROM")
    inputs = {0: lines, "Resolution": nodes.input("Row Steps", "Int")}
    lines = nodes.geo(
        "ResampleCurve", {0: nodes.geo("SetSplineResolution", inputs)}, mode="EVALUATED"
    )

    nodes.step("U is measured over the surface, so that a step in width has its share")
    is_wire, (width, height, corner) = nodes.input("Is Wire", "Bool"), sized["Size"].xyz()
    ahead = nodes.switch("VECTOR", is_wire, (1, 0, 0), nodes.geo("InputTangent"))
    row = nodes.capture(lines, Centre=nodes.geo("InputPosition"), Ahead=ahead)
    lines = nodes.geo("SetPosition", {0: row[0], "Offset": nodes.vector(0, width)})
    metres = nodes.input("Metres per Unit")
    length = nodes.node("GeometryNodeSplineParameter")["Length"]
    along = nodes.capture(lines, U=length * metres)

    nodes.step("Its flats touch the true outline, so four corners make an exact box")
    corners = nodes.input("Corners", "Int")
    circle = nodes.geo("CurvePrimitiveCircle", {"Resolution": corners})
    ring = nodes.capture(circle, Angle=(nodes.geo("InputIndex") + 0.5) * (math.tau / corners))
    mesh = nodes.geo("CurveToMesh", {0: along[0], 1: ring[0], "Fill Caps": True})
    cosine, sine = ring["Angle"].apply("COSINE"), ring["Angle"].apply("SINE")
    reach = corner / (math.pi / corners).apply("COSINE")
    side = (row["Ahead"].cross((0, 1, 0))).cross(row["Ahead"]).unit()
    place = row["Centre"] + side * (cosine.apply("SIGN") * (width - corner) + cosine * reach)
    place += row["Ahead"].cross(side) * (sine.apply("SIGN") * (height - corner) + sine * reach)
    mesh = nodes.geo("SetPosition", {0: mesh, "Position": place})

    nodes.step("UVs as on a cable. The caps are the only flat faces so far")
    is_cap = nodes.geo("InputNamedAttribute", {"Name": "sharp_face"}, data_type="BOOLEAN")
    across = nodes.switch("FLOAT", along["U"] > 0, -1 / math.tau, 1 / math.tau)
    u = along["U"] + is_cap * cosine * width * metres
    around = sweep.even_v(nodes, corners, nodes.input("Girth", "Float"))
    v = nodes.switch("FLOAT", is_cap, around, sine * across + 0.5)
    mesh = sweep.with_uvs(nodes, mesh, u, v)

    nodes.step("A wire has no creases, however few its faces")
    is_smooth = is_wire + (nodes.geo("InputMeshEdgeAngle") < CREASE)
    mesh = nodes.geo("SetShadeSmooth", {0: mesh, "Shade Smooth": is_smooth}, domain="EDGE")
    mesh = nodes.geo("Transform", {0: mesh, "Rotation": nodes.input("Turn", "Vector")})
    return sweep.with_cable_material(nodes, mesh)


RECIPE = Recipe("Loft", 1, _build, is_modifier=False)
