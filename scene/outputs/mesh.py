"""The centre line as a mesh of edges, span after span."""

from typing import Any

import bpy
import numpy as np

from ...solver import CatenaryError, Spans, drawing
from ...solver.arrays import Floats

LAYERS = ("co",)


def new_data(name: str) -> Any:
    return bpy.data.meshes.new(name)


def draw(spans: Spans, segments: int) -> Floats:
    return drawing.polyline(spans, segments)[None]


def fits(data: Any, spans: int, segments: int) -> bool:
    if data.polygons:
        raise CatenaryError(
            "The mesh has faces, as after applying a modifier, so it is left as it is. "
            "Apply the cable to keep it, or rebuild it"
        )
    return len(data.vertices) == spans * (segments + 1) and len(data.edges) == spans * segments


def write(data: Any, geometry: Any) -> None:
    _, spans, points, _ = geometry.shape
    if not fits(data, spans, points - 1):
        _connect(data, spans, points)
    data.attributes["position"].data.foreach_set("vector", geometry.reshape(-1))
    data.update()


def _connect(data: Any, spans: int, points: int) -> None:
    if data.vertices:
        data.clear_geometry()
    data.vertices.add(spans * points)
    data.edges.add(spans * (points - 1))
    numbers = np.arange(spans * points, dtype=np.int32).reshape(spans, points)
    edges = np.empty((spans, points - 1, 2), np.int32)
    edges[..., 0], edges[..., 1] = numbers[:, :-1], numbers[:, 1:]
    data.attributes[".edge_verts"].data.foreach_set("value", edges.reshape(-1))
