"""The input and the result of laying out one strand, and the errors that this can raise."""

from typing import NamedTuple

import numpy as np

from .. import motions
from ..arrays import Floats
from ..errors import CatenaryError
from ..general.strands import StrandLine

# The shortest segment, in radii, which is used where the line bends most.
FINEST_RADII = 1.5
# The same in mean segments, if that is more.
FINEST_STEPS = 1 / 16
# The least radius for collision, in mean segments. Contact normals need some thickness.
THINNEST = 0.005

NO_LENGTH = "has no length. Move its anchors apart, or give it a Length"


class Span(NamedTuple):
    """The geometry and the settings of one strand that is to be laid out."""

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
    """The vector from each anchor to the back of a plug that holds the cable straight, or zero."""
    is_free: bool = False
    """Whether the end is let go once the cable is laid out towards it."""
    may_grow: bool = False
    """Whether it is lengthened where it would be too short."""
    stretches: bool = False
    """Whether it is elastic, so that it may start too short."""
    weights: tuple[float, ...] = ()
    """The places of its weights, each of which needs a node."""
    seed: int = 0

    @property
    def step(self) -> float:
        """The mean length of a segment."""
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


class StrandRequest(NamedTuple):
    """A request to lay out a span, whose length is `scale` × its route's length + `extra`."""

    span: Span
    """The span, with the length that it would have in open air."""
    scale: float
    extra: float
    path: Floats | None = None
    """A route that is laid by hand."""
    roots: Floats | None = None
    """For a strand of a bundle, the two anchors that its ends are spread from."""

    def length_for(self, route: float) -> float:
        """Return its length on a route of this length."""
        if not (own := self.scale * route + self.extra) > 0:
            raise NoRest(NO_LENGTH)
        return own


class StrandPose(NamedTuple):
    """How a strand lies, at the start of a solve or at rest."""

    line: StrandLine
    exits: Floats
    """(2, 3): where it comes clear of the surfaces at its anchors. The line runs between these."""
    anchors: Floats
    route: float
    """The length of its route, from which its own length is worked out."""
    fed: float = 0
    """The length that has slid into it."""
    unridden: Floats | None = None
    """Its points before they were shifted with a moving support, if they were."""

    def moved(self, motion: Floats) -> "StrandPose":
        """Return it after a 4 × 4 motion of the whole set, which may include a scale."""
        if motion is motions.NONE:
            return self
        scale = 1 if motions.is_rigid(motion) else abs(np.linalg.det(motion[:3, :3])) ** (1 / 3)
        points, exits, anchors = (
            motions.moved(motion, each) for each in (self.line.points, *self[1:3])
        )
        line = self.line._replace(points=points)
        return StrandPose(line, exits, anchors, scale * self.route, scale * self.fed)


class NoRest(CatenaryError):
    """No rest was found for a strand. The message continues a sentence from "The cable"."""

    row = -1
    """The strand's row among all that were solved together, or -1 if no one strand is the cause."""


class Tangled(NoRest):
    """No rest was found from this start, but another start may give one."""
