"""Nodes that keep a look out of the ground and the walls.

Nodes cannot see obstacles, so each point of the line has the three nearest planes as attributes.
"""

from collections.abc import Callable
from typing import NamedTuple

from .. import saved_format
from . import spans
from .builder import Builder
from .groups import Recipe, node_group
from .values import Value

# A bake stores a plane as an offset of its gap plus this, so that a gap of 0 keeps its normal.
MARGIN = 0.1
UNPACK = "Unpack"


class Plane(NamedTuple):
    """A surface near a point of the line, as fields. Both are zero on a line that has none."""

    normal: Value
    gap: Value
    """How far the point may move towards the plane."""


def planes(nodes: Builder, read: Callable[[Value], Value] = lambda field: field) -> list[Plane]:
    """Return the ground and the two walls. `read` turns each attribute into the wanted field."""
    return [
        Plane(read(nodes.vector_attribute(normal)).unit(), read(nodes.attribute(gap)))
        for normal, gap in saved_format.SURFACES.items()
    ]


def along(nodes: Builder, curves: Value, span: Value, share: Value) -> list[Plane]:
    """Return the ground and the two walls, sampled at a share of a span."""
    return planes(nodes, lambda field: spans.sample(nodes, curves, span, share, field)["Value"])


def are_known(
    nodes: Builder, geometry: Value, name: str = next(iter(saved_format.SURFACES))
) -> Value:
    """Return whether a line has the planes, or another attribute, as a single value."""
    exists = nodes.node("GeometryNodeInputNamedAttribute", {"Name": name})["Exists"]
    return nodes.at_index(geometry, exists, 0)


def kept_out(near: list[Plane], offset: Value) -> Value:
    """Return an offset, shortened along each plane's normal so that it stays within the gap."""
    for plane in near:
        offset -= plane.normal * (plane.gap + offset.dot(plane.normal)).at_most(0)
    return offset


def moved(nodes: Builder, curves: Value, offset: Value) -> Value:
    """Offset a line's points, and update their gaps to match."""
    return nodes.group(node_group(_MOVE), curves, {"Offset": offset})


def _build_move(nodes: Builder) -> Value:
    nodes.step("The gaps grow by the offset's part along their normals")
    own = nodes.capture(nodes.geometry, Offset=nodes.input("Offset", "Vector"))
    updated = own[0]
    for name, plane in zip(saved_format.SURFACES.values(), planes(nodes), strict=True):
        updated = nodes.store(updated, name, plane.gap + own["Offset"].dot(plane.normal))
    updated = nodes.switch("GEOMETRY", are_known(nodes, own[0]), own[0], updated)
    return nodes.geo("SetPosition", {0: updated, "Offset": own["Offset"]})


_MOVE = Recipe("Move Line", 1, _build_move, is_modifier=False)


def unpacking(names: list[str]) -> Recipe:
    """Return the group that restores these vector attributes from a bake's last vertices.

    Shape keys move points and nothing else, so a bake plays each attribute as a copy of the line's
    points that is shifted by it.
    """
    parts = " and ".join(
        ["Normals"] * (saved_format.NORMAL in names) + ["Surfaces"] * (len(names) > 1)
    )
    return Recipe(f"{UNPACK} {parts}", 1, lambda nodes: _build_unpack(nodes, names))


def _build_unpack(nodes: Builder, names: list[str]) -> Value:
    nodes.step("The last vertices become attributes of the line")
    here, index, line = nodes.geo("InputPosition"), nodes.geo("InputIndex"), nodes.geometry
    count = nodes.statistic(line, nodes.geo("InputMeshVertexNeighbors") > 0, "Sum")
    first = nodes.count(line, "MESH") - count * len(names)
    line = nodes.geo("DeleteGeometry", {0: line, "Selection": index > first - 0.5})
    for number, name in enumerate(names):
        way = here - nodes.at_index(nodes.geometry, here, first + count * number + index)
        if gap := saved_format.SURFACES.get(name):
            line = nodes.store(line, gap, (way.length() - MARGIN).at_least(0))
        line = nodes.store(line, name, way.unit() if gap else way * (1 / MARGIN), "FLOAT_VECTOR")
    return line
