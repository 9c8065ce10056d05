"""Random numbers that depend on what they are for, and not on the order of asking."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...solver.arrays import Floats

Keys = NDArray[np.uint64]


def mix(*parts: ArrayLike) -> Keys:
    """Hash whole numbers, or arrays of them that broadcast. The steps are SplitMix64's."""
    state = np.zeros(1, np.uint64)
    for part in parts:
        state = (state ^ np.asarray(part).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state


def signed(*parts: ArrayLike) -> Floats:
    """Hash to numbers evenly spread from -1 to 1."""
    return np.asarray((mix(*parts) >> np.uint64(11)) * 2.0**-52 - 1, np.float64)


def in_ball(*parts: ArrayLike) -> Floats:
    """Hash to points evenly spread in a ball of radius 1, as (3, ...)."""
    key = mix(*parts)
    z, turn, reach = signed(key, 0), np.pi * signed(key, 1), np.cbrt(np.abs(signed(key, 2)))
    across = np.sqrt(1 - z * z)
    return reach * np.stack([across * np.cos(turn), across * np.sin(turn), z])
