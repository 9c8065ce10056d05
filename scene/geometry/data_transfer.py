"""Transfer attributes, vertex groups and hooks between centre lines with different points."""

from collections.abc import Mapping
from typing import Any

import bmesh
import numpy as np
from bmesh.types import BMesh, BMVert
from bpy.types import HookModifier, Mesh, Object
from mathutils.kdtree import KDTree

from ...saved_format import CARRIED, OF_LINE, SOLVED
from ...solver.arrays import Indices
from ..data import mesh_arrays
from ..data.cables import mesh_of

Counts = tuple[int, int]
"""The number of lines, and of points on each."""


def nearest_points(old: Counts, new: Counts) -> Indices:
    """Return for each new point the index of the old one at the same place along its line.

    Ends map to ends.
    """
    along = np.round(np.linspace(0, old[1] - 1, new[1])).astype(np.intp)
    found = (nearest_intervals(old[0], new[0])[:, None] * old[1] + along).reshape(-1)
    found[0], found[-1] = 0, old[0] * old[1] - 1
    return found


def nearest_intervals(old: int, new: int) -> Indices:
    """Return for each of `new` equal intervals the one of `old` intervals that holds its middle."""
    return ((np.arange(new) + 0.5) * old / max(new, 1)).astype(np.intp)


def attribute_names(mesh: Mesh, with_carried: bool = False) -> list[str]:
    """List the user's own attributes, and `with_carried`, those copied from a guide too."""
    names = [each.name for each in mesh.attributes if not each.name.startswith(".")]
    carried = () if with_carried else mesh.get(CARRIED, {}).get("names", {})
    return [name for name in names if name not in ("position", *OF_LINE, *SOLVED, *carried)]


def has_user_data(cable: Object) -> bool:
    """Return whether a mesh cable has vertex groups, a skin, hooks or attributes to transfer."""
    data = mesh_of(cable)
    return bool(cable.vertex_groups or data.skin_vertices or _hooks(cable) or attribute_names(data))


def resample_mesh(
    cable: Object, old: Counts | None, new: Counts, positions: np.ndarray, edges: Indices
) -> None:
    """Replace a mesh's vertices and edges, transferring weights, attributes and hooks to them."""
    data = mesh_of(cable)
    picks = _source_vertices(data, old, new, positions)
    editable = bmesh.new()
    editable.from_mesh(data)
    old_vertices, old_edges = list(editable.verts), list(editable.edges)
    vertices = [editable.verts.new((0, 0, 0), old_vertices[pick]) for pick in picks.tolist()]
    if old:
        middles = nearest_intervals(old[1] - 1, new[1] - 1) + nearest_intervals(old[0], new[0])[
            :, None
        ] * (old[1] - 1)
        examples = [(old_edges[index],) for index in middles.reshape(-1).tolist()]
        _keep_lone_weights(editable, old_vertices, vertices, picks, nearest_points(new, old))
    else:
        examples = [()] * len(edges)
    for (start, end), example in zip(edges.tolist(), examples, strict=True):
        editable.edges.new((vertices[start], vertices[end]), *example)
    bmesh.ops.delete(editable, geom=[*old_vertices])
    editable.to_mesh(data)
    editable.free()
    for hook in _hooks(cable):
        held = np.array(hook.vertex_indices, np.intp)
        nearest = nearest_points(new, old)[held[held < old[0] * old[1]]] if old else held[:0]
        hook.vertex_indices_set(np.union1d(np.flatnonzero(np.isin(picks, held)), nearest).tolist())


def write_carried(mesh: Mesh, carried: Mapping[str, tuple[str, np.ndarray]], points: int) -> None:
    """Write a guide's attributes, which have one value a span, to each span's points.

    An attribute of the user's with the same name is left as it is.
    """
    last = mesh.get(CARRIED, {})
    facts = f"{list(carried)} {points} {len(mesh.vertices)}"
    digest = facts + mesh_arrays.checksum(*(values for _, values in carried.values()))
    names = list(last.get("names", ()))
    if last.get("digest") == digest and all(name in mesh.attributes for name in names):
        return
    for name in (name for name in names if name in mesh.attributes):
        mesh.attributes.remove(mesh.attributes[name])
    names = [name for name in carried if name not in mesh.attributes]
    for name in names:
        kind, values = carried[name]
        padded = np.zeros((len(mesh.vertices), values.shape[1]), values.dtype)
        padded[: points * len(values)] = values.repeat(points, axis=0)
        mesh_arrays.set_values(mesh, name, kind, "POINT", padded)
    mesh[CARRIED] = {"names": dict.fromkeys(names, 1), "digest": digest}


