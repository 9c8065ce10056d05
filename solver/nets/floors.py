"""A net that lies on a level floor."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Indices
from .net import Net

# The limit on rounds in which `rest_on_floor` holds more knots.
MAX_ROUNDS = 12


def rest_on_floor(
    net: Net, pinned: Indices, level: float, up: Floats, solve: Callable[[Floats, Indices], Net]
) -> Net:
    """Hold each knot that hangs below a level on the floor above it, and settle the others anew.

    Lifting knots on to a plane brings no two further apart, so the edges stay long enough.
    """
    for _ in range(MAX_ROUNDS):
        depths = level - net.points @ up
        depths[pinned] = 0
        if not len(sunk := np.flatnonzero(depths > 1e-9 * np.ptp(net.points))):
            break
        pinned = np.union1d(pinned, sunk)
        net = solve(net.points + np.outer(np.maximum(depths, 0), up), pinned)
    return net
