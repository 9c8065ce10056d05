"""The weighted arch, whose cross-section grows in step with the drop from its crown.

With R the ratio of the section at the feet to that at the crown, and u running from -1 to 1 along
the chord, the drop is height × (cosh(u acosh R) - 1) / (R - 1). Over uneven feet the curve is
sheared, which vertical loads allow.
"""

import numpy as np

from ..arrays import Floats, Indices
from ..roots import bracketed_root
from ..solution import Solution, interpolate

_U = np.linspace(-1, 1, 129)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(2)


class WeightedArches(Solution):
    """Solved arches that are thicker towards their feet. `sag` is their height."""

    def __init__(
        self, plain: Solution, heights: Floats, ratio: float, up: Floats, weight: float
    ) -> None:
        """Build arches between the ends of `plain`. `weight` is per length at the crown."""
        super().__init__(plain._starts, plain._ends, plain.status, plain.shape)
        self._up, self._ratio, self._weight = up, max(ratio, 1 + 1e-6), weight
        self._chords, self._rate = self._ends - self._starts, np.arccosh(self._ratio)
        steps = _steps(self._chords, heights, self._ratio, up)
        self.sag, self.length = heights, steps.sum(axis=1)
        walked = np.cumsum(np.insert(steps + 1e-300, 0, 0, axis=1), axis=1)
        self._walked = walked / walked[:, -1:]
        slope = self._chords @ up * (self._ratio - 1) / np.maximum(2 * self._rate * heights, 1e-100)
        crown = np.clip(np.arcsinh(slope) / self._rate, -1, 1)
        self.lowest_point = self._along(crown[:, None])[:, 0]

    def tension_on(self, places: Floats) -> Floats:
        """Return the thrust. The load on each unit of run grows as the cross-section does."""
        u, height = interpolate(places, self._walked, _U), self.sag[:, None]
        rise = self._chords @ self._up
        run = np.linalg.norm(self._chords - rise[:, None] * self._up, axis=1)[:, None]
        bend = height * self._rate / (self._ratio - 1)
        speed = np.hypot(run / 2, rise[:, None] / 2 - bend * np.sinh(self._rate * u))
        thrust = self._weight * run / 2 * speed / np.maximum(bend * self._rate, 1e-100)
        return np.where(height > 0, thrust, np.inf)

    def thickness(self, fractions: Floats) -> Floats:
        """Return the thickness as a multiple of that at the crown."""
        return np.sqrt(np.cosh(self._rate * interpolate(fractions, self._walked, _U)))

    def _points(self, fractions: Floats) -> Floats:
        return self._along(interpolate(fractions, self._walked, _U))

    def _along(self, u: Floats) -> Floats:
        rise = (self._ratio - np.cosh(self._rate * u)) / (self._ratio - 1)
        chords = self._chords[:, None] * (u[..., None] + 1) / 2
        return self._starts[:, None] + chords + (self.sag[:, None] * rise)[..., None] * self._up


def heights_for(chords: Floats, lengths: Floats, ratio: float, up: Floats) -> Floats:
    """Return the heights at which arches have these lengths."""
    heights = np.zeros(len(lengths))
    slack = np.flatnonzero(lengths > np.linalg.norm(chords, axis=1) * (1 + 1e-12))

    def excess(share: Floats, rows: Indices) -> Floats:
        length = lengths[slack[rows]]
        steps = _steps(chords[slack[rows]], share * length, max(ratio, 1 + 1e-6), up)
        return steps.sum(axis=1) / length - 1

    if len(slack):
        ones = np.ones(len(slack))
        heights[slack] = bracketed_root(excess, 0 * ones, ones, 1e-13) * lengths[slack]
    return heights


def _steps(chords: Floats, heights: Floats, ratio: float, up: Floats) -> Floats:
    """Return the length of the arch between each two values of `_U`."""
    rate, half = np.arccosh(ratio), (_U[1] - _U[0]) / 2
    rise = chords @ up
    run = np.linalg.norm(chords - rise[:, None] * up, axis=1)
    falls = rate * np.sinh(rate * (_U[:-1, None] + half * (1 + _NODES))) / (ratio - 1)
    climbs = rise[:, None, None] / 2 - heights[:, None, None] * falls
    return np.hypot(run[:, None, None] / 2, climbs) @ _WEIGHTS * half
