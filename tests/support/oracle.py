"""A slow reference for a cable under gravity along -Z: textbook formulas at 60 digits.

It shares nothing with the solver. Inputs are taken at their exact binary value.
"""

import mpmath as mp
import numpy as np

mp.mp.dps = 60


class Cable:
    def __init__(self, start, end, length=None, factor=None):
        self.start = [mp.mpf(float(x)) for x in start]
        dx, dy, self.rise = (mp.mpf(float(b)) - a for a, b in zip(self.start, end, strict=True))
        self.across = (dx, dy)
        self.run = mp.hypot(dx, dy)
        self.chord = mp.hypot(self.run, self.rise)
        if length is None:
            length = self.chord * (1 + mp.mpf(float(factor)))
        self.length = mp.mpf(length)
        if self.length <= self.chord:
            self.parameter = mp.inf
        elif self.run == 0:
            self.parameter = mp.mpf(0)
        else:
            half = _half_angle(mp.sqrt(self.length**2 - self.rise**2) / self.run)
            self.parameter = self.run / (2 * half)
            self.first = mp.atanh(self.rise / self.length) - half

    def at(self, fractions):
        return np.array([self._point(mp.mpf(fraction)) for fraction in fractions])

    def dense(self):
        """Enough points for a polyline within 1e-6 of the length, in float64 for speed."""
        if self.parameter in (0, mp.inf):
            fold = (1 - self.rise / self.length) / 2 if self.parameter == 0 else 0.5
            return self.at([0, fold, 1])
        a, first, share = float(self.parameter), float(self.first), np.linspace(0, 1, 4000)
        turned = share * float(self.run) / a
        up = 2 * a * np.sinh(first + turned / 2) * np.sinh(turned / 2)
        offsets = np.stack([share * float(self.across[0]), share * float(self.across[1]), up], -1)
        return np.array(self.start, float) + offsets

    def _point(self, fraction):
        a = self.parameter
        if a == mp.inf:
            along, up = fraction, fraction * self.rise
        elif a == 0:
            leg = (self.length - self.rise) / 2
            along, up = 0, abs(fraction * self.length - leg) - leg
        else:
            here = mp.asinh(mp.sinh(self.first) + fraction * self.length / a)
            along = a * (here - self.first) / self.run
            up = a * (mp.cosh(here) - mp.cosh(self.first))
        offset = (along * self.across[0], along * self.across[1], up)
        return [float(x + d) for x, d in zip(self.start, offset, strict=True)]

    @property
    def sag(self):
        a, slope = self.parameter, self.rise / self.run
        parallel = mp.asinh(slope)
        cable = a * (mp.cosh(parallel) - mp.cosh(self.first))
        return float(slope * a * (parallel - self.first) - cable)

    @property
    def lowest_point(self):
        fraction = -self.parameter * mp.sinh(self.first) / self.length
        return self.at([min(max(fraction, 0), 1)])[0]


def _half_angle(ratio):
    """Solve sinh(A) / A = ratio by Newton's method, from above, where it cannot overshoot."""
    with mp.workdps(130):
        target = mp.log(ratio)
        angle = mp.sqrt(6 * target) + 2 * target
        for _ in range(100):
            step = (mp.log(mp.sinh(angle) / angle) - target) / (mp.coth(angle) - 1 / angle)
            angle -= step
            if abs(step) < angle * mp.mpf(10) ** -60:
                return angle
    raise ArithmeticError("the reference did not converge")


def distance_to_polyline(points, line):
    """For each point, the distance to the nearest place on a polyline."""
    if len(points) > 200:  # Or the table of all pairs would fill the memory.
        parts = np.array_split(np.asarray(points), len(points) // 100)
        return np.concatenate([distance_to_polyline(part, line) for part in parts])
    first, step = line[:-1], np.diff(line, axis=0)
    offset = np.asarray(points)[:, None] - first
    along = (offset * step).sum(-1) / np.maximum((step * step).sum(-1), 1e-300)
    return np.linalg.norm(offset - np.clip(along, 0, 1)[..., None] * step, axis=-1).min(axis=1)
