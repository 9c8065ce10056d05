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

GONE = -1


class Shape(NamedTuple):
    points: np.ndarray
    """In the object's own space, as float32."""
    topology: str


class Bookmark(NamedTuple):
    vertices: list[int]
    """Their indices, or GONE."""
    places: list[list[float]]
    topology: str
    is_made: bool
    """Whether modifiers make some of them, so that the plain mesh does not have those."""
    given: int = GONE
    """For one vertex, the index that its setting had."""


def shape_of(points: Floats, edges: Indices) -> Shape:
    """Return some points with a digest of how they are joined."""
    digest = mesh_arrays.checksum(np.asarray(edges, np.intc))[:12] * bool(len(edges))
    return Shape(np.asarray(points, np.float32), f"{len(points)} {digest}")


def found_again(vertices: Indices, places: Floats, topology: str, now: Shape) -> Indices:
    """Return the present index of vertices that were at some places, or GONE."""
    is_same, is_loose = topology == now.topology, topology.endswith(" ")
    if is_same and not is_loose and vertices.min(initial=0) >= 0:
        return vertices
    wanted = _keys(places)
    if not len(keys := _keys(now.points)):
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
    """Remember some vertices of a mesh object, if it has them."""
    for is_made in (False, True):
        if vertices.max() < len((shape := _read(obj, is_made, context)).points):
            return Bookmark(
                vertices.tolist(), shape.points[vertices].tolist(), shape.topology, is_made
            )
    return None


def follow(last: Bookmark, obj: Object, context: EvalContext) -> Bookmark:
    """Return a bookmark as it is now. A vertex that is gone is still looked for where it was."""
    shape, places = _read(obj, last.is_made, context), np.array(last.places)
    found = found_again(np.array(last.vertices), places, last.topology, shape)
    places[found >= 0] = shape.points[found[found >= 0]]
    return last._replace(vertices=found.tolist(), places=places.tolist(), topology=shape.topology)


def keep(owner: Any, obj: Object, context: EvalContext) -> None:
    """Have the `vertex` of an anchor or a weight follow the edits to a mesh."""
    if last := _of(owner):
        now = follow(last, obj, context)
    elif not (now := mark(obj, np.array([owner.vertex]), context)):
        return
    if now.vertices[0] not in (GONE, owner.vertex):
        owner.vertex = now.vertices[0]
    if owner.bookmark != (text := json.dumps(now._replace(given=owner.vertex))):
        owner.bookmark = text


def vertex_of(owner: Any, obj: Object, context: EvalContext) -> int:
    """Return the present index of an anchor's or a weight's vertex, or GONE. Change nothing."""
    if not (last := _of(owner)):
        return owner.vertex
    data, (index,) = mesh_of(obj), last.vertices
    is_plain = 0 <= index < len(data.vertices) and not (last.is_made or data.is_editmode)
    if is_plain and list(data.vertices[index].co[:]) == last.places[0]:
        return index
    return follow(last, obj, context).vertices[0]


def _of(owner: Any) -> Bookmark | None:
    """It is for the index that it was made with. Another one is the user's new choice."""
    last = Bookmark(*json.loads(owner.bookmark)) if owner.bookmark else None
    return last if last and last.given == owner.vertex else None


def _read(obj: Object, is_made: bool, context: EvalContext) -> Shape:
    if (obj, is_made) not in context.shapes:
        with context.deformed(obj) if is_made else _plain(obj) as mesh:
            shape = shape_of(mesh_arrays.positions(mesh), mesh_arrays.edges(mesh))
        context.shapes[obj, is_made] = shape
    return context.shapes[obj, is_made]


@contextmanager
def _plain(obj: Object) -> Iterator[Mesh]:
    """The mesh without its modifiers, which is the same on every frame."""
    if not (data := mesh_of(obj)).is_editmode:
        yield data
        return
    try:
        scratch: Any = obj.to_mesh()
        bmesh.from_edit_mesh(data).to_mesh(scratch)
        yield scratch
    finally:
        obj.to_mesh_clear()


def _keys(points: Floats) -> hash_random.Keys:
    """Edits leave the other vertices exactly where they were."""
    bits = (np.asarray(points, np.float32).reshape(-1, 3) + np.float32(0)).view(np.uint32)
    return hash_random.mix(*bits.T)
