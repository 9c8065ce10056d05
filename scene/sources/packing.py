"""The cross-section of a packed bundle, and how much room a cable of any style takes up."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Floats
from ...solver.packing import pack
from ...styles import bundle, style_of
from ...styles.style import OuterRadius
from ..data.cable_settings import CableSettings
from ..geometry.parts import ScenePartReader
from . import bundles

MOST_STRANDS = bundle.SIZES[-1]
THINNEST = 0.05  # As a share of the radius. A strand with no radius could not be packed.


class Packing(NamedTuple):
    """How the strands of a packed bundle lie about its centre line."""

    strands: Floats
    """Each strand's (x, y, radius) in the cross-section, in units of `strand_radius`."""
    strand_radius: float
    twist: float
    """The bundle's twist, in radians for each unit of length."""
    loosen: float
    """The share by which the bundle swells between two ties."""

    def outer_radius(self, is_loosened: bool = False) -> float:
        """Return how far the strands reach from the centre line, at a tie or between two."""
        swell = self.loosen * is_loosened
        apart, radii = np.hypot(*self.strands[:, :2].T), self.strands[:, 2]
        reach = apart * (1 + swell) + radii * (1 + swell * bundle.WANDER * math.sqrt(2))
        return float(reach.max()) * self.strand_radius


def of(settings: CableSettings, parts: ScenePartReader) -> Packing | None:
    """Return how a cable's strands are packed, or None if they are not."""
    if not settings.is_packed() or settings.strands > MOST_STRANDS:
        return None
    outer, given = style_of(settings).outer_radius(parts), bundles.of(settings)
    # A user's mesh keeps its size, so its strands are all alike.
    given = given._replace(radius_variation=0) if outer.fixed else given
    strands, radius = _packed(given).copy(), style_of(settings).half_width(parts)
    strands[:, :2] /= math.cos(settings.bundle_twist)  # A slanting strand is wider across.
    furthest = np.hypot(*strands[:, :2].T).max() * radius
    twist = math.tan(settings.bundle_twist) / furthest if furthest else 0.0
    return Packing(strands, radius, float(twist), settings.loosen * settings.ties)


def lift(settings: CableSettings, parts: ScenePartReader) -> OuterRadius:
    """Return how far a cable's centre line stays from a surface that it lies on, in its space."""
    style = style_of(settings)
    if settings.cable.type != "MESH":
        return OuterRadius(settings.radius * style.has_surface)  # A curve's bevel is round.
    packed = of(settings, parts)
    return OuterRadius(packed.outer_radius(True)) if packed else style.outer_radius(parts)


def half_width(settings: CableSettings, parts: ScenePartReader) -> float:
    """Return the radius that an end piece or a sleeve must fit round, in the cable's space.

    Unlike `lift`, it takes a bundle at a tie, and a flat style by its width.
    """
    packed = of(settings, parts)
    return packed.outer_radius() if packed else style_of(settings).half_width(parts)


@lru_cache(maxsize=256)
def _packed(given: bundles.Bundle) -> Floats:
    """Return (x, y, radius) for each strand, with the circles packed tightly."""
    radii = np.maximum(given.radius_scale(), THINNEST)
    return np.column_stack((pack(radii), radii))