def copy_to_thinned_line(cable: Object, target: Any, points: np.ndarray, counts: Indices) -> None:
    """Copy a cable's attributes and vertex groups to another mesh along the same spans.

    `target` has `points`, of which `counts` are on each span. Groups arrive as float attributes.
    """
    data = mesh_of(cable)
    if not (cable.vertex_groups or attribute_names(data, with_carried=True)):
        return
    old = mesh_arrays.positions(data)[: len(data.edges) + len(counts)].reshape(len(counts), -1, 3)
    lines, size = np.split(points, np.cumsum(counts)[:-1]), old.shape[1]
    along = [
        np.interp(_length_fractions(new), _length_fractions(line), range(size))
        for new, line in zip(lines, old, strict=True)
    ]
    picks = {
        "POINT": np.concatenate([row * size + at.round() for row, at in enumerate(along)]),
        "EDGE": np.concatenate(
            [row * (size - 1) + (at[1:] + at[:-1]) // 2 for row, at in enumerate(along)]
        ),
    }
    for name, kind, domain, values in user_attributes(cable):
        if domain in picks and values is not None and name not in target.attributes:
            count = len(target.vertices if domain == "POINT" else target.edges)
            rows = np.resize(picks[domain].astype(np.intp), count).clip(0, len(values) - 1)
            mesh_arrays.set_values(target, name, kind, domain, values[rows])


def user_attributes(obj: Object) -> list[tuple[str, str, str, np.ndarray | None]]:
    """List the name, type, domain and values of each of the user's attributes and vertex groups."""
    data = mesh_of(obj)
    found = [
        (each.name, each.data_type, each.domain, mesh_arrays.values_of(each))
        for each in (data.attributes[name] for name in attribute_names(data, with_carried=True))
    ]
    weights = np.zeros((len(obj.vertex_groups), len(data.vertices), 1), np.float32)
    for vertex in data.vertices if len(weights) else ():
        for member in vertex.groups:
            weights[member.group, vertex.index] = member.weight
    named = zip(obj.vertex_groups.keys(), weights, strict=True)
    return found + [(name, "FLOAT", "POINT", own) for name, own in named]


def _length_fractions(line: np.ndarray) -> np.ndarray:
    """Return the arc length at each point of a line, from 0 to 1."""
    walked = np.cumsum([0, *np.linalg.norm(np.diff(line, axis=0), axis=1)])
    return walked / max(walked[-1], 1e-30)


def _source_vertices(data: Mesh, old: Counts | None, new: Counts, positions: np.ndarray) -> Indices:
    """Return the index of the old vertex that each new one takes its data from."""
    if old is None:  # The mesh was edited, so match by position and not by order.
        tree = KDTree(len(data.vertices))
        for index, point in enumerate(mesh_arrays.positions(data).tolist()):
            tree.insert(point, index)
        tree.balance()
        return np.array([tree.find(point)[1] or 0 for point in positions.tolist()])
    on_lines = old[0] * old[1]
    markers = on_lines + nearest_intervals(
        len(data.vertices) - on_lines, len(positions) - new[0] * new[1]
    )
    return np.concatenate((nearest_points(old, new), np.minimum(markers, len(data.vertices) - 1)))


def _keep_lone_weights(
    editable: BMesh, old: list[BMVert], new: list[BMVert], picks: Indices, nearest: Indices
) -> None:
    """Move the weights of dropped vertices to the nearest new ones that are not in those groups."""
    if layer := editable.verts.layers.deform.active:
        for index in np.setdiff1d(np.arange(len(nearest)), picks).tolist():
            target = new[nearest[index]][layer]
            for group, weight in old[index][layer].items():
                if group not in target:
                    target[group] = weight


def _hooks(cable: Object) -> list[HookModifier]:
    return [modifier for modifier in cable.modifiers if isinstance(modifier, HookModifier)]
