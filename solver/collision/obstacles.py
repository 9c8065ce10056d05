"""What a cable can touch. Of a large mesh, only the triangles near it are ever looked at."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..lines import cross, evenly
from ..solution import unit
from .boxes import BoxTree, around, around_line
from .patch import Faces, Hits, Triangles

# Meshes of up to so many triangles are searched as one. That few in all are not searched at all.
FEW = 500


class Surface:
    """A mesh in its own space, which all of its instances share."""

    def __init__(self, vertices: np.ndarray, triangles: np.ndarray, digest: str = "") -> None:
        self.digest = digest
        is_finite = np.isfinite(vertices.sum(axis=1))
        self.vertices = np.where(is_finite[:, None], vertices, 0)
        self.triangles = triangles if is_finite.all() else triangles[is_finite[triangles].all(1)]

    @cached_property
    def middle(self) -> Floats:
        return self.vertices.sum(axis=0, dtype=float) / max(len(self.vertices), 1)

    @cached_property
    def tree(self) -> BoxTree:
        a, b, c = self.vertices[self.triangles.T]
        return BoxTree(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c))


class Obstacle(NamedTuple):
    name: str
    surface: Surface
    matrix: Floats
    """(4, 4), to the world."""
    low: Floats
    high: Floats
    is_roomy: bool = False
    """It is large enough to be a room."""

    @property
    def middle(self) -> Floats:
        """The mean of its vertices, which stays where it is when its transform is applied."""
        return self.matrix[:3, :3] @ self.surface.middle + self.matrix[:3, 3]

    def corners(self, rows: Indices | slice = slice(None)) -> Floats:
        """Return some triangles in the world, facing as they are shown."""
        linear, triangles = self.matrix[:3, :3], self.surface.triangles[rows]
        x, y, z = self.surface.vertices[triangles].astype(np.float64).transpose(2, 0, 1)[..., None]
        # Not a matrix product, whose rounding may differ between two copies of one vertex.
        corners = x * linear[:, 0] + y * linear[:, 1] + z * linear[:, 2] + self.matrix[:3, 3]
        return corners[:, ::-1] if np.linalg.det(linear) < 0 else corners

    def rows_in(self, lows: Floats, highs: Floats) -> Indices:
        """Return the triangles whose own boxes may meet any of these."""
        if not np.linalg.cond(self.matrix[:3, :3]) < 1e9:
            return np.arange(len(self.surface.triangles))
        inverse = np.linalg.inv(self.matrix)
        middles = (lows + highs) / 2 @ inverse[:3, :3].T + inverse[:3, 3]
        sizes = (highs - lows) / 2 @ np.abs(inverse[:3, :3].T)
        return np.unique(self.surface.tree.overlaps(middles - sizes, middles + sizes)[1])


# Half the width of a level floor, which reaches beyond any map's coordinates.
FLOOR_SIZE = 1e8
_FLOOR = Surface(np.array(((-2.0, -1, 0), (2, -1, 0), (0, 2, 0))), np.array([(0, 1, 2)]))


def level_floor(height: float, up: Floats) -> Obstacle:
    """Return a floor as one vast triangle."""
    across = unit(cross(np.eye(3)[abs(up).argmin()], up))
    matrix = np.eye(4)
    matrix[:3] = np.transpose(
        (FLOOR_SIZE * across, FLOOR_SIZE * cross(up, across), up, height * up)
    )
    corners = _FLOOR.vertices @ matrix[:3, :3].T + matrix[:3, 3]
    return Obstacle("the floor", _FLOOR, matrix, corners.min(axis=0), corners.max(axis=0))


class Obstacles:
    def __init__(self, members: Sequence[Obstacle]) -> None:
        self.members = members
        self.lows = np.array([each.low for each in members]).reshape(-1, 3)
        self.highs = np.array([each.high for each in members]).reshape(-1, 3)
        self._large = {n for n, each in enumerate(members) if len(each.surface.triangles) > FEW}

    def triangles_in(self, lows: Floats, highs: Floats) -> Triangles:
        """Return the triangles whose own boxes may meet any of these."""
        rows = np.unique(self._small.tree.overlaps(lows, highs)[1])
        parts = [Triangles(self._small.corners[rows], self._small.owners[rows])]
        is_near = ((self.lows <= highs.max(axis=0)) & (self.highs >= lows.min(axis=0))).all(axis=1)
        for number in sorted(each for each in self._large if is_near[each]):
            rows = self.members[number].rows_in(lows, highs)
            parts.append(Triangles(self.members[number].corners(rows), np.full(len(rows), number)))
        return Triangles(*map(np.concatenate, zip(*parts, strict=True)))

    def faces_in(self, lows: Floats, highs: Floats) -> Faces:
        """Return faces among which are all that meet these boxes."""
        if not self._large and len(self._small.owners) <= FEW:
            return self._small
        return Faces(self.triangles_in(lows, highs))

    def crossings(self, points: Floats) -> tuple[Hits, Faces]:
        """Find where a line passes through faces."""
        is_coarse = len(points) < 16
        boxes = around_line(points, 0, 64)
        if is_coarse:
            fine = np.concatenate([evenly(points[n : n + 2], 16) for n in range(len(points) - 1)])
            boxes = around(fine[:-1], fine[1:])
        faces = self.faces_in(*boxes)
        return faces.hits(points[:-1], points[1:]), faces

    def crossed_by(self, lines: Floats) -> list[int]:
        """List the obstacles that any of (lines, points, 3) passes through."""
        starts, ends = lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3)
        faces = self.faces_in(*around(starts, ends))
        return np.unique(faces.owners[faces.hits(starts, ends).faces]).tolist()

    def name_crossed(self, points: Floats) -> str:
        """Name an obstacle that a line passes through, if there is one."""
        hits, faces = self.crossings(points)
        return next((self.members[owner].name for owner in faces.owners[hits.faces]), "")

    def reach(self, starts: Floats, ends: Floats) -> Floats:
        """Return the share of each segment that comes before any face."""
        return self.faces_in(*around(starts, ends)).reach(starts, ends)

    @cached_property
    def _small(self) -> Faces:
        numbers = [number for number in range(len(self.members)) if number not in self._large]
        corners = [self.members[number].corners() for number in numbers]
        owners = np.repeat(np.array(numbers, np.intp), [len(each) for each in corners])
        return Faces(Triangles(np.concatenate([np.empty((0, 3, 3)), *corners]), owners))
