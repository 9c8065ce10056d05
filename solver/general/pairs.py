"""Contact pairs: the broad phase, their gaps and normals, and continuous collision detection.

A pair is a node and a face, or a segment and another one, which may be an obstacle's sharp edge.
Either has four points, whose weighted sum is the vector between its two closest points.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..collision.boxes import BoxTree, around
from ..collision.patch import in_triangle, planes_of
from ..collision.scenery import NearbyGeometry
from ..lines import closest, dot, norm
from .network import Network
from .terms import TimeStep

# The regularisation of the distance between segments, in radii × contact distances. It draws the
# closest points to the middles, so that parallel segments have one. It adds at most 1%.
REGULARISATION = 0.04
# In contact distances: the core that no move may enter, so that no normal can flip.
CORE = 0.3
# A pair that is already in the core, as a start may be, keeps this fraction of its distance.
INSIDE = 0.7
# In contact distances: a cable that is pressed this near an obstacle is let through, or the line
# search could not move at all.
CRUSHED = 1e-3
# In contact distances: two strands that start nearer than this may pass through each other.
NO_SIDE = 0.15
# In radii: how far overlapping cables are pushed apart in a step. All at once, a heap would burst.
EASING = 0.3
# In radii: added to each contact distance, since a cable's own weight presses it in that far.
SKIN = 0.02
# The rounds of conservative advancement, after which a move is cut short.
ADVANCES = 6
# The sine by which an edge's normal may lean over one of its faces. Beyond it, the face is nearer.
LEAN = 0.3
# In contact distances: segments that are this near along one strand do not collide.
NEIGHBOURS = 1.5
# How far a node may stray from its expected move before a new broad phase, in lengths of that move.
STRAYING = 0.3
_ALONG = np.array(((-1.0, 1, 0, 0), (0, 0, 1, -1)))

# In contact distances: a tied end that starts this near another end may overlap it.
AT_END = 1.05
# The same for an inner segment. One that merely leans on an end is not this near.
AT_SEGMENT = 0.9
# In contact distances: how far from such a place the two may overlap, to have room to part.
MEETING = 3


class PairGeometry(NamedTuple):
    """The gap and the normal of each contact pair in one state."""

    gaps: Floats
    normals: Floats
    weights: Floats
    """(pairs, 4): the weights of its points in the vector between its closest points."""
    is_facing: Flags
    """Whether the node is over the face, or the edge is nearer than its own faces."""
    heights: Floats
    """The signed distance of the node from the plane, for each pair with a face."""
    points: Floats
    """The nodes, and then the obstacles' points."""
    products: tuple[Floats, ...]
    """For pairs of segments: their dot products and closest parameters, for `rocking`."""


