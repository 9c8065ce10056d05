"""The centre line as a mesh of edges, span after span."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...saved_format import FULL_LENGTH, LOOK_ATTRIBUTES, SOLVED
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..data import mesh_arrays
from . import data_transfer
from .centre_line import CentreLine

LAYERS = ("co",)


def new_data(name: str) -> Mesh:
    """Make an empty mesh."""
    return bpy.data.meshes.new(name)


def draw(spans: Solution, segments: int) -> Floats:
    """Return the points of solved spans, as one layer."""
    return spans.polyline(segments)[None]


def size(data: Mesh) -> tuple[int, ...]:
    """Count the vertices, edges and faces."""
    return len(data.vertices), len(data.edges), len(data.polygons)


def is_joined_as(data: Mesh, lines: int, points: int) -> bool:
    """Return whether the edges form `lines` lines of `points` points each, in order."""
    if len(data.edges) != lines * (points - 1):
        return False
    return mesh_arrays.checksum(mesh_arrays.edges(data)) == _edges_checksum(lines, points)


def checksum(data: Mesh) -> str:
    """Return a digest of all that a rebuild writes."""
    return _checksum(data, read(data))


def _checksum(data: Mesh, positions: np.ndarray) -> str:
    has = data.attributes.keys()
    return mesh_arrays.checksum(positions) + "".join(["01"[name in has] for name in SOLVED])


def read(data: Mesh) -> Any:
    """Return the vertices' positions."""
    return mesh_arrays.positions(data)


def write(cable: Object, geometry: CentreLine) -> str:
    """Write a centre line into the cable's mesh, and return its `checksum`."""
    data: Any = cable.data
    lines, markers = geometry.lines[0], geometry.pole_markers
    spans, points, _ = lines.shape
    may_be_stale = not geometry.is_alike and len(data.vertices) > 0
    if geometry.rows is None:
        positions = np.concatenate((lines.reshape(-1, 3), markers)) if len(markers) else lines
        wanted = positions.size // 3, spans * (points - 1), 0
        if not (geometry.is_alike or (size(data) == wanted and is_joined_as(data, spans, points))):
            _set_topology(cable, spans, points, positions.reshape(-1, 3))
    else:
        positions = read(data)
        end = len(positions) - len(markers)
        positions[:end].reshape(-1, points, 3)[geometry.rows], positions[end:] = lines, markers
    data.attributes["position"].data.foreach_set("vector", positions.reshape(-1))
    if may_be_stale or geometry.point_data:
        write_point_data(data, geometry.point_data, points, may_be_stale)
    data.update()
    return _checksum(data, positions)


def _set_topology(cable: Object, spans: int, points: int, positions: Any) -> None:
    """Give the mesh new vertices and edges, keeping the user's data if it has any."""
    data: Any = cable.data
    edges = _edges(spans, points)
    if data.vertices and data_transfer.has_user_data(cable):
        data_transfer.resample_mesh(cable, layout(data), (spans, points), positions, edges)
        return
    if data.vertices:
        data.clear_geometry()
    data.vertices.add(len(positions))
    data.edges.add(len(edges))
    data.attributes[".edge_verts"].data.foreach_set("value", edges.reshape(-1))


def layout(data: Mesh) -> tuple[int, int] | None:
    """Return the number of lines and of points in each, if the mesh is a centre line."""
    points = first_line_segments(data) + 1
    lines = len(data.edges) // (points - 1)
    return (lines, points) if lines and is_joined_as(data, lines, points) else None


def first_line_segments(data: Mesh) -> int:
    """Count the edges of the mesh's first line."""
    edges = mesh_arrays.edges(data)
    breaks = np.flatnonzero(edges[1:, 0] != edges[:-1, 1])
    return int(breaks[0]) + 1 if len(breaks) else max(len(edges), 1)


def _edges(spans: int, points: int) -> np.ndarray:
    numbers = np.arange(spans * points, dtype=np.intc).reshape(spans, points)
    edges = np.empty((spans, points - 1, 2), np.intc)
    edges[..., 0], edges[..., 1] = numbers[:, :-1], numbers[:, 1:]
    return edges.reshape(-1, 2)


@lru_cache(maxsize=256)
def _edges_checksum(spans: int, points: int) -> str:
    return mesh_arrays.checksum(_edges(spans, points))


def write_point_data(
    data: Mesh, point_data: Mapping[str, Floats | None], points: int, may_be_stale: bool = True
) -> None:
    """Store the solved attributes. With `may_be_stale`, remove those that are not given."""
    for name in (*SOLVED, FULL_LENGTH, *LOOK_ATTRIBUTES):
        if name in point_data and (given := point_data[name]) is not None:
            values = np.broadcast_to(given, (len(given), points, *given.shape[2:]))
            mesh_arrays.set_floats(data, name, values, 1, values[0, 0].size)
        elif may_be_stale and (attribute := data.attributes.get(name)):
            data.attributes.remove(attribute)
