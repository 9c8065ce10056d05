"""The broad phase of collision: the bounding boxes of all obstacles in a scene or a collection.

An obstacle's mesh is read only when a cable comes near it.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Collection, Mesh, Object

from ....solver.arrays import Floats, Indices
from ....solver.collision.obstacles import Obstacle, Obstacles, Surface
from ...data import mesh_arrays
from ...data.cables import is_cable
from ...data.caches import Cache
from ...data.context import EvalContext
from ...geometry import pile
from .solids import Solids

# In metres: a closed mesh this large each way may be a room. Blender's default cube is just less.
ROOM = 2.1

_surfaces = Cache[str, Surface](max_bytes=1e9)
_broad_phases = Cache[tuple[Hashable, int], "BroadPhase"]()


class _ReadObstacle(NamedTuple):
    obstacle: Obstacle
    digest: str


class NearbyObstacles(NamedTuple):
    """The obstacles within reach of one cable."""

    obstacles: Obstacles = Obstacles(())
    digest: str = ""
    """A checksum of their meshes and matrices."""
    disabled: tuple[str, ...] = ()
    """The names of those that are disabled somewhere, so that the cable must depend on them."""
    unread: frozenset[str] = frozenset()
    """The names of those whose modifiers or instances this graph has not evaluated."""


class BroadPhase:
    """The bounding box of every obstacle in a collection or the scene, with a row for each.

    It is cached until one of them changes.
    """

    def __init__(self, collection: Collection | None, context: EvalContext) -> None:
        numbers, matrices, corners, solids = [], [], [], Solids(collection, context)
        self._names: list[str] = []
        for owner, shown, matrix in solids.members():
            state = hash((owner.name, owner in solids.disabled)) % 2**31
            numbers.append((owner.session_uid, shown.original.session_uid, state))
            matrices.append([row[:] for row in matrix])
            corners.append((shown.bound_box[0][:], shown.bound_box[6][:]))
            self._names.append(owner.name)
        self._disabled = {each.name for each in solids.disabled if not is_cable(each)}
        self._unread = frozenset(each.name for each in solids.unread)
        self._unlisted = self._unread.difference(self._names)
        self.numbers = np.array(numbers, np.int64).reshape(-1, 3)
        """(rows, 3): the session ids of the owner and of the mesh object, and a state hash."""
        self.matrices = np.array(matrices).reshape(-1, 4, 4)
        lows, highs = np.array(corners).reshape(-1, 2, 3, 1).swapaxes(0, 1)
        linear = self.matrices[:, :3, :3]
        with np.errstate(invalid="ignore", over="ignore"):
            middles = (linear @ (lows + highs))[..., 0] / 2 + self.matrices[:, :3, 3]
            sizes = (abs(linear) @ (highs - lows))[..., 0] / 2
            self.lows, self.highs = middles - sizes, middles + sizes
            extents = np.linalg.norm(linear, axis=1) * (highs - lows)[..., 0]
            self._is_roomy = extents.min(axis=1) * context.metres_per_unit >= ROOM
        self._found: dict[int, _ReadObstacle | None] = {}
        self._last: tuple[bytes, NearbyObstacles] | None = None

    def within(self, low: Floats, high: Floats) -> Indices:
        """Return the rows whose boxes overlap a box."""
        return np.flatnonzero(((self.lows <= high) & (self.highs >= low)).all(axis=1))

    def are_of(self, objects: list[Object]) -> np.ndarray:
        """Flag the rows that are one of some objects, or are instanced by one."""
        owners, own = np.isin(self.numbers[:, :2], [each.session_uid for each in objects]).T
        return owners | own

    def near(
        self, rows: Indices, collection: Collection | None, context: EvalContext
    ) -> NearbyObstacles:
        """Return the obstacles of some rows, reading any mesh that has not been read yet."""
        if (last := self._last) and last[0] == rows.tobytes():
            return last[1]
        if missing := set(rows.tolist()) - self._found.keys():
            read: dict[int, Surface] = {}
            owners = self.numbers[list(missing), 0]
            theirs = np.flatnonzero(np.isin(self.numbers[:, 0], owners)).tolist()
            members = Solids(collection, context).members(set(owners.tolist()))
            for row, (owner, shown, _) in zip(theirs, members, strict=False):
                if row in missing:
                    self._found[row] = self._read(row, owner, shown, read, context)
        found = [each for row in rows.tolist() if (each := self._found.get(row))]
        names = {self._names[row] for row in rows.tolist()}
        near = NearbyObstacles(
            Obstacles([each.obstacle for each in found]),
            mesh_arrays.checksum(np.array(sorted(each.digest for each in found))),
            tuple(sorted(self._disabled & names)),
            self._unread & (names | self._unlisted),
        )
        self._last = rows.tobytes(), near
        return near

    def changes_since(self, old: "BroadPhase", reshaped: list[int]) -> tuple[Floats, Floats]:
        """Return the boxes of the obstacles that were added, removed, moved or `reshaped`.

        `reshaped` has session ids. If an obstacle was disabled or enabled, one box is infinite,
        since cables far from it must know too.
        """
        lows, highs = [], []
        for own, other in ((self, old), (old, self)):
            is_new = ~np.isin(own._signatures(), other._signatures())
            is_new |= np.isin(own.numbers[:, :2], reshaped).any(axis=1)
            lows.append(own.lows[is_new])
            highs.append(own.highs[is_new])
        everywhere = np.full((int(self._disabled != old._disabled), 3), np.inf)
        return np.vstack([*lows, -everywhere]), np.vstack([*highs, everywhere])

    def _signatures(self) -> np.ndarray:
        """Return each row's 25 numbers as one value, so that rows can be compared as sets."""
        parts = self.numbers, self.matrices.reshape(-1, 16), self.lows, self.highs
        return np.hstack(parts).view("V200")[:, 0]

    def _read(
        self, row: int, owner: Object, shown: Any, read: dict[int, Surface], context: EvalContext
    ) -> _ReadObstacle | None:
        """Read one row's mesh, or return None if it is no obstacle. `read` caches shared meshes."""
        needs = context.upstream_of(owner, is_shape=True)
        if not is_cable(owner) and any(is_shape and pile.collides(obj) for obj, is_shape in needs):
            return None  # It is made from a draped cable, so the two would push each other.
        if (key := shown.data.as_pointer()) not in read:
            read[key] = _surface_of(shown)
        surface, matrix = read[key], self.matrices[row]
        box = self.lows[row], self.highs[row]
        return _ReadObstacle(
            Obstacle(owner.name, surface, matrix, *box, bool(self._is_roomy[row])),
            surface.digest + mesh_arrays.checksum(matrix),
        )


