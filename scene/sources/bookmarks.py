"""Finds vertices again after an edit has renumbered them. Nothing is stored on the user's mesh.

While a mesh keeps its edges, an index means the same vertex, wherever that moves. When the edges
change, a vertex is the one that is now where it was.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import bmesh
import numpy as np
from bpy.types import Mesh, Object

from ...solver.arrays import Floats, Indices
from ..data import hash_random, mesh_arrays
from ..data.cables import mesh_of
from ..data.context import EvalContext

GONE = -1  # In place of the index of a vertex that was deleted.


class MeshSnapshot(NamedTuple):
    """A mesh's vertices at one moment, with a digest of its edges."""

    points: np.ndarray
    """The positions in the object's own space, as float32."""
    topology: str
    """The number of vertices, a space, and a digest of the edges if there are any."""


class Bookmark(NamedTuple):
    """What is stored of some vertices, to find them again after an edit."""

    vertices: list[int]
    """The index of each, or GONE."""
    places: list[list[float]]
    """The position of each, in the object's own space."""
    topology: str
    is_made: bool
    """Whether modifiers generate some of them, so that the evaluated mesh must be searched."""
    given: int = GONE
    """For a single vertex, the value of its Vertex setting when the bookmark was stored."""


def snapshot_of(points: Floats, edges: Indices) -> MeshSnapshot:
    """Return the snapshot of a mesh with these points and edges."""
    digest = mesh_arrays.checksum(np.asarray(edges, np.intc))[:12] * bool(len(edges))
    return MeshSnapshot(np.asarray(points, np.float32), f"{len(points)} {digest}")


def find_again(vertices: Indices, places: Floats, topology: str, now: MeshSnapshot) -> Indices:
    """Return the present index of each of some vertices, or GONE.

    `vertices`, `places` and `topology` are as they were before the edit.
    """
    is_same, is_loose = topology == now.topology, topology.endswith(" ")
    if is_same and not is_loose and vertices.min(initial=0) >= 0:
        return vertices
    wanted = _position_keys(places)
    if not len(keys := _position_keys(now.points)):
        return np.full(len(vertices), GONE)
    order = np.argsort(keys, kind="stable")
    there = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    has_stayed = (vertices >= 0) & (keys.take(vertices, mode="clip") == wanted)
    has_stayed &= vertices < len(keys)
    found = np.where(has_stayed, vertices, np.where(keys[there] == wanted, there, GONE))
    if not is_same:
        return found
    # Loose points have no edges to tell a move from a new order, so their places come first.
    return np.where(found < 0 if is_loose else vertices >= 0, vertices, found)


def mark(obj: Object, vertices: Indices, context: EvalContext) -> Bookmark | None:
    """Return a bookmark for some vertices of a mesh object, or None if it lacks any of them."""
    for is_made in (False, True):
        if vertices.max() < len((snapshot := _read(obj, is_made, context)).points):
            return Bookmark(
                vertices.tolist(), snapshot.points[vertices].tolist(), snapshot.topology, is_made
            )
    return None


def follow(last: Bookmark, obj: Object, context: EvalContext) -> Bookmark:
    """Return a bookmark brought up to date with the mesh.

    A vertex that is gone keeps its last position, so that an undo finds it again.
    """
    snapshot, places = _read(obj, last.is_made, context), np.array(last.places)
    found = find_again(np.array(last.vertices), places, last.topology, snapshot)
    places[found >= 0] = snapshot.points[found[found >= 0]]
    return last._replace(
        vertices=found.tolist(), places=places.tolist(), topology=snapshot.topology
    )


def keep(owner: Any, obj: Object, context: EvalContext) -> None:
    """Update the vertex index and the bookmark of an anchor or a weight, after a mesh edit."""
    if last := _stored(owner):
        now = follow(last, obj, context)
    elif not (now := mark(obj, np.array([owner.vertex]), context)):
        return
    if now.vertices[0] not in (GONE, owner.vertex):
        owner.vertex = now.vertices[0]
    if owner.bookmark != (text := json.dumps(now._replace(given=owner.vertex))):
        owner.bookmark = text


def vertex_of(owner: Any, obj: Object, context: EvalContext) -> int:
    """Return the present index of an anchor's or a weight's vertex, or GONE. Change nothing."""
    if not (last := _stored(owner)):
        return owner.vertex
    data, (index,) = mesh_of(obj), last.vertices
    is_plain = 0 <= index < len(data.vertices) and not (last.is_made or data.is_editmode)
    if is_plain and list(data.vertices[index].co[:]) == last.places[0]:
        return index
    return follow(last, obj, context).vertices[0]


def _stored(owner: Any) -> Bookmark | None:
    """Return the bookmark of an anchor or a weight, unless the user has set another vertex."""
    last = Bookmark(*json.loads(owner.bookmark)) if owner.bookmark else None
    return last if last and last.given == owner.vertex else None


def _read(obj: Object, is_made: bool, context: EvalContext) -> MeshSnapshot:
    """Return a snapshot of an object's base or evaluated mesh, read once in each context."""
    if (obj, is_made) not in context.shapes:
        with context.deformed(obj) if is_made else _base_mesh(obj) as mesh:
            snapshot = snapshot_of(mesh_arrays.positions(mesh), mesh_arrays.edges(mesh))
        context.shapes[obj, is_made] = snapshot
    return context.shapes[obj, is_made]


@contextmanager
def _base_mesh(obj: Object) -> Iterator[Mesh]:
    """Yield the mesh without modifiers, and with its Edit Mode changes."""
    if not (data := mesh_of(obj)).is_editmode:
        yield data
        return
    try:
        scratch: Any = obj.to_mesh()
        bmesh.from_edit_mesh(data).to_mesh(scratch)
        yield scratch
    finally:
        obj.to_mesh_clear()


def _position_keys(points: Floats) -> hash_random.Keys:
    """Hash each point's exact position. An edit leaves other vertices exactly where they were."""
    bits = (np.asarray(points, np.float32).reshape(-1, 3) + np.float32(0)).view(np.uint32)
    return hash_random.mix(*bits.T)
