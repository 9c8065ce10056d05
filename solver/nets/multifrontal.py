"""Solves a net's sparse linear system by nested dissection, with one small dense matrix at a time.

The knots are split in two by a thin separator, again and again. Eliminating a part leaves a dense
update on its border, which its parent takes in (Duff and Reid's multifrontal method).
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import CatenaryError
from . import graphs

# A part with no more knots is not split. Smaller ones cost more in calls than they save.
LEAF_KNOTS = 32
# The limit on the knots of one dense matrix, which then takes about 100 MB.
MOST_FRONT_KNOTS = 1200
# A knot with this many times the usual number of edges is a hub.
HUB_DEGREE = 3
_AXES = np.arange(3)


class Front(NamedTuple):
    """One dense step of the elimination: some unknowns, and the border that they update."""

    own: slice
    """Its unknowns, in the order of elimination."""
    border: Indices
    blocks: slice
    cells: Indices
    """Where its blocks go in its flat matrix."""
    children: list[Indices]
    """For each child, where its border lies in this front."""


class SparseSystem:
    """The symbolic factorisation of a stiffness matrix with a symmetric 3 × 3 block per edge."""

    def __init__(self, count: int, edges: Indices) -> None:
        """Order `count` free knots by nested dissection. In `edges`, -1 is a pinned knot."""
        inner = edges[(edges >= 0).all(axis=1)]
        parts: list[tuple[Indices, int]] = []
        if count:
            degree = np.bincount(inner.reshape(-1), minlength=count)
            is_hub = degree > HUB_DEGREE * max(np.median(degree), 2)
            knots, side = np.arange(count), np.zeros(count, np.int8)
            _dissect(knots, inner, _coordinates(inner, is_hub), is_hub, side, parts)
        self.order = np.concatenate([knots for knots, _ in parts] or [np.zeros(0, np.intp)])
        rank = np.append(np.argsort(self.order), -1)
        a, b = rank[edges].T
        rows, columns = np.concatenate((a, b, a, b)), np.concatenate((a, b, b, a))
        used = np.flatnonzero((rows >= 0) & (columns >= 0))
        used = used[np.argsort(np.minimum(rows, columns)[used], kind="stable")]
        self.edge_of, self.signs = used % len(edges), np.where(used < 2 * len(edges), 1.0, -1.0)
        self.fronts = _plan(parts, rows[used], columns[used])

    def factorise(self, stiffness: Floats) -> "Factors":
        """Factorise the matrix for these edges' stiffnesses."""
        values = (stiffness[self.edge_of] * self.signs[:, None, None]).reshape(-1)
        updates, parts = [], []
        for front in self.fronts:
            own = front.own.stop - front.own.start
            size = own + len(front.border)
            cells, weights = [front.cells], [values[front.blocks]]
            for places in reversed(front.children):
                cells.append((places[:, None] * size + places).reshape(-1))
                weights.append(updates.pop().reshape(-1))
            matrix = np.bincount(np.concatenate(cells), np.concatenate(weights), size * size)
            matrix = matrix.reshape(size, size)
            right = np.hstack((np.eye(own), matrix[:own, own:]))
            solved = np.linalg.solve(matrix[:own, :own], right)
            parts.append((front.own, front.border, solved[:, :own], solved[:, own:]))
            updates.append(matrix[own:, own:] - matrix[own:, :own] @ solved[:, own:])
        return Factors(stiffness, self.order, parts)


class Factors(NamedTuple):
    """The numeric factorisation for one set of edge stiffnesses."""

    stiffness: Floats
    order: Indices
    parts: list[tuple[slice, Indices, Floats, Floats]]
    """For each front: its unknowns, its border, its inverse, and how it follows the border."""

    def solve(self, forces: Floats) -> Floats:
        """Return the moves of the free knots under these forces."""
        found = forces[self.order].reshape(-1)
        for own, border, inverse, follows in self.parts:
            found[border] -= found[own] @ follows
            found[own] = inverse @ found[own]
        for own, border, _, follows in reversed(self.parts):
            found[own] -= follows @ found[border]
        moves = np.empty_like(forces)
        moves[self.order] = found.reshape(-1, 3)
        return moves


