"""A mesh's points, edges and attributes as arrays."""

from typing import Any

import numpy as np


def positions(mesh: Any) -> Any:
    """float32 (vertices, 3)."""
    found = np.empty((len(mesh.vertices), 3), np.float32)
    if len(found):
        mesh.attributes["position"].data.foreach_get("vector", found.reshape(-1))
    return found


def edges(mesh: Any) -> Any:
    """int32 (edges, 2)."""
    found = np.empty((len(mesh.edges), 2), np.int32)
    if len(found):
        mesh.attributes[".edge_verts"].data.foreach_get("value", found.reshape(-1))
    return found


def set_floats(mesh: Any, name: str, values: Any, otherwise: float = 0) -> None:
    """An attribute from the first vertex on. Those that follow the values get `otherwise`."""
    padded = np.full(len(mesh.vertices), otherwise, np.float32)
    padded[: values.size].reshape(values.shape)[...] = np.minimum(values, 1e30)
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, "FLOAT", "POINT")
    attribute.data.foreach_set("value", padded)
