"""Symmetric block tridiagonal systems, by cyclic reduction. They need not be definite."""

import numpy as np

from ..arrays import Floats, Indices

_ADJUGATE_SIGNS = np.array(((1.0, -1), (-1, 1)))


def solve(diagonal: Floats, upper: Floats, right: Floats) -> tuple[Floats, Indices]:
    """Return the solution, and the number of negative eigenvalues of each pivot.

    `diagonal` is (systems, n, b, b). `upper` has as many blocks, each of which couples its row to
    the next, and ends with zero. `right` is (systems, n, b, columns). By Sylvester's law the pivots
    have as many negative eigenvalues as the matrix.
    """
    systems, count, size, columns = right.shape
    inverses, negative = invert(diagonal[:, ::2])
    if count == 1:
        return inverses @ right, negative

    # Each even row gives its unknown in terms of the odd ones before and after it.
    even, odd = (count + 1) // 2, count // 2
    before, after, both, rest = slice(size), slice(size, 2 * size), 2 * size, slice(2 * size, None)
    rows = np.zeros((systems, even, size, both + columns))
    rows[:, 1:, :, before] = upper[:, 1:-1:2].swapaxes(2, 3)
    rows[..., after], rows[..., rest] = upper[:, ::2], right[:, ::2]
    solved = inverses @ rows
    updates = rows[..., :both].swapaxes(2, 3) @ solved

    kept = diagonal[:, 1::2] - updates[:, :odd, after, after]
    kept[:, : even - 1] -= updates[:, 1:, before, before]
    kept_right = right[:, 1::2] - updates[:, :odd, after, rest]
    kept_right[:, : even - 1] -= updates[:, 1:, before, rest]
    kept_upper = np.zeros(kept.shape)
    kept_upper[:, : even - 1] = -updates[:, 1:, before, after]

    found, counts = np.empty(right.shape), np.empty((systems, count), np.intp)
    found[:, 1::2], counts[:, 1::2] = solve(kept, kept_upper, kept_right)
    neighbours = np.zeros((systems, even, both, columns))
    neighbours[:, 1:, before], neighbours[:, :odd, after] = found[:, 1:-1:2], found[:, 1::2]
    found[:, ::2], counts[:, ::2] = solved[..., rest] - solved[..., :both] @ neighbours, negative
    return found, counts


def invert(blocks: Floats) -> tuple[Floats, Indices]:
    """Return the inverses of small symmetric matrices, and how many eigenvalues are negative."""
    if blocks.shape[-1] == 1:
        return 1 / blocks, 1 * (blocks[..., 0, 0] < 0)
    if blocks.shape[-1] == 2:
        first = blocks[..., 0, 0]
        determinant = first * blocks[..., 1, 1] - blocks[..., 0, 1] * blocks[..., 1, 0]
        adjugate = blocks[..., ::-1, ::-1].swapaxes(-1, -2) * _ADJUGATE_SIGNS
        return adjugate / determinant[..., None, None], np.where(
            determinant < 0, 1, 2 * (first < 0)
        )
    # LAPACK would raise for the whole batch. A row that was not finite counts as indefinite.
    values, vectors = np.linalg.eigh(np.where(np.isfinite(blocks), blocks, -1))
    return (vectors / values[..., None, :]) @ vectors.swapaxes(-1, -2), (values <= 0).sum(axis=-1)
