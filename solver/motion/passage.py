"""What one strand may meet between two moments. Every corner moves along a straight line."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..drape.boxes import BoxTree, around, around_line
from ..drape.contacts import Neighbours
from ..drape.lines import norm
from ..drape.obstacles import FEW, Obstacle, Obstacles
from ..drape.patch import Faces, Patch, Triangles, Tubes
from .strands import Touches

# In segments: how far a strand and its obstacles may pass each other in one step.
STRIDE = 3


class Scenery:
    """Obstacles at two moments. One that is new, or has other triangles, stands still."""

    def __init__(self, before: Obstacles, after: Obstacles) -> None:
        earlier = defaultdict[tuple[str, int], list[Obstacle]](list)
        for each in reversed(before.members):
            earlier[each.name, len(each.surface.triangles)].append(each)
        self._pairs = [
            ((earlier[each.name, len(each.surface.triangles)] or [each]).pop(), each)
            for each in after.members
        ]
        self.names = [each.name for each in after.members]
        self._travel = np.array([_travel(*pair) for pair in self._pairs]).reshape(-1, 1)
        self._boxes = after.lows - self._travel, after.highs + self._travel
        self._whole: dict[int, Floats] = {}

    @property
    def moves(self) -> bool:
        return bool(self._travel.any())

    def corners_in(self, lows: Floats, highs: Floats) -> tuple[Floats, Indices]:
        """Return (2, triangles, 3, 3) that may pass through some boxes, and their obstacles."""
        parts, owners = [np.empty((2, 0, 3, 3))], [np.empty(0, np.intp)]
        for number in np.unique(BoxTree(lows, highs).overlaps(*self._boxes)[0]).tolist():
            pair, travel = self._pairs[number], self._travel[number]
            if len(pair[1].surface.triangles) > FEW:
                rows = pair[1].rows_in(lows - travel, highs + travel)
                parts.append(np.array([each.corners(rows) for each in pair]))
            else:
                if number not in self._whole:
                    self._whole[number] = np.array([each.corners() for each in pair])
                parts.append(self._whole[number])
            owners.append(np.full(parts[-1].shape[1], number))
        return np.concatenate(parts, axis=1), np.concatenate(owners)


class Passage(NamedTuple):
    scenery: Scenery
    tubes: tuple[Tubes, Tubes]
    """The cables beneath it, at both moments."""
    radius: float
    exposed: range
    """The segments that are clear of the surfaces at the anchors."""

    @property
    def moves(self) -> bool:
        return self.scenery.moves or not all(map(np.array_equal, *self.tubes))


class Encounter:
    """A strand and what is near it, during one step."""

    def __init__(
        self, passage: Passage, points: Floats, moves: Floats, shares: tuple[float, float]
    ) -> None:
        """`moves` are those that are expected, and the step covers `shares` of the passage."""
        self._passage, self._points, self._moves = passage, points, moves
        self._step = norm(points[1:] - points[:-1]).mean()
        self._spare = 0.5 * self._step + 0.3 * norm(moves - moves.mean(axis=0)).max()
        margin = passage.radius + 2 * self._spare
        first, second = around_line(points, margin), around_line(points + moves, margin)
        boxes = np.minimum(first[0], second[0]), np.maximum(first[1], second[1])

        corners, owners = passage.scenery.corners_in(*boxes)
        corners, rows = _during(corners, shares, boxes, 0)
        self._corners, self._owners = corners, owners[rows]
        before, after = passage.tubes
        ends = np.array([np.stack(each[:2], axis=1) for each in (before, after)])
        self._ends, rows = _during(ends, shares, boxes, after.radii[:, None])
        self._radii = after.radii[rows]

        shifts = np.vstack([(each[1] - each[0]).reshape(-1, 3) for each in (corners, self._ends)])
        self._is_alone = not len(shifts)
        self._common = moves.mean(axis=0) if self._is_alone else shifts.mean(axis=0)
        self._theirs = norm(shifts - self._common).max(initial=0)
        self._reach = self._passing(moves) + self._spare

    @property
    def is_short(self) -> bool:
        """Whether the step is short enough for its contacts to be taken as planes."""
        return self._is_alone or self._reach <= STRIDE * self._step + self._passage.radius

    def touches(self, up: Floats, is_free: bool) -> Touches:
        """List the contacts that may come to bear."""
        radius, exposed = self._passage.radius, self._passage.exposed
        patch = Patch(self._faces(0), Tubes(self._ends[0, :, 0], self._ends[0, :, 1], self._radii))
        reach = min(self._reach, 2 * STRIDE * self._step)
        found = Neighbours(patch, self._points, radius, reach, exposed).contacts(up, is_free)
        segments, shares, normals, gaps, partners = found
        shifts = np.empty(normals.shape)

        of_faces = np.concatenate((np.arange(len(patch.faces.origins)), patch.edge_faces))
        rows = np.flatnonzero((partners >= 0) & (partners < len(of_faces)))
        faces, later = of_faces[partners[rows]], shares[rows, None]
        places = (1 - later) * self._points[segments[rows]]
        places += later * self._points[segments[rows] + 1]
        places -= normals[rows] * (gaps[rows, None] + radius)
        u, v = patch.faces.shares(places - patch.faces.origins[faces], faces)
        weights = np.stack((1 - u - v, u, v), axis=1)
        before, after = self._corners[:, patch.faces.owners[faces]]
        shifts[rows] = (weights[..., None] * (after - before)).sum(axis=1)

        rows = partners >= len(of_faces)
        shifts[rows] = (self._ends[1] - self._ends[0]).mean(axis=1)[partners[rows] - len(of_faces)]
        own = ~partners[partners < 0]
        shifts[partners < 0] = (self._moves[own] + self._moves[own + 1]) / 2
        radii = np.full(len(gaps), radius)
        return Touches(0 * segments, segments, shares, normals, gaps, shifts, radii)

    def has_foreseen(self, points: Floats) -> bool:
        """Whether a step to these points has stayed among what was looked at."""
        moves = points - self._points
        is_near = norm(moves - self._moves).max() <= 2 * self._spare
        return bool(is_near and (self._is_alone or self._passing(moves) <= self._reach))

    def entered(self, points: Floats) -> str:
        """Name an obstacle that a step to these points has newly taken the strand through."""
        if not (after := self._crossed(points, 1)):
            return ""
        new = after - self._crossed(self._points, 0)
        return self._passage.scenery.names[min(new)] if new else ""

    def _passing(self, moves: Floats) -> float:
        return norm(moves - self._common).max() + self._theirs

    def _faces(self, end: int) -> Faces:
        return Faces(Triangles(self._corners[end], np.arange(len(self._owners))))

    def _crossed(self, points: Floats, end: int) -> set[int]:
        if not len(self._owners):
            return set()
        exposed, faces = self._passage.exposed, self._faces(end)
        line = points[exposed.start : exposed.stop + 1]
        return set(self._owners[faces.owners[faces.hits(line[:-1], line[1:]).faces]].tolist())


def _during(
    corners: Floats,
    shares: tuple[float, float],
    boxes: tuple[Floats, Floats],
    radii: Floats | float,
) -> tuple[Floats, Indices]:
    """Return the pieces that meet some boxes in a step, at its start and end, and their rows."""
    corners = corners[0] + np.reshape(shares, (2, 1, 1, 1)) * (corners[1] - corners[0])
    swept = around(corners.min(axis=(0, 2)), corners.max(axis=(0, 2)), radii)
    rows = np.unique(BoxTree(*boxes).overlaps(*swept)[0])
    return corners[:, rows], rows


def _travel(before: Obstacle, after: Obstacle) -> float:
    """Return at least as much as any of its vertices moves."""
    change, vertices = after.matrix - before.matrix, after.surface.vertices
    if not len(vertices) or (before.surface is after.surface and not change.any()):
        return 0
    moves = vertices @ change[:3, :3].T + change[:3, 3]
    if before.surface is not after.surface and before.surface.vertices.shape == vertices.shape:
        moves += (vertices - before.surface.vertices) @ before.matrix[:3, :3].T
    return float(norm(moves).max())
