"""The meshes that cables can rest on. Only their boxes are read until a cable comes near."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Collection, Mesh, Object

from ...saved_format import STAND_IN
from ...solver.arrays import Floats, Indices
from ...solver.collision.obstacles import Obstacle, Obstacles, Surface
from ..data import mesh_arrays, upstream
from ..data.cables import is_cable
from ..data.caches import Cache
from ..data.context import EvalContext
from . import pile

_surfaces = Cache[str, Surface](max_bytes=1e9)
_surveys = Cache[tuple[Hashable, int], "Survey"]()


class Found(NamedTuple):
    obstacle: Obstacle
    digest: str
    is_animated: bool


class Near(NamedTuple):
    """What is in reach of one cable."""

    obstacles: Obstacles
    digest: str
    are_animated: np.ndarray


class Survey:
    """Every mesh and instance in a collection or the scene, until one of them changes."""

    def __init__(self, collection: Collection | None, context: EvalContext) -> None:
        numbers, matrices, corners = [], [], []
        for owner, shown, matrix in _members(collection, context):
            numbers.append((owner.session_uid, shown.original.session_uid))
            matrices.append([row[:] for row in matrix])
            corners.append((shown.bound_box[0][:], shown.bound_box[6][:]))
        self.numbers = np.array(numbers, np.int64).reshape(-1, 2)
        """The session ids of the object that shows each, and of the one that it is."""
        self.matrices = np.array(matrices).reshape(-1, 4, 4)
        lows, highs = np.array(corners).reshape(-1, 2, 3, 1).swapaxes(0, 1)
        linear = self.matrices[:, :3, :3]
        with np.errstate(invalid="ignore", over="ignore"):
            middles = (linear @ (lows + highs))[..., 0] / 2 + self.matrices[:, :3, 3]
            sizes = (abs(linear) @ (highs - lows))[..., 0] / 2
            self.lows, self.highs = middles - sizes, middles + sizes
        self._found: dict[int, Found | None] = {}
        self._last: tuple[bytes, Near] | None = None

    def within(self, low: Floats, high: Floats) -> Indices:
        """Return the members whose boxes meet a box."""
        return np.flatnonzero(((self.lows <= high) & (self.highs >= low)).all(axis=1))

    def near(self, rows: Indices, collection: Collection | None, context: EvalContext) -> Near:
        """Read some members."""
        if (last := self._last) and last[0] == rows.tobytes():
            return last[1]
        if missing := set(rows.tolist()) - self._found.keys():
            read: dict[int, tuple[str, Surface]] = {}
            owners = self.numbers[list(missing), 0]
            theirs = np.flatnonzero(np.isin(self.numbers[:, 0], owners)).tolist()
            members = _members(collection, context, set(owners.tolist()))
            for row, (owner, shown, _) in zip(theirs, members, strict=False):
                if row in missing:
                    self._found[row] = self._read(row, owner, shown, read, context)
        found = [each for row in rows.tolist() if (each := self._found.get(row))]
        digest = mesh_arrays.checksum(np.array(sorted(each.digest for each in found)))
        are_animated = np.array([each.is_animated for each in found], bool)
        near = Near(Obstacles([each.obstacle for each in found]), digest, are_animated)
        self._last = rows.tobytes(), near
        return near

    def changes_since(self, old: "Survey", reshaped: list[int]) -> tuple[Floats, Floats]:
        """Return the boxes of whatever has come, gone or moved, or has one of these session ids."""
        lows, highs = [], []
        for own, other in ((self, old), (old, self)):
            is_new = ~np.isin(own._signatures(), other._signatures())
            is_new |= np.isin(own.numbers, reshaped).any(axis=1)
            lows.append(own.lows[is_new])
            highs.append(own.highs[is_new])
        return np.vstack(lows), np.vstack(highs)

    def _signatures(self) -> np.ndarray:
        parts = self.numbers, self.matrices.reshape(-1, 16), self.lows, self.highs
        return np.hstack(parts).view("V192")[:, 0]

    def _read(
        self,
        row: int,
        owner: Object,
        shown: Any,
        read: dict[int, tuple[str, Surface]],
        context: EvalContext,
    ) -> Found | None:
        needs = context.upstream_of(owner, is_shape=True)
        if any(is_shape and pile.collides(obj) for obj, is_shape in needs):
            return None  # It is made from a draped cable, so the two would push each other.
        if (key := shown.data.as_pointer()) not in read:
            read[key] = _surface_of(shown)
        (digest, surface), matrix = read[key], self.matrices[row]
        has_nodes = any(modifier.type == "NODES" for modifier in owner.modifiers)
        return Found(
            Obstacle(owner.name, surface, matrix, self.lows[row], self.highs[row]),
            digest + mesh_arrays.checksum(matrix),
            has_nodes or upstream.is_animated(needs),
        )


def survey(collection: Collection | None, context: EvalContext) -> Survey:
    """Return the survey of a collection, or of the scene's visible meshes."""
    if (found := _surveys.get(key := _key(collection, context))) is None:
        found = _surveys[key] = Survey(collection, context)
    return found


