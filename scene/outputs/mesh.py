"""The centre line as a mesh of edges, span after span."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import bpy
import bmesh
import numpy as np
from bpy.types import Object

from ...solver import drawing
from ...solver.arrays import Floats
from ...styles.names import OF_LINE, SOLVED
from .. import mesh_arrays
from ..models.model import Solved
from .geometry import Geometry

LAYERS = ("co",)


def new_data(name: str) -> Any:
    return bpy.data.meshes.new(name)


def draw(spans: Solved, segments: int) -> Floats:
    return drawing.polyline(spans, segments)[None]


def size(data: Any) -> tuple[int, ...]:
    return len(data.vertices), len(data.edges), len(data.polygons)


def read(data: Any) -> Any:
    return mesh_arrays.positions(data)


def write(cable: Object, geometry: Geometry) -> None:
    data: Any = cable.data
    lines, markers = geometry.lines[0], geometry.pole_markers
    spans, points, _ = lines.shape
    may_be_stale = len(data.vertices) > 0
    if geometry.rows is None:
        if size(data) != (spans * points + len(markers), spans * (points - 1), 0):
            _connect(cable, spans, points, len(markers))
        positions = np.concatenate((lines.reshape(-1, 3), markers)) if len(markers) else lines
    else:
        positions = read(data)
        end = len(positions) - len(markers)
        positions[:end].reshape(-1, points, 3)[geometry.rows], positions[end:] = lines, markers
    data.attributes["position"].data.foreach_set("vector", positions.reshape(-1))
    if may_be_stale or geometry.point_data:
        write_point_data(data, geometry.point_data, points)
    data.update()


def _connect(cable: Object, spans: int, points: int, markers: int) -> None:
    data: Any = cable.data
    if data.vertices and _has_users_data(cable):
        _resample(data, spans * points + markers)
    else:
        if data.vertices:
            data.clear_geometry()
        data.vertices.add(spans * points + markers)
    data.edges.add(spans * (points - 1))
    edges = _small_edges(spans, points) if spans * points < 1000 else _edges(spans, points)
    data.attributes[".edge_verts"].data.foreach_set("value", edges)


def _edges(spans: int, points: int) -> Any:
    numbers = np.arange(spans * points, dtype=np.int32).reshape(spans, points)
    edges = np.empty((spans, points - 1, 2), np.int32)
    edges[..., 0], edges[..., 1] = numbers[:, :-1], numbers[:, 1:]
    return edges.reshape(-1)


_small_edges = lru_cache(maxsize=8)(_edges)


def _has_users_data(cable: Object) -> bool:
    data: Any = cable.data
    names = {attribute.name for attribute in data.attributes if not attribute.name.startswith(".")}
    return bool(
        cable.vertex_groups or data.skin_vertices or names - {"position", *OF_LINE, *SOLVED}
    )


def _resample(data: Any, count: int) -> None:
    """Leave `count` loose vertices, each with the weights and attributes of an old one."""
    editable = bmesh.new()
    editable.from_mesh(data)
    old: list[Any] = list(editable.verts)
    for index in ((np.arange(count) + 0.5) * len(old) / count).astype(int).tolist():
        editable.verts.new((0, 0, 0), old[index])
    bmesh.ops.delete(editable, geom=old)
    editable.to_mesh(data)
    editable.free()


def write_point_data(data: Any, point_data: Mapping[str, Any], points: int) -> None:
    for name in SOLVED:
        if (given := point_data.get(name)) is not None:
            mesh_arrays.set_floats(data, name, np.broadcast_to(given, (len(given), points)), 1)
        elif attribute := data.attributes.get(name):
            data.attributes.remove(attribute)
