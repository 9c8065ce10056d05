"""One solution for all spans of the same shape, within a batch and from one call to the next."""

import threading

import numpy as np
from numpy.typing import NDArray

from .arrays import Flags, Floats, Indices
from .equations import EQUATIONS, Equation
from .errors import CatenaryError

# Moving or turning a span changes the last bits of its run and rise, so a key leaves them out.
# Shapes with one key agree to 2e-13.
DROPPED_BITS = 10
_HALF = np.uint64(1 << (DROPPED_BITS - 1))
_DROPPED = np.uint64(DROPPED_BITS)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BYTES = 3 * 8 + 8 + 4  # A key, a solution and a claim.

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
        self._claims = np.zeros(1 << bits, np.int32)
        self._lock = threading.Lock()  # Blender renders on a thread of its own.

    @property
    def nbytes(self) -> int:
        return self._keys.nbytes + self._solutions.nbytes + self._claims.nbytes

    def clear(self) -> None:
        """Forget every shape, and count from zero."""
        with self._lock:
            self._keys.fill(0)
            self.hits = self.misses = 0

    def _solve(
        self, equation: Equation, run: Floats, rise: Floats, value: Floats
    ) -> tuple[Floats, Indices]:
        """Return each span's solution, and the row of the span that stands for its shape."""
        keys = _keys(equation, run, rise, value)
        slots = (keys[0] >> self._shift).view(np.intp)
        leader = np.arange(len(run))
        with self._lock:
            known = _matching(keys, self._keys, slots, self._keys[0].take(slots) == keys[0])

            # Of the spans that want one slot, the last gets it, and leads those of its shape.
            self._claims[slots] = leader
            claimant = self._claims.take(slots).astype(np.intp)
            alike = (keys[0].take(claimant) == keys[0]) & (claimant != leader)
            followers = _matching(keys, keys, claimant, alike)
            leader[followers] = claimant[followers]

            if len(known) or len(followers):
                unsolved = np.ones(len(run), bool)
                unsolved[known] = unsolved[followers] = False
                new = np.flatnonzero(unsolved)
                solutions = self._solutions.take(slots)
                if len(new):
                    solutions[new] = equation(run[new], rise[new], value[new])
                    self._store(slots[new], keys[:, new], solutions[new])
                solutions, solved = solutions[leader], len(new)
            else:
                solutions, solved = equation(run, rise, value), len(run)
                self._store(slots, keys, solutions)
            self.misses += solved
            self.hits += len(run) - solved
        return solutions, leader

    def _store(self, slots: Indices, keys: Keys, solutions: Floats) -> None:
        for stored, new in zip(self._keys, keys, strict=True):
            stored[slots] = new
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


def _matching(keys: Keys, others: Keys, places: Indices, same_hash: Flags) -> Indices:
    """Return the rows whose whole key is the one at their place among `others`."""
    rows = np.flatnonzero(same_hash)
    if not len(rows):
        return rows
    places = places[rows]
    return rows[(others[1][places] == keys[1][rows]) & (others[2][places] == keys[2][rows])]


shared_cache = ShapeCache()
