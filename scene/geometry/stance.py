"""How a picked model is turned in the scene, and how much of that counts."""

import math
from itertools import permutations, product

import numpy as np

from ...solver.arrays import Floats
from ...solver.solution import unit

# The 24 turns that take axes to axes.
_SQUARE = np.array(
    [
        np.eye(3)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
_SQUARE = _SQUARE[np.linalg.det(_SQUARE) > 0]


def about_z(angle: float) -> Floats:
    """Return the matrix of a turn about Z."""
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array(((cosine, -sine, 0), (sine, cosine, 0), (0, 0, 1)))


def without_heading(axes: Floats) -> Floats:
    """Return the turn about Z that takes off a 3 by 3 matrix's heading. It keeps any tilt.

    The heading is that of X, or if that is steep, a quarter turn from that of Y.
    """
    x, y, _ = axes.T
    ahead = unit(x)[:2] * np.sign(np.linalg.det(axes))
    east, north = ahead if math.hypot(*ahead) > 0.5 else (y[1], -y[0])
    return about_z(-math.atan2(north, east))


def corrections(axes: Floats, turn: Floats) -> list[Floats]:
    """Return the turns that may square a model up: none, by its heading, and to the nearest axes.

    `turn` is the rotation in its `axes`.
    """
    level = without_heading(axes)
    leaning = level @ turn
    upright = _SQUARE[np.einsum("nij,ij->n", _SQUARE, leaning).round(6).argmax()]
    return [np.eye(3), level, upright @ turn.T]
