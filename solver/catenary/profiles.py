"""A solved span in its own plane, measured from its start.

Forces are per unit of weight per length, which makes them lengths: the parameter a is the
horizontal tension, V the vertical one (positive where the cable climbs), and T their resultant.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices
from .equations import sag_of


@dataclass(frozen=True)
class Profiles:
    """The plane shapes of a batch.

    All fields but the rise are positive: a plumb span has a tiny run, and a straight one has
    placeholders.
    """

    run: Floats
    rise: Floats
    chord: Floats
    slack: Floats
    half_angle: Floats

    def take(self, rows: Indices) -> "Profiles":
        """Return the profiles of some spans."""
        fields = (self.run, self.rise, self.chord, self.slack, self.half_angle)
        return Profiles(*(field[rows] for field in fields))

    @cached_property
    def length(self) -> Floats:
        return self.chord + self.slack

    @cached_property
    def parameter(self) -> Floats:
        return self.run / (2 * self.half_angle)

    @property
    def sag(self) -> Floats:
        return sag_of(self.run, np.abs(self.rise), self.chord, self.slack, self.half_angle)

    @cached_property
    def start_vertical(self) -> Floats:
        plus, minus = self._start_sums
        return 0.5 * (plus - minus)

    @cached_property
    def _start_sums(self) -> tuple[Floats, Floats]:
        """T + V and T - V at the start, each without cancellation."""
        steep = self.chord + np.abs(self.rise)
        more, less = self.slack + steep, self.slack + self.run * self.run / steep
        climbs = self.rise > 0
        inverse = 1 / np.expm1(2 * self.half_angle)
        return np.where(climbs, more, less) * inverse, np.where(climbs, less, more) * (1 + inverse)

    @property
    def lowest_fraction(self) -> Floats:
        return np.clip(-self.start_vertical / self.length, 0, 1)

    def vertical(self, fractions: Floats) -> Floats:
        """Return V at fractions of arc length."""
        return self.start_vertical + fractions * self.length

    def place(self, fractions: Floats) -> tuple[Floats, Floats]:
        """Return the share of the run covered and the height gained, for fractions (..., spans).

        Exact to rounding however taut or steep the span is.
        """
        plus, minus = self._start_sums
        a_squared = self.parameter * self.parameter
        arc = fractions * self.length
        vertical = self.start_vertical + arc
        tension = np.sqrt(a_squared + vertical * vertical)
        arc /= tension + 0.5 * (plus + minus)
        larger = tension + np.abs(vertical)
        plus_here = np.where(vertical >= 0, larger, a_squared / larger)
        progress = np.log1p(arc * (plus_here / plus + 1)) / (2 * self.half_angle)
        return progress, arc * (vertical + self.start_vertical)
