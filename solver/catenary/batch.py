"""Solved spans as flat arrays, and the exact values at any place along them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Indices
from .chords import Chords
from .profiles import Profiles


@dataclass(frozen=True)
class Batch:
    """A flat batch of solved catenaries.

    Methods take fractions of arc length as (..., spans), and give vectors as (axes, ...).
    """

    chords: Chords
    profiles: Profiles
    straight: Flags
    leader: Indices | None = None
    """For each span, the row of one with the same shape or its mirror image, if the cache knew."""

    def __len__(self) -> int:
        return len(self.straight)

    def take(self, rows: Indices) -> "Batch":
        """Return the batch of some rows."""
        return Batch(self.chords.take(rows), self.profiles.take(rows), self.straight[rows])

    @cached_property
    def length(self) -> Floats:
        return self.chords.length + np.where(self.straight, 0, self.profiles.slack)

    @property
    def parameter(self) -> Floats:
        return np.where(self.straight, np.inf, self.chords.run / (2 * self.profiles.half_angle))

    @property
    def sag(self) -> Floats:
        # Only the fold is below a plumb chord.
        sag = np.where(self.chords.plumb, 0.5 * self.profiles.slack, self.profiles.sag)
        return np.where(self.straight, 0, sag)

    @cached_property
    def lowest_fraction(self) -> Floats:
        lower_end = 0.5 - 0.5 * np.sign(self.chords.rise)
        return np.where(self.straight, lower_end, self.profiles.lowest_fraction)

    def points(self, fractions: Floats) -> Floats:
        """Return the points at these fractions. 0 and 1 give the ends exactly."""
        chords = self.chords
        progress, height = self.profiles.place(fractions)
        if self.straight.any():
            progress = np.where(self.straight, fractions, progress)
            height = np.where(self.straight, fractions * chords.rise, height)
        start, end = _spread(fractions, chords.start, chords.end)
        across, up = _spread(fractions, chords.across, chords.up)
        points = progress * across + height * up + start
        np.copyto(points, start, where=fractions == 0)
        np.copyto(points, end, where=fractions == 1)
        return points

    def tangents(self, fractions: Floats) -> Floats:
        """Return the unit tangents at these fractions."""
        chords, profiles = self.chords, self.profiles
        sideways = np.where(self.straight, 1, 0.5 / profiles.half_angle)
        vertical = np.where(self.straight, chords.rise, profiles.vertical(fractions))
        # The very tip of a fold has no direction of its own: take that of the leg that leaves it.
        vertical[(vertical == 0) & (chords.run == 0) & ~self.straight] = 1
        across, up = _spread(fractions, chords.across, chords.up)
        tangents = sideways * across + vertical * up
        size = np.sqrt(np.add.reduce(tangents * tangents))
        return tangents / np.where(size > 0, size, 1)

    def tension(self, fractions: Floats) -> Floats:
        """Return the tension, per unit of weight per length."""
        return np.hypot(self.parameter, self.profiles.vertical(fractions))


def _spread(fractions: Floats, *vectors: Floats) -> list[Floats]:
    """Give (axes, spans) vectors the middle dimensions that broadcast with the fractions."""
    middle = (slice(None), *(None,) * (fractions.ndim - 1))
    return [vector[middle] for vector in vectors]
