"""A whole cable as numbers. It is the same whichever solver follows."""

import math
from typing import NamedTuple

from ...solver.arrays import Floats
from ...styles.style import OuterRadius
from ..data import modes, table
from ..sources.bundles import Bundle
from ..sources.span_set import SpanSet


class Material(NamedTuple):
    """A cable in its weather. The weights are those of one unit of it."""

    bare_weight: float
    weight: float
    """With ice."""
    stiffness: float
    thermal_strain: float


class Load(NamedTuple):
    span: int
    place: float
    force: float
    slides: bool


class Surroundings(NamedTuple):
    wind: tuple[float, ...] = (0, 0, 0)
    """The force on one unit of cable that lies square to it."""
    floor: float = -math.inf
    lift: OuterRadius = OuterRadius(0)
    """How far the style reaches below the centre line."""
    free_end: bool = False
    seed: int = 0
    loads: tuple[Load, ...] = ()
    terrain: tuple[str, float] = "", 0


class Reach(NamedTuple):
    """How far from its line a look needs to know the surfaces."""

    drop: float
    """Straight down."""
    aside: float
    width: float
    """Half that of its cross-section."""
    lying: tuple[float, float] | None
    """As `Style.lying` gives it."""


class Description(NamedTuple):
    """A feature that is not in effect has left no trace in it."""

    spans: SpanSet
    table: Floats
    """A column for each span."""
    bundle: Bundle | None
    gravity: table.Gravity
    weight: float
    """Of one Blender unit of the bare cable."""
    material: Material
    around: Surroundings = Surroundings()
    bending_length: float = 0
    swaying: int = 0
    """The segments for which its sway must be limited, or 0 if that is free."""
    bodies: Floats | None = None
    """(weights, 2, 3): the corners of the box round what each carries, if that can land."""
    reach: Reach | None = None

    @property
    def units(self) -> modes.Units:
        return modes.Units(self.weight, self.spans.length_scale)


def plain(spans: SpanSet, columns: Floats, gravity: table.Gravity, weight: float) -> Description:
    """Describe a limp cable that does not stretch, with nothing on it."""
    return Description(spans, columns, None, gravity, weight, Material(weight, weight, math.inf, 0))
