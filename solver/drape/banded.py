"""Positive definite systems that tie each node of a line to the two on either side."""

from functools import lru_cache

import numpy as np

from ..arrays import Floats, Indices

# Two nodes make a block. From so few blocks down, a dense solve is quicker.
SIZE, DENSE = 6, 7


class Layout:
    """Where entries go in (blocks, 6, 12): each block of the diagonal, and the one to its right."""

    def __init__(self, nodes: int) -> None:
        self.nodes, self.blocks = nodes, (nodes + 1) // 2
        self.size = self.blocks * 2 * SIZE**2
        self.of_nodes, self.of_segments, self.of_bends = map(self._places, (1, 2, 3))
        self.unknowns = 3 * np.arange(nodes - 1)[:, None] + np.arange(6)
        """Of each segment."""
        self.blank = np.zeros(self.size + 1)
        if nodes % 2:
            self.blank[self.size - 2 * SIZE * np.arange(3, 0, -1) + np.arange(3, 6)] = 1

    def gather(self, places: Indices, values: Floats) -> Floats:
        """Add up small matrices. The last entry takes those that symmetry makes needless."""
        return np.asarray(np.bincount(places.reshape(-1), values.reshape(-1), self.size + 1), float)

    def solve(self, entries: Floats, right: Floats) -> Floats:
        """Return (nodes, 3) for a flat right side. Raises `LinAlgError` unless it is definite."""
        rows, padded = entries[:-1].reshape(-1, SIZE, 2 * SIZE), np.zeros(self.blocks * SIZE)
        padded[: len(right)] = right
        blocks = rows[None, ..., :SIZE], rows[None, ..., SIZE:], padded.reshape(1, -1, SIZE, 1)
        return reduce(*blocks, is_checked=True).reshape(-1, 3)[: self.nodes]

    def _places(self, count: int) -> Indices:
        unknowns = 3 * np.arange(self.nodes - count + 1)[:, None] + np.arange(3 * count)
        rows = unknowns[:, :, None]
        columns = unknowns[:, None] - rows // SIZE * SIZE
        return np.where(columns < 0, self.size, rows * 2 * SIZE + columns)


layout_of = lru_cache(maxsize=16)(Layout)


def reduce(diagonal: Floats, upper: Floats, right: Floats, is_checked: bool) -> Floats:
    """Solve (systems, blocks, ...) by cyclic reduction: each odd block in terms of its neighbours.

    If it `is_checked`, a matrix that is not definite raises `LinAlgError`.
    """
    systems, count = diagonal.shape[:2]
    if count <= DENSE:
        whole, rows = np.zeros((systems, count, count, SIZE, SIZE)), np.arange(count)
        whole[:, rows, rows], whole[:, rows[:-1], rows[1:]] = diagonal, upper[:, :-1]
        whole[:, rows[1:], rows[:-1]] = upper[:, :-1].swapaxes(2, 3)
        whole = whole.swapaxes(2, 3).reshape(systems, count * SIZE, -1)
        if is_checked:
            np.linalg.cholesky(whole)
        found = np.linalg.solve(whole, right.reshape(systems, -1, 1))
        return np.asarray(found, float).reshape(right.shape)
    odd, even = count // 2, (count + 1) // 2
    ties = np.concatenate((upper[:, :-1:2].swapaxes(2, 3), upper[:, 1::2], right[:, 1::2]), axis=3)
    if is_checked:
        np.linalg.cholesky(diagonal[:, 1::2])
    solved = np.linalg.solve(diagonal[:, 1::2], ties)
    updates = np.ascontiguousarray(ties[..., :-1].swapaxes(2, 3)) @ solved

    blank = np.zeros((systems, even, SIZE, SIZE))
    kept = np.concatenate((diagonal[:, ::2], blank, right[:, ::2]), axis=3)
    kept[:, :odd] -= updates[:, :, :SIZE]
    kept[:, 1:, :, :SIZE] -= updates[:, : even - 1, SIZE:, SIZE:-1]
    kept[:, 1:, :, -1] -= updates[:, : even - 1, SIZE:, -1]
    found = np.zeros((systems, count + 1, SIZE, 1))
    found[:, :count:2] = reduce(kept[..., :SIZE], kept[..., SIZE:-1], kept[..., -1:], is_checked)
    neighbours = np.concatenate((found[:, : 2 * odd : 2], found[:, 2 : 2 * odd + 1 : 2]), axis=2)
    found[:, 1:count:2] = solved[..., -1:] - solved[..., :-1] @ neighbours
    return found[:, :count]
