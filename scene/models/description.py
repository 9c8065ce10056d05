"""The description of a cable: all that shapes it, as numbers, in one type for every solver."""

import math
from typing import NamedTuple

from ...solver.arrays import Floats
from ...styles.style import OuterRadius
from ..data import modes, table
from ..sources.bundles import Bundle
from ..sources.span_set import SpanSet


class Material(NamedTuple):
    """The mechanical properties of a cable at its present temperature and ice."""

    bare_weight: float
    """Newtons per Blender unit, without ice."""
    weight: float
    """Newtons per Blender unit, with ice."""
    stiffness: float
    """The axial stiffness EA in newtons. Infinite if the cable does not stretch."""
    thermal_strain: float


class Load(NamedTuple):
    """A point load: one weight that hangs from a span."""

    span: int
    place: float
    """From 0 at the span's start to 1 at its end."""
    force: float
    """In newtons."""
    slides: bool
    """Whether it rolls along the span to where it rests."""


class Surroundings(NamedTuple):
    """What acts on a cable besides its anchors and its own weight."""

    wind: tuple[float, ...] = (0, 0, 0)
    """The wind's force on one Blender unit of cable that lies square to it."""
    floor: float = -math.inf
    """The height of the level floor, measured against gravity."""
    lift: OuterRadius = OuterRadius(0)
    """How far the style reaches below the centre line."""
    free_end: bool = False
    seed: int = 0
    loads: tuple[Load, ...] = ()
    terrain: tuple[str, float] = "", 0
    """A digest of the mesh that clearance is measured to, and the Least Clearance."""


class Reach(NamedTuple):
    """The distances from the centre line within which a look adapts to surfaces."""

    drop: float
    """The distance straight down."""
    aside: float
    """The distance sideways."""
    width: float
    """Half the width of the cross-section."""
    lying: tuple[float, float] | None
    """The lean and the period of a cross-section that lies flat, from `Style.lying`."""


class Description(NamedTuple):
    """A whole cable as numbers, in world space.

    Features that are not in effect are left out of it.
    """

    spans: SpanSet
    table: Floats
    """The ends and the shape input, with a column for each span. See `data/table.py`."""
    bundle: Bundle | None
    gravity: table.Gravity
    weight: float
    """Newtons per Blender unit of the bare cable."""
    material: Material
    around: Surroundings = Surroundings()
    bending_length: float = 0
    swaying: int = 0
    """The segment count at which sway limits are computed, or 0 if sway needs no limits."""
    bodies: Floats | None = None
    """(weights, 2, 3): the bounding box of each weight's object, if those can land on things."""
    look_reach: Reach | None = None

    @property
    def units(self) -> modes.Units:
        """The factors that convert a shape setting to the solver's input."""
        return modes.Units(self.weight, self.spans.length_scale)


def plain(spans: SpanSet, columns: Floats, gravity: table.Gravity, weight: float) -> Description:
    """Describe a limp cable that does not stretch, with nothing on it."""
    return Description(spans, columns, None, gravity, weight, Material(weight, weight, math.inf, 0))
