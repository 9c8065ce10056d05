"""Obstacles and fixed cables as they move from one frame to the next."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .. import motions
from ..arrays import Flags, Floats, Indices
from ..lines import cross, norm, on_arc, unit
from .boxes import BoxTree
from .obstacles import FEW, Obstacle, Obstacles
from .patch import NO_TUBES, Faces, Patch, Triangles, Tubes, planes_of

# A triangle's id is its obstacle's index times this, plus its own index in the mesh.
ID_STRIDE = 2**24


class NearbyGeometry:
    """The faces and sharp edges near some strands at a step's end, and their motion in it."""

    def __init__(
        self, corners: Sequence[Floats], owners: Indices, ids: Indices, tubes: Sequence[Tubes]
    ) -> None:
        """Take the triangles' `corners` and the `tubes`, each at the step's start and end."""
        faces = Faces(Triangles(corners[1], np.arange(len(owners))))
        self._patch = patch = Patch(faces, tubes[1])
        kept, count = faces.owners, len(tubes[1].radii)
        self._corners = corners[0][kept], faces.corners
        before, self.points = (
            np.vstack((own.reshape(-1, 3), each.starts, each.ends))
            for own, each in zip(self._corners, tubes, strict=True)
        )
        self.travel = self.points - before
        self._pad = abs(self.travel).max(initial=0)
        self.owners, self.face_ids = np.append(owners[kept], -1), ids[kept]
        """Each face's obstacle, with a last entry of -1 for the tubes, and each face's id."""
        self.axes, self.radii, self.wings = (
            planes_of(faces.corners),
            patch.radii,
            patch.wings.swapaxes(0, 1),
        )
        first, numbers = patch.edge_corners, np.arange(count)
        self.edges = np.vstack(
            (
                np.column_stack((first, first - first % 3 + (first + 1) % 3)),
                3 * len(kept) + np.column_stack((numbers, count + numbers)),
            )
        )
        self.edge_faces = np.append(first // 3, np.full(count, -1))
        self.edge_ids = np.append(3 * self.face_ids[first // 3] + first % 3, -1 - numbers)

    def near(self, lows: Floats, highs: Floats) -> tuple[Indices, Indices, Indices, Indices]:
        """Return the boxes and faces that may overlap in the step, then the boxes and edges."""
        return self._patch.near(lows - self._pad, highs + self._pad)

    @cached_property
    def turns(self) -> Floats:
        """For each face, the matrix from a vector fixed to it to that vector's change in the step.

        A last matrix of zeros stands for no face.
        """
        before, after = (_frames(each) for each in self._corners)
        return np.vstack((np.eye(3) - before.swapaxes(1, 2) @ after, np.zeros((1, 3, 3))))


class Scenery:
    """The obstacles and fixed cables of one frame, with their poses on the two frames before."""

    def __init__(
        self, seen: Sequence[Obstacles], tubes: Tubes = NO_TUBES, last: "Scenery | None" = None
    ) -> None:
        """Merge the obstacles that each cable has `seen`. `last` is the previous frame's scenery.

        An obstacle that is not in `last` is taken to stand still.
        """
        keys = [list(map(_identity, each.members)) for each in seen]
        members = {_identity(each): each for own in seen for each in own.members}
        self.obstacles = obstacles = Obstacles(list(members.values()))
        scope = np.array([[key in own for key in members] + [True] for own in map(set, keys)])
        self.scope: Flags | None = None if scope.all() else scope
        """(cables, obstacles + 1): what each cable collides with, tubes last. None means all."""
        earlier = defaultdict[tuple[str, int], list[Sequence[Obstacle]]](list)
        for poses in reversed(last._poses if last else ()):
            earlier[_tracking_key(poses[2])].append(poses[1:])
        self._poses: list[Sequence[Obstacle]] = [
            (*(earlier[_tracking_key(each)] or [(each, each)]).pop(), each)
            for each in obstacles.members
        ]
        is_alike = last and len(last._tubes[1].radii) == len(tubes.radii)
        self._tubes: tuple[Tubes, Tubes] = last._tubes[1] if last and is_alike else tubes, tubes
        self._travel = np.array([_travel(*poses[1:]) for poses in self._poses]).reshape(-1, 1)
        self.moves = bool(self._travel.any()) or not all(map(np.array_equal, *self._tubes))
        self._last: tuple[tuple[object, ...], NearbyGeometry] | None = None

    def near(self, lows: Floats, highs: Floats, shares: tuple[float, float]) -> NearbyGeometry:
        """Return what may pass through some boxes, between two fractions of the frame."""
        boxes = self.obstacles.lows - self._travel, self.obstacles.highs + self._travel
        numbers = np.unique(BoxTree(lows, highs).overlaps(*boxes)[0]).tolist()
        rows = [self._rows_of(number, lows, highs) for number in numbers]
        key = shares * self.moves, numbers, [each.tobytes() for each in rows]
        if self._last and self._last[0] == key:
            return self._last[1]
        parts = [self._corners(*each, shares) for each in zip(numbers, rows, strict=True)]
        corners = np.concatenate([np.empty((2, 0, 3, 3)), *parts], axis=1)
        owners = np.repeat(np.array(numbers, np.intp), [len(each) for each in rows])
        ids = ID_STRIDE * owners + np.concatenate([owners[:0], *rows])
        before, after = self._tubes
        tubes = [
            Tubes(*(a + s * (b - a) for a, b in zip(before, after, strict=True))) for s in shares
        ]
        self._last = key, NearbyGeometry(list(corners), owners, ids, tubes)
        return self._last[1]

    def travel_at(self, owners: Indices, points: Floats) -> Floats:
        """Return how far points on some obstacles have moved since the previous frame."""
        found = np.zeros(points.shape)
        for number in np.unique(owners).tolist() if self.moves else ():
            _, before, after = self._poses[number]
            own = points[owners == number]
            found[owners == number] = own - motions.moved(
                motions.between(after.matrix, before.matrix), own
            )
        return found

    def _rows_of(self, number: int, lows: Floats, highs: Floats) -> Indices:
        obstacle, travel = self._poses[number][2], self._travel[number]
        if len(obstacle.surface.triangles) > FEW:
            return obstacle.rows_in(lows - travel, highs + travel)
        return np.arange(len(obstacle.surface.triangles))

    def _corners(self, number: int, rows: Indices, shares: tuple[float, float]) -> Floats:
        if not self._travel[number]:
            return self._poses[number][2].corners(rows)[None].repeat(2, axis=0)
        earlier, start, end = (each.corners(rows) for each in self._poses[number])
        return np.array([on_arc(earlier, start, end, share) for share in shares])


def _identity(obstacle: Obstacle) -> tuple[str, int, bytes]:
    """Return a key that is equal for one obstacle as several cables see it."""
    return obstacle.name, id(obstacle.surface), obstacle.matrix.tobytes()


def _tracking_key(obstacle: Obstacle) -> tuple[str, int]:
    """Return the key by which an obstacle is matched with itself on the previous frame."""
    return obstacle.name, len(obstacle.surface.triangles)


def _frames(corners: Floats) -> Floats:
    """Return an orthonormal frame that turns with each triangle, as rows."""
    along = unit(corners[:, 1] - corners[:, 0])
    normals = unit(cross(along, corners[:, 2] - corners[:, 0]))
    return np.stack((along, cross(normals, along), normals), axis=1)


def _travel(before: Obstacle, after: Obstacle) -> float:
    """Return the greatest distance that any vertex of an obstacle moves."""
    change, vertices = after.matrix - before.matrix, after.surface.vertices
    if not len(vertices) or (before.surface is after.surface and not change.any()):
        return 0
    moves = vertices @ change[:3, :3].T + change[:3, 3]
    if before.surface is not after.surface and before.surface.vertices.shape == vertices.shape:
        moves += (vertices - before.surface.vertices) @ before.matrix[:3, :3].T
    return float(norm(moves).max())
