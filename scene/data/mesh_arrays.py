"""A mesh's points, edges and attributes as arrays."""

import hashlib
from typing import Any

import numpy as np
from bpy.types import Mesh

from . import hash_random

_FOLD = hash_random.mix(np.arange(2048)) | np.uint64(1)


def positions(mesh: Any) -> Any:
    """float32 (vertices, 3)."""
    found = np.empty((len(mesh.vertices), 3), np.float32)
    if len(found):
        mesh.attributes["position"].data.foreach_get("vector", found.reshape(-1))
    return found


def edges(mesh: Any) -> Any:
    """(edges, 2) as `np.intc`, the one integer type that Blender copies quickly everywhere."""
    found = np.empty((len(mesh.edges), 2), np.intc)
    if len(found):
        mesh.attributes[".edge_verts"].data.foreach_get("value", found.reshape(-1))
    return found


def triangles(mesh: Mesh) -> int:
    """Count a mesh's triangles."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def set_floats(mesh: Any, name: str, values: Any, otherwise: float = 0) -> None:
    """An attribute from the first vertex on. Those that follow the values get `otherwise`."""
    padded = np.full(len(mesh.vertices), otherwise, np.float32)
    padded[: values.size].reshape(values.shape)[...] = np.minimum(values, 1e30)
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, "FLOAT", "POINT")
    attribute.data.foreach_set("value", padded)


def checksum(*arrays: Any) -> str:
    """Several times as quick on a large array as hashing all its bytes."""
    digest = hashlib.sha1(usedforsecurity=False)
    for array in arrays:
        raw = array.reshape(-1).view(np.uint8)
        folded = len(raw) - len(raw) % _FOLD.nbytes
        if folded:
            digest.update(raw[:folded].view(np.uint64).reshape(-1, len(_FOLD)) @ _FOLD)
        digest.update(raw[folded:])
    return digest.hexdigest()
