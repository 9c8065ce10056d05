"""Orients a cross-section along lines, to fit the sockets at their ends and what they lie on.

Angles are measured from a rotation-minimising frame. Between the places that prescribe one, the
angle changes evenly, as in a rod under torsion.
"""

import math
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Indices
from .lines import TIE_BREAKER, cross, dot, norm, unit
from .rod import tridiagonal
from .runs import runs_of

# How firmly a socket or a surface holds the angle, relative to the line's torsional stiffness.
FIRM = 1e6
# In periods: breaks the tie where a link or a ribbon could turn either way, so it cannot flicker.
BIAS = 0.13


class SurfaceContact(NamedTuple):
    """Where lines lie on surfaces, and how their cross-section does so."""

    normals: Floats
    """(lines, points, 3)."""
    weights: Floats
    """(lines, points): 1 where a line touches, and 0 well away."""
    lean: float
    """The angle between the cross-section's width and the surface."""
    period: float
    """The angle after which the cross-section lies the same way again."""
    width: float
    """The width of a flat band, which shears where it crosses an edge, or 0."""


def normals_along(
    lines: Floats,
    following: Indices,
    up: Floats,
    tops: Floats,
    contact: SurfaceContact | None,
    last_twists: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Return the direction of the width at (lines, points, 3), and the twist before each socket.

    `tops` are (lines, 2, 3): which way is up in the socket at each end, or zero. Each twist is the
    one nearest to that in `last_twists`, so it can go past a full turn. A direction is shorter
    than 1 where little prescribes it, and has a part along the line where that crosses an edge
    at a slant.
    """
    runs, count = runs_of(following), lines.shape[1]
    points = lines[runs.order].reshape(-1, 3)
    is_first = np.pad(runs.is_first[:, None], ((0, 0), (0, count - 1))).reshape(-1)
    run, firsts = is_first.cumsum() - 1, np.flatnonzero(is_first)
    steps = np.diff(points, axis=0, prepend=points[:1]) * ~is_first[:, None]
    lengths = norm(steps)
    tangents = _tangents(steps, count, is_first)
    first, second = _parallel_transport(tangents)

    def angles(ups: Floats) -> tuple[Floats, Floats]:
        across = cross(ups, tangents)
        return np.arctan2(dot(across, second), dot(across, first)), dot(across, across)

    held = np.zeros(lines.shape)
    held[:, [0, -1]] = tops[runs.order]
    targets, weights = angles(held.reshape(-1, 3))
    is_held, period = weights > 1e-6, contact.period if contact else math.tau
    weights = is_held.astype(float)
    if contact:
        ordered = (
            contact.normals[runs.order].reshape(-1, 3),
            contact.weights[runs.order].reshape(-1),
        )
        contact = SurfaceContact(*ordered, *contact[2:])
        lying, squareness = angles(contact.normals)
        targets = np.where(is_held, targets, lying + contact.lean)
        weights = np.maximum(weights, contact.weights * (2 * squareness - 0.5).clip(0, 1))
    level, upright = angles(np.broadcast_to(up, points.shape))
    level = np.angle(np.add.reduceat(np.exp(1j * level) * upright * lengths, firsts)).astype(float)
    targets, twists = _unwrapped(targets, weights > 0, is_held, run, level, period, last_twists)

    whole = np.add.reduceat(lengths, firsts)[run] + 1e-300
    stiffness = whole / np.maximum(lengths, 1e-6 * whole) * ~is_first
    angle = _smoothed(targets, FIRM * weights**4, stiffness)
    normals = np.cos(angle)[:, None] * first + np.sin(angle)[:, None] * second
    if contact and contact.width:
        shear, bend = _edge_shear(contact.normals, contact.weights, tangents, normals)
        fading = 2 * contact.width  # Any quicker, and the band's inner side would fold over.
        shear = _smoothed(shear, bend, stiffness * fading / whole, lengths / fading)
        normals += shear[:, None] * tangents
        flat = contact.normals * (weights * ~is_held)[:, None] ** 4
        normals -= flat * dot(normals, flat)[:, None]  # A slant must not lift it off the surface.
    normals *= np.minimum(np.maximum.reduceat(4 * weights, firsts), 1)[run, None]
    return normals.reshape(lines.shape)[np.argsort(runs.order)], twists


def _tangents(steps: Floats, count: int, is_first: np.ndarray) -> Floats:
    """Return the bisector at each point. The two points at an anchor within a run share one."""
    behind, joints = unit(steps), np.flatnonzero(~is_first[::count]) * count
    behind[joints] = 0
    ahead = np.roll(behind, -1, axis=0)
    behind[joints], ahead[joints - 1] = behind[joints - 1], ahead[joints]
    return unit(behind + 1.000001 * ahead + 1e-12 * TIE_BREAKER)


def _parallel_transport(tangents: Floats) -> tuple[Floats, Floats]:
    """Return two normals to each tangent, by parallel transport."""
    first = unit(cross(tangents, np.eye(3)[abs(tangents).argmin(axis=1)]))
    second = cross(tangents, first)
    middle = tangents[:-1] + tangents[1:]
    along = 2 * dot(first[:-1], tangents[1:]) / (dot(middle, middle) + 1e-300)
    carried = first[:-1] - along[:, None] * middle
    turns = np.arctan2(dot(carried, second[1:]), dot(carried, first[1:]))
    angle = np.append(0, turns.cumsum())[:, None]
    first = np.cos(angle) * first + np.sin(angle) * second
    return first, cross(tangents, first)


def _unwrapped(
    targets: Floats,
    is_given: np.ndarray,
    is_held: np.ndarray,
    run: Indices,
    level: Floats,
    period: float,
    last_twists: Floats | None,
) -> tuple[Floats, Floats]:
    """Add periods to the given angles so that the line twists least, but fits its sockets."""
    found, own = targets.copy(), np.flatnonzero(is_given)
    found[own[1:]] -= np.round(np.diff(targets[own]) / period + BIAS).cumsum() * period
    # With no socket, a line lies the way up that is nearest to level.
    runs, firsts = np.unique(run[own], return_index=True)
    shifts = np.zeros(len(level))
    shifts[runs] = np.round((level[runs] - found[own[firsts]]) / period + BIAS) * period
    found += shifts[run]
    if not len(held := np.flatnonzero(is_held)):
        return found, np.empty(0)
    shifts = np.unwrap(targets[held] - found[held])
    twists = np.diff(found[held] + shifts)
    if last_twists is not None and last_twists.shape == twists.shape:
        shifts[1:] += (np.round((last_twists - twists) / math.tau) * math.tau).cumsum()
    # Each point goes with the socket before it on its run, or else with the one after.
    before = (is_held.cumsum() - 1).clip(0)
    socket = np.where(run[held[before]] == run, before, (is_held.cumsum()).clip(max=len(held) - 1))
    found += shifts[socket] * (run[held[socket]] == run)
    return found, np.diff(found[held])


def _edge_shear(
    surfaces: Floats, touching: Floats, tangents: Floats, normals: Floats
) -> tuple[Floats, Floats]:
    """Return the slant of the edge at each point that bends round one, and a weight for that."""
    edges = cross(surfaces, np.roll(surfaces, -1, axis=0))
    edges *= np.minimum(touching, np.roll(touching, -1))[:, None]
    edges += np.roll(edges, 1, axis=0)
    across = dot(edges, normals)
    shear = dot(edges, tangents) * across / (across**2 + 1e-6)
    return shear.clip(-2, 2), 1e4 * across**2


def _smoothed(
    targets: Floats, weights: Floats, stiffness: Floats, to_zero: Floats | float = 0
) -> Floats:
    """Smooth some targets by weighted least squares, with a penalty on neighbours' differences.

    `stiffness` couples each point to the one before it, and `to_zero` draws it towards zero.
    """
    ahead = np.roll(stiffness, -1)
    diagonal = (weights + to_zero + stiffness + ahead) * (1 + 1e-13) + 1e-30
    blocks = (each.reshape(1, -1, 1, 1) for each in (diagonal, -ahead, weights * targets))
    return tridiagonal.solve(*blocks)[0].reshape(-1)
