"""Packs circles tightly about the origin."""

import numpy as np

from .arrays import Floats

# The relative overlap within which two circles count as touching, to allow for rounding.
TOUCHING = 1e-9


def pack(radii: Floats) -> Floats:
    """Return (circles, 2) centres at which no two overlap, and each touches others.

    From the largest down, each goes into the hollow between two others that is nearest the middle.
    """
    order = np.argsort(-radii, kind="stable")
    sizes, centres = radii[order], np.zeros(len(radii), complex)
    centres[1:2] = sizes[:2].sum()
    for count in range(2, len(sizes)):
        placed, reach = centres[:count], sizes[:count] + sizes[count]
        spots = _hollows(placed, reach)
        spots = spots[(abs(spots[:, None] - placed) >= reach * (1 - TOUCHING)).all(axis=1)]
        # With few, the middle of all would make a lump. About the first, they make a ring.
        middle = placed[0] if len(sizes) > 5 else np.average(placed, weights=sizes[:count] ** 2)
        centres[count] = spots[abs(spots - middle).round(9).argmin()]
    centres -= _enclosing_centre(centres, sizes)
    return np.column_stack((np.real(centres), np.imag(centres)))[np.argsort(order)]


def _hollows(centres: np.ndarray, reach: Floats) -> np.ndarray:
    """Return the intersections of circles with the radii `reach`, as complex numbers."""
    apart = abs(centres[:, None] - centres)
    a, b = np.nonzero((apart > 0) & (apart <= reach[:, None] + reach))
    along = (apart[a, b] ** 2 + reach[a] ** 2 - reach[b] ** 2) / (2 * apart[a, b])
    aside = np.sqrt(np.maximum(reach[a] ** 2 - along**2, 0))
    return centres[a] + (centres[b] - centres[a]) / apart[a, b] * (along + 1j * aside)


def _enclosing_centre(centres: np.ndarray, radii: Floats) -> complex:
    """Approximate the centre of the least enclosing circle, by Bădoiu and Clarkson's method."""
    middle = centres[0]
    for step in range(2, 400):
        furthest = (abs(centres - middle) + radii).argmax()
        way = centres[furthest] - middle
        middle += way * (1 + radii[furthest] / max(abs(way), 1e-300)) / step
    return complex(middle)