def forget(context: EvalContext) -> dict[int, Survey]:
    """Drop the surveys of a graph, and return them by collection, with 0 for the scene."""
    graph, _ = _key(None, context)
    return {key[1]: _surveys.pop(key) for key in list(_surveys) if key[0] == graph}


def forget_all() -> None:
    """Drop every survey."""
    _surveys.clear()


def _key(collection: Collection | None, context: EvalContext) -> tuple[Hashable, int]:
    context.require_evaluation()
    graph = context.depsgraph
    assert graph and graph.view_layer
    layer = graph.mode, context.scene.session_uid, graph.view_layer.name
    return layer, collection.session_uid if collection else 0


def _members(
    collection: Collection | None, context: EvalContext, only: set[int] | None = None
) -> Iterator[tuple[Object, Any, Any]]:
    """Yield the object that shows each mesh, the mesh's evaluated object, and its matrix.

    `only` has the session ids of the objects to look at.
    What is visible is the viewport's choice in a render too, so both have the same obstacles.
    """
    graph: Any = context.depsgraph
    layer, owners = graph.view_layer, set[Object]()
    for obj in collection.all_objects if collection else layer.objects:
        if only and obj.session_uid not in only:
            continue
        is_cutter = obj.hide_render and obj.display_type in ("WIRE", "BOUNDS")
        is_shown = collection or (obj.visible_get(view_layer=layer) and not is_cutter)
        if not is_shown or is_cable(obj) or STAND_IN in obj:
            continue
        shown = context.evaluated(obj)
        if obj.type == "MESH" and (obj.mode == "EDIT" or shown.data.polygons):
            yield obj, shown, context.matrix(obj)
        if obj.is_instancer or obj.modifiers or obj.type in ("CURVE", "SURFACE", "FONT", "META"):
            owners.add(obj)
    for each in graph.object_instances if owners else ():
        shown = each.object
        if each.is_instance and shown.type == "MESH" and each.parent.original in owners:
            yield each.parent.original, shown, each.matrix_world


def _surface_of(shown: Any) -> tuple[str, Surface]:
    is_edited = shown.data.is_editmode or shown.mode == "EDIT"
    mesh: Mesh = shown.to_mesh() if is_edited else shown.data
    try:
        points, corners = mesh_arrays.positions(mesh), mesh_arrays.corner_vertices(mesh)
        digest = mesh_arrays.checksum(points, corners, np.array(len(mesh.polygons)))
        if (surface := _surfaces.get(digest)) is None:
            triangles = np.empty((len(mesh.loop_triangles), 3), np.intc)
            mesh.loop_triangles.foreach_get("loops", triangles.reshape(-1))
            surface = Surface(points, corners[triangles])
            _surfaces.put(digest, surface, 1000 + 90 * len(triangles))
        return digest, surface
    finally:
        if is_edited:
            shown.to_mesh_clear()
