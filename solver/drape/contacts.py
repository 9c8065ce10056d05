"""Where a cable touches, or may touch within one step, and how far a step may go."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from .boxes import around
from .itself import Itself
from .lines import closest, cross, dot, norm
from .patch import Patch
from .span import Contacts

# How far a normal may lean over one of an edge's faces: at a crossing, and at a node.
LEAN_ACROSS, LEAN_AT_NODE = 0.3, 0.02


class Neighbours:
    """The faces and edges within reach of a line."""

    def __init__(
        self, patch: Patch, points: Floats, radius: float, reach: float, exposed: range
    ) -> None:
        """Only the segments in `exposed` count. The others lead to an anchor in a surface."""
        self._patch, self._points, self._ways = patch, points, points[1:] - points[:-1]
        self._radius, self._reach, self._exposed = radius, reach, exposed
        self.itself = Itself(points, radius, reach)
        first, last = exposed.start, exposed.stop
        line = points[first : last + 1]
        nodes, faces, segments, edges = patch.near(*around(line[:-1], line[1:], radius + reach))
        of_last = faces[np.searchsorted(nodes, last - first - 1) :]
        self._nodes = np.concatenate((nodes + first, np.full(len(of_last), last)))
        self._faces = np.concatenate((faces, of_last))

        segments = segments + first
        offsets = points.take(segments, 0) - patch.starts.take(edges, 0)
        s, t, apart = closest(offsets, self._ways.take(segments, 0), patch.ways.take(edges, 0))
        distances = norm(apart)
        rows = np.flatnonzero(distances - patch.radii[edges] < radius + reach)
        self._segments, self._edges, self._distances = segments[rows], edges[rows], distances[rows]
        self._places = s[rows], t[rows], apart[rows]

    def contacts(self, up: Floats, is_free: bool) -> Contacts:
        """List the contacts with obstacles, and those of the line with itself."""
        faces, (edges, is_tip) = self._with_faces(), self._with_edges()
        found = faces.joined(edges)
        if is_tip.any():
            is_tip = np.concatenate((np.zeros(len(faces.gaps), bool), is_tip))
            found = found.take(~(is_tip & self._are_hidden(found)))
        return found.joined(self.itself.contacts(up, is_free)) if self.itself.is_near else found

    def first_impact(self, moves: Floats) -> float:
        """Return the share of a step at which the centre line would cross anything, or infinity."""
        hits = self._patch.faces.hits_among(self._points, moves, self._nodes, self._faces)
        sizes = norm(moves)
        rows = np.flatnonzero(self._distances <= np.maximum(sizes[:-1], sizes[1:])[self._segments])
        through_edges = self._edge_impacts(moves, rows).min(initial=np.inf) if len(rows) else np.inf
        return min(hits.shares.min(initial=np.inf), through_edges, self.itself.first_impact(moves))

    def _with_faces(self) -> Contacts:
        faces = self._patch.faces
        offsets = self._points.take(self._nodes, 0) - faces.origins.take(self._faces, 0)
        rows = np.flatnonzero(faces.are_over(offsets, self._faces))
        normals, nodes = faces.normals[self._faces[rows]], self._nodes[rows]
        heights = dot(offsets[rows], normals)
        segments = np.minimum(nodes, len(self._ways) - 1)
        normals *= np.where(heights < 0, -1.0, 1.0)[:, None]
        shares, gaps = (nodes - segments) * 1.0, abs(heights) - self._radius
        found = Contacts(segments, shares, normals, gaps, self._faces[rows])
        return found.take(found.gaps < self._reach)

    def _with_edges(self) -> tuple[Contacts, Flags]:
        """Also say which are with an edge's tip, or with a node."""
        (s, t, apart), patch = self._places, self._patch
        normals = apart / np.maximum(self._distances, 1e-300)[:, None]
        lean = np.maximum(*(dot(normals, wings.take(self._edges, 0)) for wings in patch.wings))
        is_tip = (s * (1 - s) == 0) | (t * (1 - t) == 0)
        is_kept = lean < np.where(is_tip, LEAN_AT_NODE, LEAN_ACROSS)
        is_kept &= (s < 1) | (self._segments == self._exposed.stop - 1)  # The next has it too.
        gaps = self._distances - self._radius - patch.radii[self._edges]
        found = Contacts(self._segments, s, normals, gaps, self._edges + len(patch.faces.origins))
        return found.take(is_kept), is_tip[is_kept]

    def _are_hidden(self, found: Contacts) -> Flags:
        """Whether each lies behind the nearest one of its node. It would only hinder sliding."""
        nodes = found.segments + (found.shares > 0.5)
        order, nearest = np.argsort(-found.gaps), np.empty(len(self._points), np.intp)
        nearest[nodes[order]] = order
        nearest = nearest[nodes]
        touched = self._points[found.segments] + found.shares[:, None] * self._ways[found.segments]
        touched -= found.normals * (found.gaps + self._radius)[:, None]
        heights = dot(touched - touched[nearest], found.normals[nearest])
        return (heights < 0.02 * self._radius) & (found.gaps > found.gaps[nearest].clip(0))

    def _edge_impacts(self, moves: Floats, rows: Indices) -> Floats:
        """A segment can meet an edge only when both lie in one plane, a quadratic in time."""
        segments, edges = self._segments[rows], self._edges[rows]
        edge, way = self._patch.ways[edges], self._ways[segments]
        offset = self._points[segments] - self._patch.starts[edges]
        shift, turn = moves[segments], moves[segments + 1] - moves[segments]
        square, turning = cross(way, edge), cross(turn, edge)
        a, b, c = (
            dot(shift, turning),
            dot(shift, square) + dot(offset, turning),
            dot(offset, square),
        )
        with np.errstate(all="ignore"):
            q = -0.5 * (b + np.copysign(np.sqrt(b * b - 4 * a * c), b))
            times = np.stack((q / a, c / q))
        roots, rows = ((times > 0) & (times <= 1)).nonzero()
        times = times[roots, rows, None]
        then = offset[rows] + times * shift[rows], way[rows] + times * turn[rows], edge[rows]
        return times[norm(closest(*then)[2]) < 1e-4 * self._radius]
