"""A skyline Cholesky solver for sparse positive definite matrices of 3 × 3 blocks.

The nodes are ordered for a small bandwidth. The factorisation then takes a strip of a few nodes at
a time, each only as wide as its couplings reach. Uncoupled parts are batched side by side, in
lanes.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, summed
from ..errors import CatenaryError

# The nodes in a strip of one lane. With fewer, numpy's calls cost more than the arithmetic.
STRIP = 11
# Lanes share those calls, so their strips get smaller by this power of their number.
SHARING = 0.3
# The fixed cost of a strip, in the unit of its arithmetic: nodes × (width in nodes)².
CALLS = 10_000
# The changes of sparsity pattern after which a better order is looked for.
REVIEW = 30
# It is also looked for once the present order's cost has grown by this factor.
WORSE = 1.5
# The limit on stored matrix entries. With the factors that is 1 GB, and a solve takes seconds.
MOST_ENTRIES = 60_000_000
_ROW, _COLUMN = np.divmod(np.arange(9), 3)


class SparseEntries(NamedTuple):
    """Blocks of a symmetric matrix in coordinate form.

    Each pair of nodes is given one way round, and entries for the same pair add up.
    """

    first: Indices
    second: Indices
    values: Floats
    """Symmetric (pairs, 3, 3), or (pairs,) for multiples of the identity."""


class _Plan(NamedTuple):
    """An elimination order, cut into lanes and strips."""

    cost: float
    order: Indices
    lanes: Indices
    ranks: Indices
    """Each node's lane, and its place in that."""
    strips: Indices
    """(3, strips): each strip's first rank, its end, and the end of its couplings."""


