"""The meshes that cables collide with. A large one is read only near the cable."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..lines import cross, evenly, unit
from .boxes import BoxTree, around, around_line
from .patch import Faces, Hits, Triangles

# Meshes with up to so many triangles share one tree. With so few in all, every query gets them all.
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
    """One instance of a mesh in the world, with its bounding box."""

    name: str
    surface: Surface
    matrix: Floats
    """(4, 4), to the world."""
    low: Floats
    high: Floats
    is_roomy: bool = False
    """Whether it is large enough to be a room that the cable is in."""

    @property
    def middle(self) -> Floats:
        """The mean of its vertices, which stays where it is when its transform is applied."""
        return self.matrix[:3, :3] @ self.surface.middle + self.matrix[:3, 3]

    def corners(self, rows: Indices | slice = slice(None)) -> Floats:
        """Return (triangles, 3, 3) in the world. A mirrored object's winding order is corrected."""
        linear, triangles = self.matrix[:3, :3], self.surface.triangles[rows]
        x, y, z = self.surface.vertices[triangles].astype(np.float64).transpose(2, 0, 1)[..., None]
        # Not a matrix product, whose rounding may differ between two copies of one vertex.
        corners = x * linear[:, 0] + y * linear[:, 1] + z * linear[:, 2] + self.matrix[:3, 3]
        return corners[:, ::-1] if np.linalg.det(linear) < 0 else corners

    def rows_in(self, lows: Floats, highs: Floats) -> Indices:
        """Return the indices of the triangles whose bounding boxes may overlap any of these."""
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
    """A set of obstacles, with queries for their faces and ray casts against them."""

    def __init__(self, members: Sequence[Obstacle]) -> None:
        self.members = members
        self.lows = np.array([each.low for each in members]).reshape(-1, 3)
        self.highs = np.array([each.high for each in members]).reshape(-1, 3)
        self._large = {n for n, each in enumerate(members) if len(each.surface.triangles) > FEW}

    def triangles_in(self, lows: Floats, highs: Floats) -> Triangles:
        """Return the triangles whose bounding boxes may overlap any of these."""
        rows = np.unique(self._small.tree.overlaps(lows, highs)[1])
        parts = [Triangles(self._small.corners[rows], self._small.owners[rows])]
        is_near = ((self.lows <= highs.max(axis=0)) & (self.highs >= lows.min(axis=0))).all(axis=1)
        for number in sorted(each for each in self._large if is_near[each]):
            rows = self.members[number].rows_in(lows, highs)
            parts.append(Triangles(self.members[number].corners(rows), np.full(len(rows), number)))
        return Triangles(*map(np.concatenate, zip(*parts, strict=True)))

    def faces_in(self, lows: Floats, highs: Floats) -> Faces:
        """Return a set of faces that includes all that overlap these boxes."""
        if not self._large and len(self._small.owners) <= FEW:
            return self._small
        return Faces(self.triangles_in(lows, highs))

    def crossings(self, points: Floats) -> tuple[Hits, Faces]:
        """Return where a polyline passes through faces, and the faces that the hits index."""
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

    def ray_cast(self, starts: Floats, ends: Floats) -> Floats:
        """Cast each segment as a ray, and return the fraction before its first hit, or 1."""
        return self.faces_in(*around(starts, ends)).ray_cast(starts, ends)

    @cached_property
    def _small(self) -> Faces:
        """The faces of all small meshes, in the world."""
        numbers = [number for number in range(len(self.members)) if number not in self._large]
        corners = [self.members[number].corners() for number in numbers]
        owners = np.repeat(np.array(numbers, np.intp), [len(each) for each in corners])
        return Faces(Triangles(np.concatenate([np.empty((0, 3, 3)), *corners]), owners))
