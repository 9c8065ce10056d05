"""One span that is to be draped, its state and its contacts."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import CatenaryError

GRIP = 0.6
NOWHERE: Floats = np.zeros(3)


class Span(NamedTuple):
    """Forces are in weights of one unit of the cable."""

    start: Floats
    end: Floats
    length: float
    radius: float
    segments: int
    up: Floats
    bending_length: float = 0
    tangents: Floats = np.zeros((2, 3))
    """The directions in which the ends are held, from start to end, or zero."""
    outward: Floats = np.zeros((2, 3))
    """The normals of the surfaces that the anchors were put on, or zero."""
    is_free: bool = False
    """The end is let go once the cable is laid out towards it."""
    may_grow: bool = False
    """It gets longer, rather than be too short."""
    side_load: Floats = NOWHERE
    weights: tuple[tuple[float, float], ...] = ()
    """Pairs of a place and a force."""
    grip: float = GRIP
    """The coefficient of friction."""
    seed: int = 0

    @property
    def step(self) -> float:
        """The length of a segment."""
        return self.length / self.segments

    @property
    def clearance(self) -> float:
        """How far the centre line keeps from a surface. With none it would have no side."""
        return max(self.radius, 0.01 * self.step)

    @property
    def bend(self) -> float:
        """The bending length at which even a limp one turns over several segments."""
        return max(self.bending_length, 0.7 * self.step, self.radius)


class State(NamedTuple):
    """All that a solve needs to go on from another. Each array has a row for each node."""

    points: Floats
    slip: Floats
    """How far a node has moved from where it sticks."""
    support: Floats
    """The force of what it rests on."""
    tension: Floats
    """In the segment that follows."""

    @classmethod
    def unloaded(cls, points: Floats, length: float) -> "State":
        """Return the state of a line that has yet to fall."""
        return cls(points, 0 * points, 0 * points, np.full(len(points), length / 4))


class Contacts(NamedTuple):
    """A row for each. A step must keep `gap + normal · move` at or above zero."""

    segments: Indices
    shares: Floats
    normals: Floats
    gaps: Floats
    partners: Indices
    """What it touches: one of a patch's faces, or after those, its edges. Below 0, ~segment."""

    def take(self, rows: Indices | Flags) -> "Contacts":
        """Return some rows alone."""
        return self._make(each[rows] for each in self)

    def joined(self, other: "Contacts") -> "Contacts":
        """Return these and some more."""
        return self._make(map(np.concatenate, zip(self, other, strict=True)))


class NoRest(CatenaryError):
    """A span has no rest. The message goes on from "The cable" or "Span 3"."""


class TooShort(NoRest):
    """It cannot reach along its route."""


class Restless(NoRest):
    """It is still moving, or tangled, after its last step."""
