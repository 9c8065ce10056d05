"""Motions of a whole set of objects, as 4 × 4 matrices: finding, testing and applying them."""

import math

import numpy as np

from .arrays import Floats
from .lines import cross, norm

# The identity. Callers test for it with `is`.
NONE = np.eye(4)
# The relative error of a position from Blender's float32 matrices, through a few parents.
ROUNDING = 4e-7
# The error of such a matrix's axes, within which it counts as orthonormal.
SQUARE = 1e-5


def rounding_of(points: Floats) -> float:
    """Return how far some points may seem to move by rounding alone."""
    return ROUNDING * float(abs(points).max() + np.ptp(points.reshape(-1, 3), axis=0).max())


def moved(motion: Floats, points: Floats) -> Floats:
    """Return points after a motion."""
    return points @ motion[:3, :3].T + motion[:3, 3]


def between(before: Floats, after: Floats) -> Floats:
    """Return the motion from one matrix of an object to another, or `NONE` if one is singular."""
    if np.array_equal(before, after) or not abs(np.linalg.det(before) * np.linalg.det(after)) > 0:
        return NONE
    return after @ np.linalg.inv(before)


def is_rigid(motion: Floats) -> bool:
    """Return whether a motion keeps all lengths. It may mirror."""
    return bool(abs(motion[:3, :3] @ motion[:3, :3].T - NONE[:3, :3]).max() < SQUARE)


def is_upright(motion: Floats, up: Floats) -> bool:
    """Return whether a motion is rigid, and keeps the vertical."""
    return is_rigid(motion) and bool(abs(motion[:3, :3] @ up - up).max() < SQUARE)


def fitted(before: Floats, after: Floats, up: Floats) -> Floats:
    """Return the shift and turn about the vertical that best fit points to others."""
    first, second = before - before.mean(axis=0), after - after.mean(axis=0)
    cosine = np.vdot(first, second) - (first @ up) @ (second @ up)
    is_plumb = norm(cross(first, up)).max() <= 10 * rounding_of(before)
    angle = 0 if is_plumb else math.atan2(cross(first, second).sum(axis=0) @ up, cosine)
    aside, motion = np.cross(NONE[:3, :3], up), NONE.copy()
    motion[:3, :3] += math.sin(angle) * aside + (1 - math.cos(angle)) * aside @ aside
    motion[:3, 3] = after.mean(axis=0) - motion[:3, :3] @ before.mean(axis=0)
    return motion


def shared(
    before: Floats,
    after: Floats,
    frames: Floats,
    later_frames: Floats,
    up: Floats,
    tolerance: float,
) -> Floats | None:
    """Return one motion that takes all of some anchors to their new places, or None.

    `frames` and `later_frames` are the matrices of the two objects that hold them. Those also show
    a tilt or a scale.
    """
    first, last = map(between, frames, later_frames)
    options = [first] * np.allclose(first[:3, :3], last[:3, :3], 0, SQUARE) + [NONE]
    # A small move of one anchor alone, across the chord, would pass for a turn.
    if norm(after - before).min() > tolerance:
        options.append(fitted(before, after, up))
    return next((m for m in options if norm(moved(m, before) - after).max() <= tolerance), None)
