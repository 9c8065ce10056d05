"""A mesh's points and edges as arrays."""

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
