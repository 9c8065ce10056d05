"""Collision primitives in world space: faces, their sharp edges, and other cables as capsules."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..lines import cross, dot, norm, unit
from .boxes import BoxTree, around

# In radians: faces that meet at a smaller angle have no edge between them to collide with.
FLAT = 2e-3
# How far a face reaches beyond its edges, in barycentric units, so that nothing slips between two.
OVERLAP = 1e-9


class Triangles(NamedTuple):
    """Triangles in the world, from any number of obstacles."""

    corners: Floats
    """(triangles, 3, 3)."""
    owners: Indices
    """The number of the obstacle that each is part of."""


class Tubes(NamedTuple):
    """The segments of other cables, as capsules."""

    starts: Floats
    ends: Floats
    radii: Floats

    def take(self, rows: Indices | Flags) -> "Tubes":
        """Return some pieces alone."""
        return self._make(each[rows] for each in self)

    def within(self, lows: Floats, highs: Floats) -> "Tubes":
        """Return the pieces that may meet any of some boxes."""
        if not len(self.radii):
            return self
        own = around(self.starts, self.ends, self.radii[:, None])
        return self.take(np.unique(BoxTree(lows, highs).overlaps(*own)[0]))

    def joined(self, *others: "Tubes") -> "Tubes":
        """Concatenate these and some other tubes."""
        return self._make(map(np.concatenate, zip(self, *others, strict=True)))

    @classmethod
    def along(cls, line: Floats, radius: float) -> "Tubes":
        """Return the pieces of one cable."""
        return cls(line[:-1], line[1:], np.full(len(line) - 1, radius))


NO_TUBES = Tubes(np.empty((0, 3)), np.empty((0, 3)), np.empty(0))


class Hits(NamedTuple):
    """Where segments pass through faces: the segment, the fraction along it, and the face."""

    segments: Indices
    shares: Floats
    faces: Indices


class Faces:
    """Two-sided triangles with their normals and boxes. Degenerate ones are left out."""

    def __init__(self, triangles: Triangles) -> None:
        corners = triangles.corners
        first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        normals = cross(first, second)
        areas = norm(normals)
        kept = np.flatnonzero(areas > 1e-12 * (dot(first, first) + dot(second, second)))
        self.corners, self.owners = corners[kept], triangles.owners[kept]
        first, second, areas = first[kept], second[kept], areas[kept, None]
        self.origins, self.normals = self.corners[:, 0].copy(), normals[kept] / areas
        self._duals = cross(second, self.normals) / areas, cross(self.normals, first) / areas
        a, b, c = self.corners.swapaxes(0, 1)
        self.lows, self.highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    @cached_property
    def tree(self) -> BoxTree:
        return BoxTree(self.lows, self.highs)

    def are_over(self, offsets: Floats, faces: Indices) -> Flags:
        """Mark the points that project into their faces. `offsets` are from the faces' origins."""
        u, v = (dot(offsets, dual.take(faces, 0)) for dual in self._duals)
        return in_triangle(u, v)

    def hits(self, starts: Floats, ends: Floats) -> Hits:
        """Find every place where a segment passes through a face."""
        segments, faces = self.tree.overlaps(*around(starts, ends))
        return self.hits_among(starts, ends - starts, segments, faces)

    def hits_among(self, starts: Floats, ways: Floats, segments: Indices, faces: Indices) -> Hits:
        """Find where segments pass through faces, testing only the given pairs."""
        offsets = starts.take(segments, 0) - self.origins.take(faces, 0)
        ways, normals = ways.take(segments, 0), self.normals.take(faces, 0)
        before, change = dot(offsets, normals), dot(ways, normals)
        rows = np.flatnonzero((before > 0) != (before + change > 0))
        shares, faces = -before[rows] / change[rows], faces[rows]
        is_hit = self.are_over(offsets[rows] + shares[:, None] * ways[rows], faces)
        return Hits(segments[rows[is_hit]], shares[is_hit], faces[is_hit])

    def ray_cast(self, starts: Floats, ends: Floats) -> Floats:
        """Cast each segment as a ray, and return the fraction before its first hit, or 1."""
        hits, shares = self.hits(starts, ends), np.ones(len(starts))
        np.minimum.at(shares, hits.segments, hits.shares)
        return shares


class Patch:
    """Faces, their sharp and open edges, and other cables as edges that have a radius."""

    def __init__(self, faces: Faces, tubes: Tubes) -> None:
        self.faces = faces
        starts, ends, wings, self.edge_corners = _sharp_edges(faces)
        self.radii = np.concatenate((np.zeros(len(starts)), tubes.radii))
        self.wings = np.concatenate((wings, np.zeros((2, len(tubes.radii), 3))), axis=1)
        """(2, edges, 3): the unit vectors from each edge into its faces."""
        self.starts, ends = np.vstack((starts, tubes.starts)), np.vstack((ends, tubes.ends))
        self.ways = ends - self.starts
        lows, highs = around(self.starts, ends, self.radii[:, None])
        self._tree = BoxTree(np.vstack((faces.lows, lows)), np.vstack((faces.highs, highs)))

    def near(self, lows: Floats, highs: Floats) -> tuple[Indices, Indices, Indices, Indices]:
        """Return the indices of boxes and faces that overlap, then those of boxes and edges."""
        boxes, found = self._tree.overlaps(lows, highs)
        is_face = found < (count := len(self.faces.origins))
        return boxes[is_face], found[is_face], boxes[~is_face], found[~is_face] - count


def in_triangle(u: Floats, v: Floats) -> Flags:
    """Mark the barycentric weights of a second and third corner that lie in their triangle."""
    return (np.minimum(u, v) >= -OVERLAP) & (u + v <= 1 + OVERLAP)


def planes_of(corners: Floats) -> Floats:
    """Return a 3 × 3 matrix for each triangle, from an offset to (height, u, v).

    The offset is from the first corner. u and v are the barycentric weights of the other two.
    """
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    areas = norm(normals := cross(first, second))[:, None] + 1e-300
    normals /= areas
    return np.stack((normals, cross(second, normals) / areas, cross(normals, first) / areas), 1)


def _sharp_edges(faces: Faces) -> tuple[Floats, Floats, Floats, Indices]:
    """Return the sharp and open edges: their starts, ends, wings and first corners' indices.

    Edges are matched by position, since importers split a mesh along its seams.
    """
    corners, following = faces.corners, faces.corners.take((1, 2, 0), axis=1)
    starts, ends = corners.reshape(-1, 3), following.reshape(-1, 3)
    wings = unit(cross(faces.normals.repeat(3, axis=0), ends - starts))
    first, second = (x * 0.7548776662 + y * 0.5698402910 + z for x, y, z in (starts.T, ends.T))
    low, high = np.minimum(first, second), np.maximum(first, second)
    order = np.lexsort((low, high))
    low, high = low[order], high[order]
    is_first = np.ones(len(order) + 1, bool)
    is_first[1:-1] = (low[1:] != low[:-1]) | (high[1:] != high[:-1])
    bounds = np.flatnonzero(is_first)
    own, other = order[bounds[:-1]], order[bounds[1:] - 1]
    is_sharp = norm(wings[own] + wings[other]) > FLAT
    own, other = own[is_sharp], other[is_sharp]
    return starts[own], ends[own], np.stack((wings[own], wings[other])), own
