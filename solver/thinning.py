"""Leaves out the points of lines that they can do without, by Douglas and Peucker's method."""

import numpy as np

from .arrays import Flags, Floats


def kept(lines: Floats, tolerance: float) -> Flags:
    """Mark the points of (lines, points, 3) to keep, by Douglas and Peucker's method.

    No other point is further than `tolerance` from the line through those.
    """
    is_kept = np.zeros(lines.shape[:2], bool)
    is_kept[:, (0, -1)] = True
    points, flags = lines.reshape(-1, 3).astype(float), is_kept.reshape(-1)
    while True:
        marks, before = np.flatnonzero(flags), np.cumsum(flags) - 1
        start, end = points[marks[before]], points[marks[(before + 1).clip(max=len(marks) - 1)]]
        chord, offset = end - start, points - start
        share = (offset * chord).sum(axis=1) / np.maximum((chord * chord).sum(axis=1), 1e-300)
        miss = np.linalg.norm(offset - share.clip(0, 1)[:, None] * chord, axis=1)
        is_worst = (miss > tolerance) & (miss == np.maximum.reduceat(miss, marks)[before])
        if not is_worst.any():
            return is_kept
        worst = np.flatnonzero(is_worst)  # On a level floor, many are equally far.
        flags[worst[np.unique(before[worst], return_index=True)[1]]] = True
