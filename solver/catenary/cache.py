"""One solution for all spans of the same shape, within a batch and from one call to the next."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Indices
from ..errors import CatenaryError
from .equations import EQUATIONS, Equation

# The last bits of the run and rise that a key leaves out, since moving or turning a span changes
# them. Shapes with one key agree to 2e-13.
DROPPED_BITS = 10
_HALF = np.uint64(1 << (DROPPED_BITS - 1))
_DROPPED = np.uint64(DROPPED_BITS)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BYTES = 3 * 8 + 8 + 4  # A key, a solution and a claim.
# A batch of more spans is sampled first. If no shape in the sample repeats or is known, only the
# sample is kept: looking the rest up would cost more than it could save.
LARGE_BATCH = 2048
# Unevenly spaced, so as not to fall in step with a pattern.
_SAMPLE = (np.arange(256) + np.arange(256) ** 2 * 0.618 % 0.8) / 256

Keys = NDArray[np.uint64]


class ShapeCache:
    """A table of solved shapes that never grows past `max_bytes`.

    A shape has one possible slot, and replaces whatever is there. That keeps a lookup to a few
    array operations, which cost little even when nothing repeats.
    """

    def __init__(self, max_bytes: int = 1_200_000) -> None:
        if not 2 * _SLOT_BYTES <= max_bytes <= 2**32:
            raise CatenaryError(f"max_bytes must be from {2 * _SLOT_BYTES} to 2**32")
        bits = int(max_bytes // _SLOT_BYTES).bit_length() - 1
        self.max_bytes = max_bytes
        self.hits = 0
        """Spans that took their solution from another span."""
        self.misses = 0
        """Spans that were solved."""
        self._shift = np.uint64(64 - bits)
        self._keys = np.zeros((3, 1 << bits), np.uint64)
        self._solutions = np.zeros(1 << bits)
        self._claims = np.zeros(1 << bits, np.intc)
        # Blender renders on a thread of its own. Whoever pops this token has the table.
        self._token = [True]

    @property
    def nbytes(self) -> int:
        """The memory that the table takes."""
        return self._keys.nbytes + self._solutions.nbytes + self._claims.nbytes

    def clear(self) -> None:
        """Forget every shape, and count from zero."""
        self._keys.fill(0)
        self.hits = self.misses = 0

    def _solve(
        self, equation: Equation, run: Floats, rise: Floats, value: Floats
    ) -> tuple[Floats, Indices | None]:
        """Return each span's solution, and the row of the span that stands for its shape."""
        try:
            self._token.pop()
        except IndexError:
            return equation(run, rise, value), None
        try:
            return self._solve_with_table(equation, run, rise, value)
        finally:
            self._token.append(True)

    def _solve_with_table(
        self, equation: Equation, run: Floats, rise: Floats, value: Floats
    ) -> tuple[Floats, Indices | None]:
        if len(run) > LARGE_BATCH:
            rows = (_SAMPLE * len(run)).astype(np.intp)
            keys = _keys(equation, run[rows], rise[rows], value[rows])
            if self._look_up(keys)[0].all():
                solutions = equation(run, rise, value)
                self._store(keys, solutions[rows])
                self.misses += len(run)
                return solutions, None

        keys = _keys(equation, run, rise, value)
        unsolved, leader = self._look_up(keys)
        new = np.flatnonzero(unsolved)
        solutions = self._solutions.take(self._slots(keys))
        if len(new):
            solutions[new] = equation(run[new], rise[new], value[new])
            self._store(keys[:, new], solutions[new])
        self.misses += len(new)
        self.hits += len(run) - len(new)
        return solutions[leader], leader

    def _slots(self, keys: Keys) -> Indices:
        return (keys[0] >> self._shift).view(np.intp)

    def _look_up(self, keys: Keys) -> tuple[Flags, Indices]:
        """Return which spans must be solved, and each span's leader."""
        slots, rows = self._slots(keys), np.arange(keys.shape[1])
        known = np.logical_and.reduce(self._keys.take(slots, axis=1) == keys)
        # Of the spans that want one slot, the last gets it, and leads those of its shape.
        self._claims[slots] = rows
        claimant = self._claims.take(slots)
        is_alike = np.logical_and.reduce(keys.take(claimant, axis=1) == keys)
        leader = np.where(is_alike, claimant, rows)
        return (leader == rows) & ~known, leader

    def _store(self, keys: Keys, solutions: Floats) -> None:
        slots = self._slots(keys)
        self._keys[:, slots] = keys
        self._solutions[slots] = solutions


def _keys(equation: Equation, run: Floats, rise: Floats, value: Floats) -> Keys:
    """Return three words a span. The first is a hash of all, mixed so that nothing is lost."""
    keys = np.array((run, rise, value)).view(np.uint64)
    keys += _HALF
    keys >>= _DROPPED
    keys[2] |= np.uint64((EQUATIONS.index(equation) + 1) << (64 - DROPPED_BITS))
    mixed = keys[0]
    for word in keys[1:]:
        mixed *= _MIXER
        mixed ^= word
    mixed *= _MIXER
    return keys


shared_cache = ShapeCache()
