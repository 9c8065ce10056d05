"""Solves sparse positive definite systems whose entries are 3 × 3 blocks, one for two nodes.

The nodes are ordered and cut into levels, each of which is tied only to the next. That makes the
matrix block tridiagonal, and Cholesky's method takes it level by level. Parts that are not tied
to each other run side by side, in lanes.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, summed
from ..errors import CatenaryError

# Nodes in a level of one lane. With fewer, the calls cost more than the arithmetic.
LEAST_NODES = 11
# Lanes share those calls, so the least falls with this power of their number.
SHARING = 0.4
# A level costs its nodes to this power, and so much more for its calls. Both are measured.
POWER = 2.5
CALLS = 400
# A better order is looked for after so many changes, or once its cost has grown by this factor.
REVIEW = 30
WORSE = 1.3
# Rows of a matrix that is inverted by one call. A larger one is quicker by halves.
WHOLE = 48
# Of the matrix. With its factors that is about 1 GB, and a solve takes seconds.
MOST_ENTRIES = 60_000_000
_ROW, _COLUMN = np.divmod(np.arange(9), 3)


class Entries(NamedTuple):
    """Each pair of nodes comes one way round. Entries for the same pair add up."""

    first: Indices
    second: Indices
    values: Floats
    """Symmetric (pairs, 3, 3), or (pairs,) for multiples of the identity."""


class _Plan(NamedTuple):
    cost: float
    order: Indices
    lanes: Indices
    ranks: Indices
    """Each node's lane, and its place in that."""
    cuts: list[int]