def of(collection: Collection | None, context: EvalContext) -> BroadPhase:
    """Return the broad phase of a collection, or of the scene, from the cache if it is there."""
    if (found := _broad_phases.get(key := _key(collection, context))) is None:
        found = _broad_phases[key] = BroadPhase(collection, context)
    return found


def forget(context: EvalContext) -> dict[int, BroadPhase]:
    """Drop a depsgraph's broad phases, and return them by collection id, with 0 for the scene."""
    graph, _ = _key(None, context)
    return {key[1]: _broad_phases.pop(key) for key in list(_broad_phases) if key[0] == graph}


def forget_all() -> None:
    """Drop every cached broad phase."""
    _broad_phases.clear()


def _key(collection: Collection | None, context: EvalContext) -> tuple[Hashable, int]:
    """Return the cache key: the depsgraph's mode, scene and view layer, and the collection's id."""
    context.require_evaluation()
    graph = context.depsgraph
    assert graph and graph.scene and graph.view_layer
    layer = graph.mode, graph.scene.session_uid, graph.view_layer.name
    return layer, collection.session_uid if collection else 0


def _surface_of(shown: Any) -> Surface:
    """Return an evaluated object's triangles, cached by a digest of its mesh."""
    is_copied = shown.type != "MESH" or shown.data.is_editmode or shown.mode == "EDIT"
    mesh: Mesh | None = shown.to_mesh() if is_copied else shown.data
    try:
        if mesh is None:
            return Surface(np.empty((0, 3)), np.empty((0, 3), np.intc))
        points, corners = mesh_arrays.positions(mesh), mesh_arrays.corner_vertices(mesh)
        digest = mesh_arrays.checksum(points, corners, np.array(len(mesh.polygons)))
        if (surface := _surfaces.get(digest)) is None:
            triangles = np.empty((len(mesh.loop_triangles), 3), np.intc)
            mesh.loop_triangles.foreach_get("loops", triangles.reshape(-1))
            surface = Surface(points, corners[triangles], digest)
            _surfaces.put(digest, surface, 1000 + 90 * len(triangles))
        return surface
    finally:
        if is_copied:
            shown.to_mesh_clear()
