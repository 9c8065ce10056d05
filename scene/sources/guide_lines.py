"""A guide as points, edges and attributes, and what the attributes say of poles and spans."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Mesh

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..data import mesh_arrays
from .span_set import SpanSet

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
    """One numeric attribute of a guide."""

    of_edges: Floats
    """The value on each edge. For an attribute of points, it is the mean of the edge's two."""
    of_points: Floats | None


class GuideLines(NamedTuple):
    """A guide's points and edges, whatever type of object it is."""

    points: Floats
    edges: Indices
    values: Mapping[str, Values] = {}
    """The attributes that were asked for, by name."""
    arcs: Sequence[Floats] = ()
    """The polyline that a curve takes along each edge, if Along Curve asks for that."""
    notice: str = ""
    carried: Carried = {}
    """The user's own attributes on each edge, which are passed on to the spans."""
    own_points: Floats = np.empty((0, 3))
    """The points in the guide's own space, once `points` are in the world's."""


def of_mesh(mesh: Mesh, names: Collection[str] = ()) -> GuideLines:
    """Return a mesh's vertices and edges, with the attributes that have these names."""
    points = mesh_arrays.positions(mesh) if mesh.edges else np.empty((0, 3))
    edges, values = mesh_arrays.edges(mesh), {}
    for name, domain, found in attributes(mesh, names):
        if domain in ("POINT", "EDGE"):
            values[name] = on_points(found, edges) if domain == "POINT" else Values(found, None)
    return GuideLines(points, edges, values, carried=carried_by(mesh, edges))


def carried_by(data: Any, edges: Indices, of_point: Indices | None = None) -> Carried:
    """Return the user's own attributes of a mesh or of curves, with a value for each edge.

    From its points an edge gets their mean, or of whole numbers, that of the first. `of_point` is
    the curve that each point belongs to.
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
    """Return the `Values` of an attribute that is stored on points."""
    return Values(values[edges].mean(axis=1), values)


def attributes(data: Any, names: Collection[str]) -> Iterator[tuple[str, str, Floats]]:
    """Yield (name, domain, values) for each named attribute that exists and is numeric."""
    for name in names:
        if (found := data.attributes.get(name)) and found.data_type in _NUMBERS:
            values = array_of(found.data, "value", 1, _NUMBERS[found.data_type])
            yield name, found.domain, values[:, 0].astype(np.float64)


def array_of(items: Any, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    """Return a property of all items of one of Blender's lists, as (items, width)."""
    values = np.empty((len(items), width), kind)
    items.foreach_get(name, values.reshape(-1))
    return values


def pole_numbers(lines: GuideLines, name: str, count: int) -> Indices:
    """Return the number of the pole model at each point, from the attribute `name` if given."""
    if not (name and len(lines.edges)):
        return np.empty(0, np.intp)
    if (values := lines.values[name].of_points) is None:
        raise CatenaryError(f'The attribute "{name}" picks poles, so it must be on the points')
    if (is_bad := ~((values > -0.5) & (values < count - 0.5))).any():
        raise CatenaryError(
            f'"{name}" is {values[is_bad][0]:g} at point {is_bad.argmax()}, but the collection\'s '
            f"poles are numbered 0 to {count - 1}"
        )
    return values.round().astype(np.intp)


def with_values(
    spans: SpanSet, lines: GuideLines, edges: Indices, slack: str, radius: str, own_radius: float
) -> SpanSet:
    """Give spans the length factors and radii from the attributes named `slack` and `radius`."""
    if slack:
        spans = spans._replace(factors=_checked_values(lines, slack, edges))
    if radius:
        spans = spans._replace(
            radius_scale=_checked_values(lines, radius, edges) / (own_radius or 1)
        )
    return spans


def edge_lengths(lines: GuideLines, edges: Indices, is_level: bool) -> Floats:
    """Return the lengths of some edges, along their arcs if they have any."""
    axes = slice(2 if is_level else 3)
    if not lines.arcs:
        return np.linalg.norm(np.diff(lines.points[lines.edges[edges]], axis=1)[:, 0, axes], axis=1)
    steps = (np.diff(lines.arcs[edge][:, axes], axis=0) for edge in edges)
    return np.array([np.linalg.norm(each, axis=1).sum() for each in steps])


def _checked_values(lines: GuideLines, name: str, edges: Indices) -> Floats:
    """Return an attribute's values on some edges, or raise if one is out of range."""
    values = lines.values[name].of_edges[edges]
    if (is_bad := ~((values >= 0) & (values <= 1e6))).any():
        raise CatenaryError(
            f'"{name}" is {values[is_bad][0]:g} on edge {edges[is_bad.argmax()]}. It must be '
            "from 0 to a million"
        )
    return values
