"""A mesh's points, edges and attributes as arrays."""

import hashlib
from typing import Any

import numpy as np
from bpy.types import Mesh

from . import hash_random

_FOLD = hash_random.mix(np.arange(2048)) | np.uint64(1)
# For each type of attribute that nodes pass on: its field, its width and its type in numpy.
FIELDS = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.intc),
    "INT8": ("value", 1, np.intc),
    "BOOLEAN": ("value", 1, bool),
    "FLOAT2": ("vector", 2, np.float32),
    "INT32_2D": ("value", 2, np.intc),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "QUATERNION": ("value", 4, np.float32),
}


def positions(mesh: Mesh) -> np.ndarray:
    """Return the vertices, as float32 (vertices, 3)."""
    return _read(mesh, "position", "vector", np.empty((len(mesh.vertices), 3), np.float32))


def edges(mesh: Mesh) -> np.ndarray:
    """Return (edges, 2) as `np.intc`, the one integer type that Blender always copies quickly."""
    return _read(mesh, ".edge_verts", "value", np.empty((len(mesh.edges), 2), np.intc))


def corner_vertices(mesh: Mesh) -> np.ndarray:
    """Return the vertex at each corner of each face."""
    return _read(mesh, ".corner_vert", "value", np.empty(len(mesh.loops), np.intc))


def floats(mesh: Mesh, name: str) -> np.ndarray:
    """Return an attribute of the vertices."""
    return _read(mesh, name, "value", np.empty(len(mesh.vertices), np.float32))


def _read(mesh: Any, attribute: str, field: str, into: np.ndarray) -> np.ndarray:
    if len(into):
        mesh.attributes[attribute].data.foreach_get(field, into.reshape(-1))
    return into


def values_of(attribute: Any) -> np.ndarray | None:
    """Return an attribute as (elements, width), or None for a type that nodes do not keep."""
    if attribute.data_type not in FIELDS:
        return None
    field, width, kind = FIELDS[attribute.data_type]
    attribute.data.foreach_get(field, values := np.empty(len(attribute.data) * width, kind))
    return values.reshape(-1, width)


def set_values(mesh: Any, name: str, kind: str, domain: str, values: np.ndarray) -> None:
    """Add an attribute."""
    made = mesh.attributes.new(name, kind, domain)
    made.data.foreach_set(FIELDS[kind][0], values.astype(FIELDS[kind][2]).reshape(-1))


def triangles(mesh: Mesh) -> int:
    """Count a mesh's triangles."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def set_floats(
    mesh: Any, name: str, values: np.ndarray, otherwise: float = 0, width: int = 1
) -> None:
    """Write a float or vector attribute of the vertices. Those past `values` get `otherwise`."""
    kind = "FLOAT" if width == 1 else "FLOAT_VECTOR"
    padded = np.full(width * len(mesh.vertices), otherwise, np.float32)
    padded[: values.size].reshape(values.shape)[...] = np.minimum(values, 1e30)
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    attribute.data.foreach_set(FIELDS[kind][0], padded)


def checksum(*arrays: np.ndarray) -> str:
    """Return a digest of arrays, several times as quickly as by hashing all their bytes."""
    digest = hashlib.sha1(usedforsecurity=False)
    for array in arrays:
        if array.nbytes < _FOLD.nbytes:
            digest.update(array.tobytes())
            continue
        raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        folded = len(raw) - len(raw) % _FOLD.nbytes
        digest.update((raw[:folded].view(np.uint64).reshape(-1, len(_FOLD)) @ _FOLD).data)
        digest.update(raw[folded:].data)
    return digest.hexdigest()
