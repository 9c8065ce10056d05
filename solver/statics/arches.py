"""The weighted arch, whose cross-section grows in step with the drop from its crown.

With R the ratio of the section at the feet to that at the crown, and u running from -1 to 1 along
the chord, the drop is height × (cosh(u acosh R) - 1) / (R - 1). Over uneven feet the curve is
sheared, which vertical loads allow.
"""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..roots import bracketed_root
from ..solution import Solution, interpolate

_U = np.linspace(-1, 1, 129)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(2)


class WeightedArches(Solution):
    def __init__(
        self, starts: Floats, ends: Floats, heights: Floats, ratio: float, up: Floats, status: Any
    ) -> None:
        """`up` points from the chord to the crown. What a cable calls its sag is the height."""
        super().__init__(starts, ends, status, (len(starts),))
        self.sag, self._up, self._ratio = heights, up, max(ratio, 1 + 1e-6)
        steps = _steps(ends - starts, heights, self._ratio, up)
        self.length = steps.sum(axis=1)
        walked = np.cumsum(np.insert(steps + 1e-300, 0, 0, axis=1), axis=1)
        self._walked = walked / walked[:, -1:]
        rate = np.arccosh(self._ratio)
        slope = (ends - starts) @ up * (self._ratio - 1) / np.maximum(2 * rate * heights, 1e-100)
        self.lowest_point = self._along(np.clip(np.arcsinh(slope) / rate, -1, 1)[:, None])[:, 0]

    def thickness(self, fractions: Floats) -> Floats:
        """As a multiple of that at the crown."""
        return np.sqrt(np.cosh(np.arccosh(self._ratio) * interpolate(fractions, self._walked, _U)))

    def _points(self, fractions: Floats) -> Floats:
        return self._along(interpolate(fractions, self._walked, _U))

    def _along(self, u: Floats) -> Floats:
        rise = (self._ratio - np.cosh(np.arccosh(self._ratio) * u)) / (self._ratio - 1)
        chords = (self._ends - self._starts)[:, None] * (u[..., None] + 1) / 2
        return self._starts[:, None] + chords + (self.sag[:, None] * rise)[..., None] * self._up


def heights_for(chords: Floats, lengths: Floats, ratio: float, up: Floats) -> Floats:
    heights = np.zeros(len(lengths))
    slack = np.flatnonzero(lengths > np.linalg.norm(chords, axis=1) * (1 + 1e-12))

    def excess(share: Floats, rows: Any) -> Floats:
        length = lengths[slack[rows]]
        steps = _steps(chords[slack[rows]], share * length, max(ratio, 1 + 1e-6), up)
        return steps.sum(axis=1) / length - 1

    if len(slack):
        ones = np.ones(len(slack))
        heights[slack] = bracketed_root(excess, 0 * ones, ones, 1e-13) * lengths[slack]
    return heights


def _steps(chords: Floats, heights: Floats, ratio: float, up: Floats) -> Floats:
    """The length of the arch between each two values of `_U`."""
    rate, half = np.arccosh(ratio), (_U[1] - _U[0]) / 2
    rise = chords @ up
    run = np.linalg.norm(chords - rise[:, None] * up, axis=1)
    falls = rate * np.sinh(rate * (_U[:-1, None] + half * (1 + _NODES))) / (ratio - 1)
    climbs = rise[:, None, None] / 2 - heights[:, None, None] * falls
    return np.hypot(run[:, None, None] / 2, climbs) @ _WEIGHTS * half
