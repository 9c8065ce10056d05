"""What is read from a guide, whatever kind of object it is."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Mesh

from ...solver.arrays import Floats, Indices
from ..data import mesh_arrays

_NUMBERS = {"FLOAT": np.float32, "INT": np.intc, "INT8": np.intc, "BOOLEAN": bool}
Carried = Mapping[str, tuple[str, np.ndarray]]
"""Attributes by name, each as its type and its (elements, width) values."""
# Blender's own attributes, which would mean something else on a cable.
_BUILT_IN = re.compile(
    r"\.|catenary_|(sharp|crease|bevel_weight|freestyle|handle|nurbs|uv|custom|surface)_"
    r"(edge|vert|left|right|type|order|weight|seam|normal|uv)"
    r"|(position|radius|tilt|id|cyclic|resolution|curve_type|normal_mode|knots_mode|material_index)$"
)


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
    carried: Carried = {}
    """The guide's own attributes, on its edges."""
    own_points: Floats = np.empty((0, 3))
    """In the guide's own space, once `points` are in the world's."""


def of_mesh(mesh: Mesh, names: Collection[str] = ()) -> GuideLines:
    """Return a mesh's vertices and edges."""
    points = mesh_arrays.positions(mesh) if mesh.edges else np.empty((0, 3))
    edges, values = mesh_arrays.edges(mesh), {}
    for name, domain, found in attributes(mesh, names):
        if domain in ("POINT", "EDGE"):
            values[name] = on_points(found, edges) if domain == "POINT" else Values(found, None)
    return GuideLines(points, edges, values, carried=carried_by(mesh, edges))


def carried_by(data: Any, edges: Indices, of_point: Indices | None = None) -> Carried:
    """Return a guide's own attributes on some edges. `of_point` is the curve of each point.

    From its points an edge gets their mean, or of whole numbers, that of the first.
    """
    found = {}
    for each in (each for each in data.attributes if not _BUILT_IN.match(each.name)):
        is_usable = each.domain in ("EDGE", "POINT", "CURVE")
        if not is_usable or (values := mesh_arrays.values_of(each)) is None:
            continue
        if each.domain != "EDGE":
            ends = (values[of_point] if each.domain == "CURVE" else values)[edges]
            values = ends.mean(axis=1) if values.dtype == np.float32 else ends[:, 0]
        found[each.name] = each.data_type, values
    return found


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
