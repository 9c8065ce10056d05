"""One strand that is to be laid out, and how it lay before."""

from typing import NamedTuple

import numpy as np

from .. import motions
from ..arrays import Floats
from ..errors import CatenaryError
from ..general.strands import Line

# In radii, and in even segments: the shortest that a segment is made, where the line bends most.
FINEST_RADII = 1.5
FINEST_STEPS = 1 / 16
# In even segments: the least radius. With none, a centre line would have no side.
THINNEST = 0.005


class Span(NamedTuple):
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
    leads: Floats = np.zeros((2, 3))
    """The way from each anchor to the back of a piece that holds the cable straight, or zero."""
    is_free: bool = False
    """The end is let go once the cable is laid out towards it."""
    may_grow: bool = False
    """It gets longer, rather than be too short."""
    stretches: bool = False
    weights: tuple[float, ...] = ()
    """The places that need a node."""
    seed: int = 0

    @property
    def step(self) -> float:
        """The length of a segment, if all were even."""
        return self.length / self.segments

    @property
    def finest(self) -> float:
        """The length of its shortest segments."""
        # Behind a plug, the eye would catch a corner against its straight axis.
        bend = self.bending_length / (16 if self.leads.any() else 4)
        wanted = FINEST_RADII * self.radius, FINEST_STEPS * self.step, bend
        return min(max(wanted), self.step)

    @property
    def clearance(self) -> float:
        """How far the centre line keeps from a surface."""
        return max(self.radius, THINNEST * self.step)


class Order(NamedTuple):
    """A span whose length is `scale` times that of its route, and `extra`."""

    span: Span
    """With the length that it would have in open air."""
    scale: float
    extra: float
    path: Floats | None = None
    """A route that is laid by hand."""
    roots: Floats | None = None
    """For a strand of a bundle, the two anchors that its ends are spread from."""

    def length_for(self, route: float) -> float:
        """Return its length on a route of this length."""
        if not (own := self.scale * route + self.extra) > 0:
            raise NoRest("has no length")
        return own


class Lie(NamedTuple):
    """How a strand lies, at the start of a solve or at rest."""

    line: Line
    exits: Floats
    """(2, 3): where it comes clear of the surfaces at its anchors. The line runs between those."""
    anchors: Floats
    route: float
    """The length that its own is counted from."""
    fed: float = 0
    """The length that has slid into it."""
    unridden: Floats | None = None
    """Its points before it rode along on something, if it has."""

    def moved(self, motion: Floats) -> "Lie":
        """Return it after a motion of the whole set, which may also have been scaled."""
        if motion is motions.NONE:
            return self
        scale = 1 if motions.is_rigid(motion) else abs(np.linalg.det(motion[:3, :3])) ** (1 / 3)
        points, exits, anchors = (
            motions.moved(motion, each) for each in (self.line.points, *self[1:3])
        )
        line = self.line._replace(points=points)
        return Lie(line, exits, anchors, scale * self.route, scale * self.fed)


class NoRest(CatenaryError):
    """A strand has no rest. The message goes on from "The cable" or "Span 3"."""

    row = -1
    """Among all that were solved together, or -1 if none is to blame."""


class Tangled(NoRest):
    """It has found none from this start, but may from another."""
