"""A piece of cable under an even load, from the tension at its start. Vectors are the last axis.

A piece runs over a `size` of the cable's rest length, and its tension grows by `load` × `size`.
The formulas hold for any direction of the load, and for none.
"""

import numpy as np

from ..arrays import Floats

_TINY = 1e-200


class Pieces:
    """The closed-form integrals along pieces of cable, each under an even load."""

    def __init__(self, tension: Floats, load: Floats, size: Floats | float) -> None:
        self.tension, self.load, self.size = tension, load, np.asarray(size, float)
        strength = np.sqrt(dot(load, load))
        self.along = load / np.maximum(strength, _TINY)[..., None]
        self.gain = strength * size
        self.v0 = dot(tension, self.along)
        self.v1 = self.v0 + self.gain
        self.across = tension - self.v0[..., None] * self.along
        self.hh = np.maximum(dot(self.across, self.across), _TINY)
        self.t0, self.t1 = np.sqrt(self.hh + self.v0**2), np.sqrt(self.hh + self.v1**2)
        # t0 + t1 - gain, without the differences that cancel in a fold.
        first, last = self.t0 + np.abs(self.v0), self.t1 + np.abs(self.v1)
        self.gap = np.where(self.v0 < 0, self.hh / first, first)
        self.gap = self.gap + np.where(self.v1 > 0, self.hh / last, last)
        ratio = np.maximum(2 * self.gain / self.gap, _TINY)
        self.inverse = 2 * self.size / self.gap * (np.log1p(ratio) / ratio)
        """The integral of 1 / tension."""

    def reach(self, natural: Floats, compliance: Floats) -> Floats:
        """Return the vector from start to end. The cable grows by `compliance` for each newton."""
        climb = self.size * (self.v0 + self.v1) / (self.t0 + self.t1)
        rigid = self.across * self.inverse[..., None] + self.along * climb[..., None]
        mean = self.tension + self.load * (self.size / 2)[..., None]
        return natural[..., None] * rigid + (compliance * self.size)[..., None] * mean

    def flexibility(self, natural: Floats, compliance: Floats) -> Floats:
        """Return how the reach changes with the tension, as (..., 3, 3)."""
        total, product = self.t0 + self.t1, self.t0 * self.t1
        a = 2 * self.size * (total / product) * (self.hh / self.gap) / (self.gap + 2 * self.gain)
        b = np.sqrt(self.hh) * self.size * ((self.v0 + self.v1) / total) / product
        n, u = self.across / np.sqrt(self.hh)[..., None], self.along
        with_n = a[..., None] * n + b[..., None] * u
        with_u = b[..., None] * n + (self.inverse - a)[..., None] * u
        turning = n[..., :, None] * with_n[..., None, :] + u[..., :, None] * with_u[..., None, :]
        even = natural * self.inverse + compliance * self.size
        return even[..., None, None] * np.eye(3) - natural[..., None, None] * turning

    def pull(self) -> Floats:
        """Return the integral of the tension."""
        total = self.t0 + self.t1
        ends = self.size * (total + (self.v0 + self.v1) ** 2 / total) / 2
        return (ends + self.hh * self.inverse) / 2


def dot(a: Floats, b: Floats) -> Floats:
    """Return the dot products along the last axis."""
    return np.einsum("...i,...i->...", a, b)