def _coordinates(edges: Indices, is_hub: Flags) -> Indices:
    """Return two coordinates for each knot: its distances in edges from far-apart knots.

    They need no geometry, so a crumpled net is split as well as a flat one.
    """
    around = graphs.neighbours(len(is_hub), edges)
    for hub in np.flatnonzero(is_hub):
        around[hub] = []  # Through a hub, everything would be near everything else.
    first = graphs.hops(around, [int(graphs.hops(around, [0]).argmax())], everywhere=True)
    second = graphs.hops(around, [int(first.argmax())], everywhere=True)
    between = np.flatnonzero(np.minimum(first, second) >= np.minimum(first, second).max())
    third = graphs.hops(around, [int(between[0])], everywhere=True)
    fourth = graphs.hops(around, [int(third.argmax())], everywhere=True)
    return np.stack((first, fourth))


def _dissect(
    knots: Indices,
    edges: Indices,
    coordinates: Indices,
    is_hub: Flags,
    side: np.ndarray,
    parts: list[tuple[Indices, int]],
) -> None:
    """Split knots recursively. Append each part to `parts` after its children, with their count."""
    if len(knots) <= LEAF_KNOTS:
        parts.append((knots, 0))
        return
    best: tuple[Indices, Indices] | None = None
    for values in coordinates[:, knots]:
        upper = knots[np.argsort(values, kind="stable")[len(knots) // 2 :]]
        side[knots], side[upper] = 0, 1
        crossing = edges[side[edges[:, 0]] != side[edges[:, 1]]]
        for which in (0, 1):
            # One end of each edge that crosses: a hub, or else that on one side.
            claims = 2 * is_hub[crossing] + (side[crossing] == which)
            separator = np.unique(np.where(claims[:, 0] > claims[:, 1], *crossing.T))
            if best is None or len(separator) < len(best[0]):
                best = separator, upper
    assert best is not None
    side[knots], side[best[1]], side[best[0]] = 0, 1, 2
    ends = side[edges]
    halves = [
        (knots[side[knots] == n], edges[(ends[:, 0] == n) & (ends[:, 1] == n)]) for n in (0, 1)
    ]
    for half in halves:
        _dissect(*half, coordinates, is_hub, side, parts)
    parts.append((best[0], 2))


def _plan(parts: list[tuple[Indices, int]], rows: Indices, columns: Indices) -> list[Front]:
    fronts, borders, first = [], [], 0
    earliest, latest = np.minimum(rows, columns), np.maximum(rows, columns)
    for knots, count in parts:
        last = first + len(knots)
        low, high = np.searchsorted(earliest, (first, last)).tolist()
        below = [borders.pop() for _ in range(count)][::-1]
        members = np.unique(np.concatenate((np.arange(first, last), latest[low:high], *below)))
        if len(members) > MOST_FRONT_KNOTS:
            raise CatenaryError(
                f"the net is too densely tied: no {MOST_FRONT_KNOTS:,} knots divide it. "
                "Use fewer edges"
            )
        width = 3 * len(members)
        down = _unknowns(np.searchsorted(members, rows[low:high]))
        across = _unknowns(np.searchsorted(members, columns[low:high]))
        cells = (down[:, :, None] * width + across[:, None, :]).reshape(-1)
        children = [_unknowns(np.searchsorted(members, each)).reshape(-1) for each in below]
        borders.append(members[len(knots) :])
        own, border = slice(3 * first, 3 * last), _unknowns(borders[-1]).reshape(-1)
        fronts.append(Front(own, border, slice(9 * low, 9 * high), cells, children))
        first = last
    return fronts


def _unknowns(knots: Indices) -> Indices:
    return 3 * knots[:, None] + _AXES
