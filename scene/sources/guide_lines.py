"""What is read from a guide, whatever kind of object it is."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Mesh

from ...solver.arrays import Floats, Indices
from ..data import mesh_arrays

_NUMBERS = {"FLOAT": np.float32, "INT": np.intc, "INT8": np.intc, "BOOLEAN": bool}


class Values(NamedTuple):
    """One attribute. That of an edge is the mean of its two points', if it is on those."""

    of_edges: Floats
    of_points: Floats | None


class GuideLines(NamedTuple):
    points: Floats
    edges: Indices
    values: Mapping[str, Values] = {}
    arcs: Sequence[Floats] = ()
    """If they were asked of a curve: the line that it takes along each edge."""
    notice: str = ""
    own_points: Floats = np.empty((0, 3))
    """In the guide's own space, once `points` are in the world's."""


def of_mesh(mesh: Mesh, names: Collection[str] = ()) -> GuideLines:
    """Return a mesh's vertices and edges."""
    points = mesh_arrays.positions(mesh) if mesh.edges else np.empty((0, 3))
    edges, values = mesh_arrays.edges(mesh), {}
    for name, domain, found in attributes(mesh, names):
        if domain in ("POINT", "EDGE"):
            values[name] = on_points(found, edges) if domain == "POINT" else Values(found, None)
    return GuideLines(points, edges, values)


def on_points(values: Floats, edges: Indices) -> Values:
    """Return an attribute of the points."""
    return Values(values[edges].mean(axis=1), values)


def attributes(data: Any, names: Collection[str]) -> Iterator[tuple[str, str, Floats]]:
    """Yield the name, the domain and the values of those of some attributes that are numbers."""
    for name in names:
        if (found := data.attributes.get(name)) and found.data_type in _NUMBERS:
            values = array_of(found.data, "value", 1, _NUMBERS[found.data_type])
            yield name, found.domain, values[:, 0].astype(np.float64)


def array_of(items: Any, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    """Return a property of all items of one of Blender's lists, as (items, width)."""
    values = np.empty((len(items), width), kind)
    items.foreach_get(name, values.reshape(-1))
    return values
