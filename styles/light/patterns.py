"""The texture tiles that show a style's relief on a low-poly shape. Each repeats in U and V."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...solver.arrays import Floats

BEND = 2.3  # The radius of a link's ends, to the middle of its wire, in radii of that wire.
PITCH = 8.0  # In radii of the wire. A link's inside is 3 to 5 diameters long.


class Relief(NamedTuple):
    """A surface of round ridges with a radius of 1, sampled on a tile."""

    offset: Floats
    """The offset from the nearest ridge's crest along U and along V, as (2, ...)."""
    shade: float
    """The brightness at a ridge's edge. Its crest has 1."""
    has_holes: bool
    """Whether the tile is transparent between the ridges."""
    tint: Floats | float = 1
    """Its own colors as (..., 3), if it has any."""


class Pattern(NamedTuple):
    """A tile, as a function from U and V to its relief."""

    name: str
    number: int
    """The value of a face attribute that asks for this pattern."""
    relief: Callable[[Floats, Floats], Relief]


def _from_crest(phase: Floats) -> Floats:
    """Return a sawtooth from -1 to 1, which is 0 at each whole number."""
    return 2 * (phase - np.round(phase))


def _plies(u: Floats, v: Floats) -> Relief:
    across = 0.97 * _from_crest(u + v)
    return Relief(np.stack((0.67 * across, 0.74 * across)), 0.3, False)


def _turns(u: Floats, v: Floats) -> Relief:
    across = _from_crest(u + v) / 0.63
    return Relief(np.stack((0.99 * across, 0.14 * across)), 0.9, True)


def _ribs(u: Floats, v: Floats) -> Relief:
    return Relief(np.stack((0.95 * _from_crest(u), 0 * v)), 0.65, False)


def _links(u: Floats, v: Floats) -> Relief:
    """Return a link as seen from the side, and the next one edge-on across its end."""
    x, y = _from_crest(u - 0.25) * PITCH, (2 * v - 1) * (BEND + 1)
    straight = PITCH / 2 + 1 - BEND
    outward = np.stack((x - x.clip(-straight, straight), y))
    of_ring = outward * (1 - BEND / np.linalg.norm(outward, axis=0))
    x, straight = _from_crest(u - 0.75) * PITCH, PITCH / 2 + 1
    of_bar = np.stack((x - x.clip(-straight, straight), y))
    return Relief(np.where(np.linalg.norm(of_bar, axis=0) < 1, of_bar, of_ring), 0.9, True)


def of_bundle(name: str, colors: Floats, turns: int, tie: float, tie_color: ArrayLike) -> Pattern:
    """Return the tile of a bundle whose strands go round `turns` times in it.

    `tie` is the share of the tile that a tie covers.
    """

    def relief(u: Floats, v: Floats) -> Relief:
        place, is_tie = (v + turns * u) * len(colors), abs(u - 0.5) < tie / 2
        across = 0.97 * _from_crest(place) * ~is_tie
        own = colors[np.round(place).astype(int) % len(colors)]
        tint = np.where(is_tie[..., None], tie_color, own)
        return Relief(np.stack((0 * across, across)), 0.3, False, tint)

    return Pattern(name, 0, relief)


ROPE, COIL = Pattern("Rope", 1, _plies), Pattern("Coil", 2, _turns)
HOSE, CHAIN = Pattern("Hose", 3, _ribs), Pattern("Chain", 4, _links)
BY_NUMBER = {each.number: each for each in (ROPE, COIL, HOSE, CHAIN)}