class ContactPairs:
    """The pairs that may touch during one move. Those with a face come first."""

    def __init__(
        self, step: TimeStep, state: Floats, goal: Floats, meetings: Indices | None
    ) -> None:
        """Run the broad phase for the move from `state` to `goal`.

        `meetings` are from `meetings_of`, or None if the strands pass through each other.
        """
        self._network = network = step.network
        self.nodes, self.is_eased = network.count, False
        self._start, self._way = state[: network.count], (goal - state)[: network.count]
        self._sizes = norm(self._way)
        self._margins = step.node_radii + STRAYING * self._sizes
        lows, highs = around(self._start, goal[: network.count], self._margins[:, None])
        pads = step.radii[:, None]
        boxes = (
            lows[network.segments].min(axis=1) - pads,
            highs[network.segments].max(axis=1) + pads,
        )
        assert step.scenery
        self.nearby = nearby = step.scenery.near(*boxes, step.interval)
        found = [*self._with_obstacles(step, boxes, nearby, step.scenery.scope)]
        if meetings is not None:
            found.append(self._with_each_other(step, boxes, meetings))
        rows = _Rows(*map(np.concatenate, zip(*found, strict=True)))
        rows.distances[:] += SKIN * rows.radii
        is_obstacle = rows.points >= self.nodes
        used, numbers = np.unique(rows.points[is_obstacle] - self.nodes, return_inverse=True)
        rows.points[is_obstacle] = self.nodes + numbers
        self._obstacle_points, self._travel = nearby.points[used], nearby.travel[used]
        self._moves = bool(self._travel.any())
        self._set_rows(rows, len(found[0].keys))

        gaps = self.measure(state).gaps
        kept = np.flatnonzero(gaps < self._max_approach(1 - state[-1, 0]))
        self._set_rows(
            self.rows._make(each[kept] for each in self.rows), int((kept < self.faces).sum())
        )

    def ease(self, start: Floats) -> None:
        """Shorten the contact distance of cables that overlap deeply, so they part gradually."""
        self.rows = rows = self.rows._replace(distances=self._distances)
        excess = (-self.measure(start).gaps - EASING * rows.radii).clip(0) * (rows.faces < 0)
        self.rows, self.is_eased = rows._replace(distances=rows.distances - excess), excess.any()

    def covers(self, state: Floats) -> bool:
        """Return whether these pairs include all that can touch in a state."""
        offsets = state[: self.nodes] - self._start
        share = np.vdot(offsets, self._way) / (self._sizes @ self._sizes + 1e-300)
        return bool((norm(offsets - min(max(share, 0), 1) * self._way) <= self._margins).all())

    def points(self, state: Floats) -> Floats:
        """Return the positions of the nodes, and then of the obstacles' points, in a state."""
        others = (
            self._obstacle_points + (state[-1, 0] - 1) * self._travel
            if self._moves
            else self._obstacle_points
        )
        return np.concatenate((state[: self.nodes], others))

    def moves(self, move: Floats) -> Floats:
        """Return the displacements of `points` for a change of state."""
        return np.concatenate((move[: self.nodes], move[-1, 0] * self._travel))

    def measure(self, state: Floats) -> PairGeometry:
        """Run the narrow phase: return each pair's gap, normal and weights."""
        rows, count, points = self.rows, self.faces, self.points(state)
        gaps, normals = np.empty(len(rows.keys)), np.empty((len(rows.keys), 3))
        weights, is_facing = np.ones((len(rows.keys), 4)), np.empty(len(rows.keys), bool)

        is_early = self._moves and state[-1, 0] < 1
        axes = planes_of(points[rows.points[:count, 1:]]) if is_early else self._axes
        offsets = points.take(rows.points[:count, 0], 0) - points.take(rows.points[:count, 1], 0)
        heights, u, v = (axes @ offsets[..., None])[..., 0].T
        gaps[:count], normals[:count] = abs(heights), axes[:, 0] * np.copysign(1, heights)[:, None]
        weights[:count, 1], weights[:count, 2], weights[:count, 3] = u + v - 1, -u, -v
        is_facing[:count] = in_triangle(u, v)

        p, q, r, w = points.take(self._ends, 0)
        first, second = q - p, w - r
        offsets = p - r + (first - second) / 2
        a, b = dot(first, first) + self._rounding, dot(first, second)
        c, d, e = dot(second, second) + self._rounding, dot(first, offsets), dot(second, offsets)
        s = _within_half((b * e - c * d) / (a * c - b * b))
        t = _within_half((b * s + e) / c)
        s = _within_half((b * t - d) / a)
        offsets += s[:, None] * first - t[:, None] * second
        gaps[count:] = np.sqrt(dot(offsets, offsets) + self._rounding * (s * s + t * t)) + 1e-300
        normals[count:] = offsets / gaps[count:, None]
        weights[count:].T[:] = 0.5 - s, 0.5 + s, t - 0.5, -0.5 - t
        gaps -= rows.distances
        is_facing[count:] = True
        edges = slice(count, count + len(self._wings))
        leans = (self._wings @ normals[edges, :, None])[..., 0]
        is_facing[edges] = (np.maximum(leans[:, 0], leans[:, 1]) < LEAN) | (gaps[edges] < 0)
        return PairGeometry(gaps, normals, weights, is_facing, heights, points, (a, b, c, s, t))

    def rocking(self, geometry: PairGeometry, rows: Indices) -> Floats:
        """Return (rows, 4, 4): the stiffness per unit force of segments that rock on each other."""
        found, own = np.zeros((len(rows), 4, 4)), rows[rows >= self.faces]
        if len(own):
            a, b, c, s, t = (each[own - self.faces] for each in geometry.products)
            on_first, on_second = abs(s) < 0.5, abs(t) < 0.5
            b = b * on_first * on_second
            scale = (geometry.gaps[own] + self.rows.distances[own]) / (a * c - b * b)
            inverse = np.array((c * on_first, b, b, a * on_second)) * scale
            found[len(rows) - len(own) :] = _ALONG.T @ inverse.T.reshape(-1, 2, 2) @ _ALONG
        return found

    def safe_fraction(self, before: PairGeometry, after: PairGeometry) -> float:
        """Return the fraction of a straight move in which no centre line crosses anything."""
        share = 1.0
        if len(rows := np.flatnonzero(before.heights * after.heights < 0)):
            start, end = abs(before.heights[rows]), abs(after.heights[rows])
            first, last = before.weights[rows, 2:], after.weights[rows, 2:]
            u, v = -(first + (start / (start + end))[:, None] * (last - first)).T
            room = np.maximum(start - CORE * self.rows.distances[rows], (1 - INSIDE) * start)
            is_kept = in_triangle(u, v) & (start > CRUSHED * self.rows.distances[rows])
            share = (room / (start + end))[is_kept].min(initial=1)

        return min(share, self._conservative_advance(before, after.points - before.points, share))

    def _conservative_advance(self, before: PairGeometry, moves: Floats, most: float) -> float:
        """Return the safe fraction for the pairs of segments, by conservative advancement.

        Each pair advances up to its separating plane, which is then found anew.
        """
        sizes, distances = norm(moves).take(self._ends), self.rows.distances[self.faces :]
        bound = np.maximum(sizes[0], sizes[1]) + np.maximum(sizes[2], sizes[3])
        rows = np.flatnonzero(bound > before.gaps[self.faces :] + (1 - CORE) * distances)
        points, moves = (each.take(self._ends[:, rows], 0) for each in (before.points, moves))
        times, cores = np.zeros(len(rows)), CORE * distances[rows]
        for number in range(ADVANCES if len(rows) else 0):
            p, q, r, w = now = points + times[:, None] * moves
            sizes = norm(between := closest(p - r, q - p, w - r)[2]) + 1e-300
            if not number:
                least = distances[rows] * np.where(rows < len(self._wings), CRUSHED, NO_SIDE)
                times[sizes < least], cores = np.inf, np.minimum(cores, INSIDE * sizes)
            heights, speeds = (dot(each, between / sizes[:, None]) for each in (now, moves))
            room = np.maximum(heights[:2, None] - heights[2:] - cores, 1e-9 * cores)
            rates = ((speeds[2:] - speeds[:2, None]) / room).max(axis=(0, 1))
            times = times + 1 / np.maximum(rates, 1e-9)
            if not len(left := np.flatnonzero(times < most)):
                return 1
            points, moves, times, cores = points[:, left], moves[:, left], times[left], cores[left]
        return times.min(initial=1)

    def drift(self, geometry: PairGeometry, rows: Indices) -> Floats:
        """Return how far obstacles carry the centre line in this step, at some pairs.

        The centre line is a radius from the surface, so on a drum it goes further than that does.
        """
        if not self._moves:
            return np.zeros((len(rows), 3))
        points, count = self.rows.points[rows], self.nodes
        shares = -geometry.weights[rows] * (points >= count)
        found = (shares[:, None] @ self._travel[np.maximum(points - count, 0)])[:, 0]
        offsets = (
            geometry.normals[rows] * (geometry.gaps[rows] + self.rows.distances[rows])[:, None]
        )
        return found + (self.nearby.turns[self.rows.faces[rows]] @ offsets[..., None])[..., 0]

    def _set_rows(self, rows: "_Rows", faces: int) -> None:
        """Keep these pairs, of which the first `faces` have a face, and cache their arrays."""
        nearby = self.nearby
        self.rows, self.faces = rows, faces
        self._axes, self._ends = nearby.axes[rows.faces[:faces]], rows.points[faces:].T.copy()
        self._rounding = REGULARISATION * (rows.radii * rows.distances)[faces:]
        edges = rows.edges[faces:]
        self._wings = nearby.wings[edges[edges >= 0]]
        self._distances = rows.distances

    def _max_approach(self, left: float) -> Floats:
        """Return an upper bound on how much each gap can shrink during the move."""
        points, none = self.rows.points, np.zeros(len(self._obstacle_points))
        own = np.append(self._sizes + self._margins, left * norm(self._travel))[points]
        found = np.maximum(own[:, 0], own[:, 1]) + np.maximum(own[:, 2], own[:, 3])
        found[: self.faces] = own[: self.faces, 0] + own[: self.faces, 1:].max(axis=1, initial=0)
        first = self.faces + len(self._wings)
        p, q, r, w = self._way.take(points[first:].T, 0)
        margins = np.append(self._margins, none)[points[first:]]
        found[first:] = norm(p + q - r - w) / 2 + (norm(q - p) + norm(w - r)) / 2
        found[first:] += np.maximum(*margins.T[:2]) + np.maximum(*margins.T[2:])
        return found

    def _with_obstacles(
        self,
        step: TimeStep,
        boxes: tuple[Floats, Floats],
        nearby: NearbyGeometry,
        scope: Flags | None,
    ) -> tuple["_Rows", "_Rows"]:
        """Return the candidate pairs of a node and a face, and of a segment and an edge."""
        network, count = self._network, self.nodes
        by_face, faces, segments, edges = nearby.near(*boxes)
        if scope is not None:
            cables = network.ties.cables[network.rows]
            is_kept = scope[cables[by_face], nearby.owners[faces]]
            by_face, faces = by_face[is_kept], faces[is_kept]
            is_kept = scope[cables[segments], nearby.owners[nearby.edge_faces[edges]]]
            segments, edges = segments[is_kept], edges[is_kept]
        friction = step.strands.friction[network.rows]
        keys, kept = np.unique(
            nearby.face_ids[faces, None] * count + network.segments[by_face], return_index=True
        )
        nodes, faces, by_face = (
            network.segments[by_face].reshape(-1)[kept],
            faces[kept // 2],
            by_face[kept // 2],
        )
        points = np.column_stack((nodes, count + 3 * faces[:, None] + np.arange(3)))
        radii = step.node_radii[nodes]
        with_faces = _Rows(3 * keys, points, radii, radii, friction[by_face], faces, 0 * faces - 1)
        keys, radii = nearby.edge_ids[edges] * len(network.rows) + segments, step.radii[segments]
        points = np.hstack((network.segments[segments], count + nearby.edges[edges]))
        sizes = radii, radii + nearby.radii[edges]
        return with_faces, _Rows(
            3 * keys + 1, points, *sizes, friction[segments], nearby.edge_faces[edges], edges
        )

    def _with_each_other(
        self, step: TimeStep, boxes: tuple[Floats, Floats], meetings: Indices
    ) -> "_Rows":
        """Return the candidate pairs of two segments, without neighbours and `meetings`."""
        network, radii = self._network, step.radii
        first, second = BoxTree(*boxes).overlaps(*boxes)
        first, second = first[is_kept := second > first + 1], second[is_kept]
        along, distances = step.lengths.cumsum(), radii[first] + radii[second]
        is_kept = along[second - 1] - along[first] > NEIGHBOURS * distances
        is_kept |= network.rows[first] != network.rows[second]
        # The last segment of a strand and the first of the next are numbered as neighbours.
        seams = network.firsts[1:-1]
        first, second = np.append(first[is_kept], seams - 1), np.append(second[is_kept], seams)
        keys = first * len(radii) + second
        if len(meetings):
            is_kept = meetings.take(np.searchsorted(meetings, keys), mode="clip") != keys
            first, second, keys = first[is_kept], second[is_kept], keys[is_kept]
        points, none = np.hstack((network.segments[first], network.segments[second])), 0 * keys - 1
        friction = step.strands.friction[network.rows]
        sizes = np.minimum(radii[first], radii[second]), radii[first] + radii[second]
        return _Rows(
            3 * keys + 2, points, *sizes, (friction[first] + friction[second]) / 2, none, none
        )


class _Rows(NamedTuple):
    """The constant data of contact pairs, with a row for each."""

    keys: Indices
    """A number that identifies a pair from one broad phase to the next."""
    points: Indices
    radii: Floats
    """The radius of the thinner cable."""
    distances: Floats
    """The contact distance, at which the two touch."""
    friction: Floats
    faces: Indices
    edges: Indices
    """The index of the obstacle's edge, or -1. So is `faces` for its face."""


def _within_half(values: Floats) -> Floats:
    return np.minimum(np.maximum(values, -0.5), 0.5)


def meetings_of(network: Network, state: Floats, lengths: Floats, radii: Floats) -> Indices:
    """Return the sorted keys of the pairs of segments that are exempt from collision.

    Strands must overlap where they are tied together or held at one place.
    """
    tips, starts, ways = (
        state[network.end_nodes],
        state[network.first],
        network.segment_vectors(state),
    )
    reach = 2 * MEETING * radii.max()
    tree = BoxTree(*around(starts, starts + ways, reach))
    ends, segments = tree.overlaps(tips, tips)
    apart = norm(closest(tips[ends] - starts[segments], 0 * tips[ends], ways[segments])[2])
    apart /= radii[segments] + radii[network.end_segments[ends]]
    is_near = apart < MEETING
    ends, segments, apart = ends[is_near], segments[is_near], apart[is_near]

    along, last = np.append(0, lengths.cumsum()), network.end_segments[ends]
    between = np.where(
        ends % 2, along[last + 1] - along[segments + 1], along[segments] - along[last]
    )
    is_own = (network.rows[segments] == ends // 2) & (between < 2 * MEETING * radii[segments])
    limits = np.where(np.isin(segments, network.end_segments), AT_END, AT_SEGMENT)
    is_fastened = network.ties.is_held.reshape(-1) | (
        np.bincount(network.end_nodes)[network.end_nodes] > 1
    )
    is_met = np.isin(ends, ends[~is_own & (apart < limits)]) & is_fastened[ends]
    own, other = np.flatnonzero(is_met & is_own), np.flatnonzero(is_met & ~is_own)
    low, high = (np.searchsorted(ends[other], ends[own], side) for side in ("left", "right"))
    first = segments[own].repeat(high - low)
    second = segments[
        other[np.arange(len(first)) + (high - (high - low).cumsum()).repeat(high - low)]
    ]
    return np.unique(np.minimum(first, second) * len(radii) + np.maximum(first, second))
