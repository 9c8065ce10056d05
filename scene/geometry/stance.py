"""Rotations that undo the heading or the tilt which a picked model has in the scene."""

import math
from itertools import permutations, product

import numpy as np

from ...solver.arrays import Floats
from ...solver.lines import unit

# The 24 rotations of a cube.
_CUBE_ROTATIONS = np.array(
    [
        np.eye(3)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
_CUBE_ROTATIONS = _CUBE_ROTATIONS[np.linalg.det(_CUBE_ROTATIONS) > 0]


def about_z(angle: float) -> Floats:
    """Return the matrix of a rotation about Z."""
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array(((cosine, -sine, 0), (sine, cosine, 0), (0, 0, 1)))


def without_heading(axes: Floats) -> Floats:
    """Return the rotation about Z that cancels a 3 by 3 matrix's heading, and keeps its tilt.

    The heading is that of X, or if X is steep, a quarter turn from that of Y.
    """
    x, y, _ = axes.T
    ahead = unit(x)[:2] * np.sign(np.linalg.det(axes))
    east, north = ahead if math.hypot(*ahead) > 0.5 else (y[1], -y[0])
    return about_z(-math.atan2(north, east))


def corrections(axes: Floats, rotation: Floats) -> list[Floats]:
    """Return three rotations that may align a model with the world's axes.

    They are the identity, the one that cancels its heading, and the one to the nearest axes.
    `rotation` is the rotation part of the matrix `axes`.
    """
    level = without_heading(axes)
    leaning = level @ rotation
    upright = _CUBE_ROTATIONS[np.einsum("nij,ij->n", _CUBE_ROTATIONS, leaning).round(6).argmax()]
    return [np.eye(3), level, upright @ rotation.T]
