"""Slack on the floor, as bends whose heading swings like a cosine, the way a river meanders.

Every bend advances by J₀(swing) of its length and returns to the axis, so any seeded lengths of
bend compliance the right length and the right end.
"""

import numpy as np

from ..arrays import Floats, Indices
from ..roots import bracketed_root

# The bends in which a span's spare length lies.
BENDS = 5
_FULL_SWING = 2.4049  # Just past J₀'s first zero.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(24)


def meander(advance: Floats, seeds: Floats, shares: Floats) -> Floats:
    """Return (spans, count, 2) points on a meander of length 1 whose ends are `advance` apart.

    Each bend's heading swings like a cosine. It advances by J₀(swing) of its length and returns to
    the axis, so any seeded lengths of bend give the right length and the right end.
    """
    ones = np.ones(len(advance))

    def too_curly(swing: Floats, rows: Indices) -> Floats:
        return advance[rows] - _along_bend(swing, ones[rows])[:, 0]

    swing = bracketed_root(too_curly, 0 * ones, _FULL_SWING * ones, 1e-15)
    chance = np.sin(seeds[:, None] * 12.9898 + np.arange(1, BENDS + 2) * 78.233) * 43758.5453 % 1
    lengths = 0.4 + chance[:, 1:]
    lengths /= lengths.sum(axis=1, keepdims=True)
    starts = np.cumsum(lengths, axis=1) - lengths
    number = (shares[..., None] > starts[:, None, 1:]).sum(axis=2)
    start, length = (np.take_along_axis(each, number, axis=1) for each in (starts, lengths))
    found = _along_bend(swing[:, None], (shares - start) / length) * length[..., None]
    found[..., 0] += start * advance[:, None]
    found[..., 1] *= np.where((number % 2 == 0) == (chance[:, :1] < 0.5), 1, -1)
    return found


def _along_bend(swing: Floats, share: Floats) -> Floats:
    """Integrate the heading over a fraction of one bend of length 1, by Gauss's rule."""
    heading = swing[..., None] * np.cos(np.pi * share[..., None] * (_NODES + 1) / 2)
    steps = np.stack((np.cos(heading) @ _WEIGHTS, np.sin(heading) @ _WEIGHTS), axis=-1)
    return steps * share[..., None] / 2