class Skyline:
    """The factorisation of one matrix at a time. It reuses its node order while that is good."""

    def __init__(self, along: Floats) -> None:
        """Take each node's place along its strand, which is the best order for a bundle."""
        self._along, self._age, self._pattern = along, 0, (0, b"")
        self._best: _Plan | None = None

    def factor(self, blocks: SparseEntries, springs: SparseEntries, points: Floats) -> None:
        """Factor the sum of two lists of entries. Raises `LinAlgError` unless it is definite."""
        pairs = np.concatenate((blocks.first, springs.first, blocks.second, springs.second))
        if (pattern := (len(blocks.first), pairs.tobytes())) != self._pattern:
            self._arrange(pairs.reshape(2, -1), len(blocks.first), points)
            self._pattern = pattern
        values = np.concatenate((blocks.values, springs.values.repeat(3)), axis=None)
        flat = summed(self._places, values, self._starts[-1])
        flat[self._padding] = 1
        self._factors, update = [], np.zeros((self._lanes, 0, 0))
        for (start, stop), (low, high, _) in zip(pairwise(self._starts), self._bounds, strict=True):
            strip = flat[start:stop].reshape(self._lanes, size := high - low, -1)
            strip[:, : update.shape[1], : update.shape[1]] -= update[:, :size]
            inverse = _inverse_cholesky(strip[..., :size])
            coupling, left = inverse @ strip[..., size:], update[:, size:, size:]
            update = coupling.swapaxes(1, 2) @ coupling
            update[:, : left.shape[1], : left.shape[1]] += left
            self._factors.append((inverse, coupling))

    def solve(self, right: Floats) -> Floats:
        """Return the solutions for (nodes, 3, columns) right-hand sides."""
        found = np.zeros((self._lanes, self._bounds[-1][1] // 3, *right.shape[1:]))
        found[self._plan.lanes, self._plan.ranks] = right
        flat = found.reshape(self._lanes, -1, right.shape[2])
        steps = list(zip(self._factors, self._bounds, strict=True))
        for (inverse, coupling), (low, high, end) in steps:
            flat[:, low:high] = part = inverse @ flat[:, low:high]
            flat[:, high:end] -= coupling.swapaxes(1, 2) @ part
        for (inverse, coupling), (low, high, end) in reversed(steps):
            flat[:, low:high] = inverse.swapaxes(1, 2) @ (
                flat[:, low:high] - coupling @ flat[:, high:end]
            )
        return found[self._plan.lanes, self._plan.ranks]

    def _arrange(self, pairs: Indices, split: int, points: Floats) -> None:
        """Map each number of the entries to its place in storage.

        The pairs before `split` are whole blocks, and the others multiples of the identity.
        """
        (first, second), self._age = pairs, self._age + 1
        if self._best is None or self._age > REVIEW or not self._fits(first, second):
            plan = self._best and self._age <= REVIEW and _plan(self._best.order, first, second)
            if not (plan and self._best and plan.cost < WORSE * self._best.cost):
                plan = self._best = _best_plan(first, second, self._along, points)
                self._age = 0
            self._lay_out(plan)
        ranks = self._plan.ranks
        upper = np.where(ranks[first] < ranks[second], first, second)
        corners, strides = (
            self._rows[upper] + 3 * ranks[first + second - upper],
            self._strides[upper],
        )
        of_blocks = corners[:split, None] + strides[:split, None] * _ROW + _COLUMN
        of_springs = corners[split:, None] + (strides[split:, None] + 1) * _COLUMN[:3]
        self._places = np.concatenate((of_blocks, of_springs), axis=None)

    def _fits(self, first: Indices, second: Indices) -> bool:
        """Return whether these entries lie within the present skyline."""
        _, _, lanes, ranks, _ = self._plan
        is_within = (ranks[first] < self._ends[second]) & (ranks[second] < self._ends[first])
        return bool(is_within.all() and (lanes[first] == lanes[second]).all())

    def _lay_out(self, plan: _Plan) -> None:
        """Work out the storage for a plan. Each strip is an array of (lanes, rows, columns)."""
        self._plan, self._lanes = plan, int(plan.lanes.max()) + 1
        lows, highs, ends = bounds = 3 * plan.strips
        sizes, widths = highs - lows, ends - lows
        starts = np.append(0, (self._lanes * sizes * widths).cumsum())
        if starts[-1] > MOST_ENTRIES:
            raise CatenaryError("Too many cables touch in one place. Use fewer, or fewer Segments")
        self._starts, self._bounds = starts.tolist(), bounds.T.tolist()
        strips = np.arange(len(sizes)).repeat(sizes // 3)
        columns = 3 * np.arange(len(strips))
        rows = np.arange(self._lanes)[:, None] * sizes[strips] + columns - lows[strips]
        rows = starts[strips] + rows * widths[strips] - lows[strips]
        self._rows, own = rows[plan.lanes, plan.ranks], strips[plan.ranks]
        self._strides, self._ends = widths[own], ends[own] // 3
        is_empty = np.ones(rows.shape, bool)
        is_empty[plan.lanes, plan.ranks] = False
        diagonals = (rows + columns)[..., None] + (widths[strips, None] + 1) * np.arange(3)
        self._padding = diagonals[is_empty]


def _best_plan(first: Indices, second: Indices, along: Floats, points: Floats) -> _Plan:
    """Return the cheapest of a few orders: as numbered, by place, and reverse Cuthill–McKee."""
    best = _plan(np.arange(len(along)), first, second)
    if (best.strips[2] - best.strips[1]).max() <= STRIP:
        return best
    keys = along, points[:, np.ptp(points, axis=0).argmax()]
    orders = [np.argsort(key, kind="stable") for key in keys]
    orders.append(_cuthill_mckee(first, second, len(along))[::-1])
    return min((best, *(_plan(order, first, second) for order in orders)), key=lambda p: p.cost)


def _plan(order: Indices, first: Indices, second: Indices) -> _Plan:
    """Cut an order into strips, in one lane or in one for each part, whichever is cheaper."""
    numbers, ranks = np.arange(len(order)), np.argsort(order)
    reach, own, other = numbers.copy(), ranks[first], ranks[second]
    np.maximum.at(reach, np.minimum(own, other), np.maximum(own, other))
    reach = np.maximum.accumulate(reach)
    cost, strips = _strips(reach, 1)
    single = _Plan(cost, order, 0 * ranks, ranks, strips)
    if len(heads := np.flatnonzero(np.append(True, reach[:-1] == numbers[:-1]))) == 1:
        return single
    lanes = np.searchsorted(heads, numbers, "right") - 1
    within = numbers - heads[lanes]
    shared = np.zeros(within.max() + 1, int)
    np.maximum.at(shared, within, reach - heads[lanes])
    cost, strips = _strips(np.maximum.accumulate(shared), len(heads))
    return _Plan(cost, order, lanes[ranks], within[ranks], strips) if cost < single.cost else single


def _strips(reach: Indices, lanes: int) -> tuple[float, Indices]:
    """Cut an order into strips, and return their cost and bounds.

    `reach` is, for each node, the last one that it or any earlier node is coupled to.
    """
    lows = np.arange(0, len(reach), max(round(STRIP / lanes**SHARING), 2))
    highs = np.append(lows[1:], len(reach))
    ends = reach[highs - 1] + 1
    cost = (lanes * (highs - lows) * (ends - lows) ** 2.0 + CALLS).sum()
    return float(cost), np.array((lows, highs, ends))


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


def _inverse_cholesky(matrices: Floats) -> Floats:
    """Return the inverses of the Cholesky factors of matrices, whose upper halves are given.

    numpy has no triangular solve, but the factor of [[A, I], [I, ∞]] has that inverse in a corner.
    """
    framed = _frame(size := matrices.shape[1]).repeat(len(matrices), axis=0)
    framed[:, :size, :size] = matrices.swapaxes(1, 2)
    return np.linalg.cholesky(framed)[:, size:, :size].swapaxes(1, 2).astype(float, order="C")


@cache
def _frame(size: int) -> Floats:
    return np.kron(((0, 1), (1, 1e150)), np.eye(size)).astype(float)[None]
