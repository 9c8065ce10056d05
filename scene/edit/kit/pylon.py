"""A lattice pylon, with a dock under each of six insulators and one on top."""

from itertools import pairwise, product

import numpy as np

from ....styles.materials import STEEL
from .shapes import Model, Place

TOP = 38
LEVELS = (-2, 6, 11.5, 15.5, 18.5, 21, 23.7, 26.5, 29.2, 32, 34, TOP)
ARMS = {"Low": (21, 6.5), "Middle": (26.5, 8), "High": (32, 5.5)}  # Height and reach.
LEG, BRACE = 0.24, 0.11


def model() -> Model:
    """Return the pylon."""
    made = Model()
    made.docks["Earth"] = 0, 0, TOP
    for low, high in pairwise(map(_corners, LEVELS)):
        for a, b in pairwise((0, 1, 2, 3, 0)):
            made.bar(low[a], high[a], LEG, STEEL)
            for ends in ((high[a], high[b]), (low[a], high[b]), (low[b], high[a])):
                made.bar(*ends, BRACE, STEEL)
    for (level, (height, reach)), side in product(ARMS.items(), (1, -1)):
        tip = 0, side * reach, height
        for corner in _corners(height) + _corners(height + 2):
            if corner[1] * side > 0:
                made.bar(corner, tip, 1.3 * BRACE, STEEL)
        name = f"{level} {'Left' if side > 0 else 'Right'}"
        made.docks[name] = made.insulator(tip, (0, 0, -1), 9, 0.22)
    return made


def _corners(height: float) -> list[Place]:
    half = float(np.interp(height, (0, 19, 34, TOP), (4, 1.3, 0.8, 0.05)))
    return [(x * half, y * half, height) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