class Levels:
    """Keeps an order for as long as the entries fit it."""

    def __init__(self, count: int, along: Floats) -> None:
        """`along` is each node's place on its strand, which is the best order for a bundle."""
        self._count, self._along, self._age = count, along, 0
        self._plan: _Plan | None = None
        self._pattern = 0, b""

    def factor(self, blocks: Entries, springs: Entries, points: Floats) -> None:
        """Factor the sum of two lists of entries. Raises `LinAlgError` unless it is definite."""
        pairs = np.concatenate((blocks.first, springs.first, blocks.second, springs.second))
        if (len(blocks.first), pairs.tobytes()) != self._pattern:
            self._places = self._places_of(pairs.reshape(2, -1), len(blocks.first), points)
            self._pattern = len(blocks.first), pairs.tobytes()
        values = np.concatenate((blocks.values, springs.values.repeat(3)), axis=None)
        flat = summed(self._places, values, self._starts[-1])
        flat[self._padding] = 1
        self._factors, carried = [], 0
        for (start, stop), (low, high) in zip(pairwise(self._starts), self._bounds, strict=True):
            strip = flat[start:stop].reshape(self._lanes, high - low, -1)
            inverse = _inverse_root(strip[..., : high - low] - carried)
            tie = inverse @ strip[..., high - low :]
            carried = tie.swapaxes(1, 2) @ tie
            self._factors.append((inverse, tie))

    def solve(self, right: Floats) -> Floats:
        """Return the solutions for (nodes, 3, columns)."""
        found = np.zeros((self._lanes, self._bounds[-1][1] // 3, *right.shape[1:]))
        found[self._lane, self._rank] = right
        flat, carried = found.reshape(self._lanes, -1, right.shape[2]), 0
        halfway = []
        for (inverse, tie), (low, high) in zip(self._factors, self._bounds, strict=True):
            halfway.append(part := inverse @ (flat[:, low:high] - carried))
            carried = tie.swapaxes(1, 2) @ part
        part = flat[:, :0]
        for (inverse, tie), (low, high) in zip(
            self._factors[::-1], self._bounds[::-1], strict=True
        ):
            flat[:, low:high] = part = inverse.swapaxes(1, 2) @ (halfway.pop() - tie @ part)
        return found[self._lane, self._rank]

    def _places_of(self, pairs: Indices, split: int, points: Floats) -> Indices:
        """Where each number of the entries is stored. Those before `split` are whole blocks."""
        first, second = pairs
        self._age += 1
        if self._plan is None or (self._age > REVIEW and not self._is_narrow):
            self._search(first, second, points)
        elif abs(self._level[first] - self._level[second]).max() > 1 or (
            self._lanes > 1 and (self._lane[first] != self._lane[second]).any()
        ):
            plan = _plan(self._plan.order, first, second)
            if plan.cost > WORSE * self._plan.cost:
                self._search(first, second, points)
            else:
                self._lay_out(plan)
        upper = np.where(self._rank[first] < self._rank[second], first, second)
        corners = self._row[upper] + 3 * self._rank[first + second - upper]
        strides = self._stride[upper]
        return np.concatenate(
            (
                corners[:split, None] + strides[:split, None] * _ROW + _COLUMN,
                corners[split:, None] + (strides[split:, None] + 1) * _COLUMN[:3],
            ),
            axis=None,
        )

    def _search(self, first: Indices, second: Indices, points: Floats) -> None:
        self._plan, self._age = _best_plan(first, second, self._along, points), 0
        self._lay_out(self._plan)

    def _lay_out(self, plan: _Plan) -> None:
        """Each level is stored as (lanes, its rows, its own columns and the next level's)."""
        _, _, self._lane, self._rank, cuts = plan
        self._lanes = int(self._lane.max()) + 1
        self._bounds = [(3 * low, 3 * high) for low, high in pairwise(cuts)]
        sizes = 3 * np.diff(cuts)
        widths = sizes + np.append(sizes[1:], 0)
        starts = np.append(0, (self._lanes * sizes * widths).cumsum())
        if starts[-1] > MOST_ENTRIES:
            raise CatenaryError("Too many cables touch in one place. Use fewer, or fewer Segments")
        self._starts, self._is_narrow = starts.tolist(), sizes.max() <= 3 * LEAST_NODES
        levels = np.arange(len(sizes)).repeat(sizes // 3)
        ranks, lows = np.arange(cuts[-1]), 3 * np.take(cuts, levels)
        rows = np.arange(self._lanes)[:, None] * sizes[levels] + 3 * ranks - lows
        rows = starts[levels] + rows * widths[levels] - lows
        self._level, self._row = levels[self._rank], rows[self._lane, self._rank]
        self._stride = widths[self._level]
        is_empty = np.ones(rows.shape, bool)
        is_empty[self._lane, self._rank] = False
        diagonals = (rows + 3 * ranks)[..., None] + (widths[levels, None] + 1) * np.arange(3)
        self._padding = diagonals[is_empty]


def _best_plan(first: Indices, second: Indices, along: Floats, points: Floats) -> _Plan:
    best = _plan(np.arange(len(along)), first, second)
    if max(np.diff(best.cuts)) <= LEAST_NODES:
        return best
    keys = along, points[:, np.ptp(points, axis=0).argmax()]
    orders = [np.argsort(key, kind="stable") for key in keys]
    orders.append(_cuthill_mckee(first, second, len(along)))
    return min((best, *(_plan(order, first, second) for order in orders)), key=lambda p: p.cost)


def _plan(order: Indices, first: Indices, second: Indices) -> _Plan:
    """Cut an order into levels, in one lane or in one for each part, whichever is cheaper."""
    numbers, ranks = np.arange(len(order)), np.argsort(order)
    reach, (low, high) = numbers.copy(), np.sort((ranks[first], ranks[second]), axis=0)
    np.maximum.at(reach, low, high)
    reach = np.maximum.accumulate(reach)
    cost, cuts = _cuts(reach, 1)
    single = _Plan(cost, order, 0 * ranks, ranks, cuts)
    if len(heads := np.flatnonzero(np.append(True, reach[:-1] == numbers[:-1]))) == 1:
        return single
    lanes = np.searchsorted(heads, numbers, "right") - 1
    within = numbers - heads[lanes]
    shared = np.zeros(within.max() + 1, int)
    np.maximum.at(shared, within, reach - heads[lanes])
    cost, cuts = _cuts(np.maximum.accumulate(shared), len(heads))
    return _Plan(cost, order, lanes[ranks], within[ranks], cuts) if cost < single.cost else single


def _cuts(reach: Indices, lanes: int) -> tuple[float, list[int]]:
    """`reach` is the last node that each is tied to, or any before it."""
    least, count = max(round(LEAST_NODES / lanes**SHARING), 2), len(reach)
    cuts = [0, min(least, count)]
    while cuts[-1] < count:
        cuts.append(min(max(reach.item(cuts[-1] - 1) + 1, cuts[-1] + least), count))
    return float((lanes * np.diff(cuts) ** POWER + CALLS).sum()), cuts


def _cuthill_mckee(first: Indices, second: Indices, count: int) -> Indices:
    """Order each connected part by its distance from a node at one far side of it."""
    keys = np.unique(np.concatenate((first * count + second, second * count + first)))
    bounds, others = np.searchsorted(keys // count, np.arange(count + 1)), (keys % count).tolist()
    neighbours = [others[low:high] for low, high in pairwise(bounds.tolist())]

    def from_node(root: int) -> list[int]:
        reached, seen = [root], {root}
        for node in reached:
            reached += (new := [each for each in neighbours[node] if each not in seen])
            seen.update(new)
        return reached

    order = dict[int, None]()
    for node in range(count):
        if node not in order:
            order |= dict.fromkeys(from_node(from_node(node)[-1]))
    return np.array(list(order))


def _inverse_root(matrices: Floats) -> Floats:
    """Return the inverses of the Cholesky factors of matrices, whose upper halves are given.

    numpy cannot solve a triangle, but the factor of [[A, I], [I, ∞]] has that inverse in a corner.
    """
    size = matrices.shape[1]
    if size <= WHOLE:
        framed = _frame(size).repeat(len(matrices), axis=0)
        framed[:, :size, :size] = matrices.swapaxes(1, 2)
        return np.linalg.cholesky(framed)[:, size:, :size].swapaxes(1, 2).astype(float, order="C")
    half, found = size // 2, np.zeros(matrices.shape)
    found[:, :half, :half] = top = _inverse_root(matrices[:, :half, :half])
    tie = (top @ matrices[:, :half, half:]).swapaxes(1, 2)
    rest = matrices[:, half:, half:] - tie @ tie.swapaxes(1, 2)
    found[:, half:, half:] = bottom = _inverse_root(rest)
    found[:, half:, :half] = -bottom @ (tie @ top)
    return found


@cache
def _frame(size: int) -> Floats:
    return np.kron(((0, 1), (1, 1e150)), np.eye(size)).astype(float)[None]
