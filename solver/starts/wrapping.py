"""Makes tight turns round a post, whose shape it measures by casting rays."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..lines import TIE_BREAKER, cross, distances_along, length_of, norm, unit
from .span import NoRest
from .winding import PITCH, POINTS, Turns, WindingSite, subdivided

# The rays with which a post's cross-section is measured.
RAYS = 96
# The directions that are tried for a post's axis.
AXES = 150
# The rays with which the girth is measured for each of those.
ROUGH_RAYS = 20
# The vertical wins as the axis though its girth is so many times the least.
UPRIGHT = 1.1
# Likewise one of the object's own axes.
OWN_AXIS = 1.05
# The turns move along a post only if they get shorter by this fraction for each width they move.
SLIMMER = 0.3

NOT_SOLID = "finds nothing there to go round. Pick a place where the object is solid"

Cast = Callable[[Floats, Floats], Floats]
"""Returns the distance from a point to one object along each of some directions, or infinity."""


def round_post(
    site: WindingSite, point: Floats, inward: Floats, axes: Floats, cast: Cast, turns: int
) -> Turns:
    """Return tight turns round an object, near a `point` of its surface.

    `inward` points into the object there, and `axes` are its own.
    """
    line, radius = subdivided(site.line, site.radius), site.radius
    (depth,) = cast(point + 0.01 * radius * inward, inward[None])
    if not math.isfinite(depth):
        raise NoRest(NOT_SOLID)
    centre = point + depth / 2 * inward
    nearest, shares = int(norm(line - point).argmin()), distances_along(line) / length_of(line)
    ahead = unit(line[min(nearest + 2, len(line) - 1)] - line[max(nearest - 2, 0)])
    axis = _axis_at(centre, depth, axes, site.up, cast)
    axis *= math.copysign(1, axis @ site.up if abs(axis @ site.up) > 0.3 else axis @ ahead)
    x, y = _across(axis)
    centre = _waist(centre, axis, PITCH * radius * site.strands * turns, cast)
    section = _section(centre, axis, cast, RAYS)
    centre = centre + (section.max(axis=0) + section.min(axis=0)) / 2 @ (x, y)
    size = float(np.ptp(section, axis=0).max()) / 2 + radius

    # It comes in on a tangent and leaves on one, from where it is well clear.
    flat = (line - centre) @ x + 1j * ((line - centre) @ y)
    is_clear = abs(flat) > max(2.5 * size, 1.4 * abs(flat[nearest]))
    before, after = np.flatnonzero(is_clear[:nearest]), np.flatnonzero(is_clear[nearest:])
    first, last = before.max(initial=0), (nearest + after).min(initial=len(line) - 1)
    passed = np.diff(np.unwrap(np.angle(flat[first : last + 1]))[[0, -1]]).item()
    sense = math.copysign(1, passed)
    entry, leaving = np.arccos(np.minimum(size / (abs(flat[[first, last]]) + 1e-300), 1))
    sweep = abs(passed) - entry - leaving
    if sweep < -math.pi / 2:  # It passes far off, and so is taken round the back.
        sense, sweep = -sense, sweep + 2 * (math.pi - abs(passed))
    sweep += 2 * math.pi * turns
    angles = np.linspace(0, sweep, max(int(POINTS * sweep / (2 * math.pi)), 2))
    heights = PITCH * radius * site.strands * angles / (2 * math.pi)
    angles = np.angle(flat[first]) + sense * (entry + angles)

    extent, blocked = heights[-1] + PITCH * radius * (site.strands - 1), ""
    for start in (-extent / 2, 0.2 * radius, -extent, size, -extent - size):
        if (found := _helix(centre, axis, angles, start + heights, radius, cast)) is None:
            continue
        both = np.array((found, found + (extent - heights[-1]) * axis))
        if not (owners := site.obstacles.crossed_by(both)):
            return Turns(found, shares.item(first), shares.item(last), PITCH * radius * axis, size)
        blocked = f', since "{site.obstacles.members[owners[0]].name}" is in the way'
    raise NoRest(f"has no room there for {turns} turns{blocked}. Use fewer, or another place")


def _across(axis: Floats) -> tuple[Floats, Floats]:
    """Return two unit vectors perpendicular to an axis and to each other."""
    x = unit(cross(axis, TIE_BREAKER))
    return x, cross(axis, x)


def _section(centre: Floats, axis: Floats, cast: Cast, rays: int) -> Floats:
    """Return (rays, 2): an object's outline about an inner point, with NaN where it is open."""
    angles = np.arange(rays) * 2 * np.pi / rays
    ways = np.column_stack((np.cos(angles), np.sin(angles)))
    distances = cast(centre, ways @ _across(axis))
    return ways * np.where(np.isfinite(distances), distances, np.nan)[:, None]


def _axis_at(centre: Floats, depth: float, own: Floats, up: Floats, cast: Cast) -> Floats:
    """Return the direction round which an object has the least girth, near an inner point."""
    numbers = np.arange(AXES) + 0.5
    spiral = np.sqrt(1 - (numbers / AXES) ** 2) * np.exp(1j * np.pi * (3 - 5**0.5) * numbers)
    others = np.column_stack((np.real(spiral), np.imag(spiral), numbers / AXES))
    # Near a corner, a slanting section would be the smallest, so it looks from deeper in.
    ways = np.vstack((others[::5], -others[::5]))
    for _ in range(4):
        free = np.nan_to_num(cast(centre, ways), posinf=0)  # An open end counts as a near wall.
        centre = centre + 1.5 * np.minimum(free, depth) @ ways / len(ways)
    axes = np.vstack((up, unit(own), others))
    girths = np.array([_girth(centre, each, cast) for each in axes])
    girths[: 1 + len(own)] /= (UPRIGHT, *[OWN_AXIS] * len(own))
    if np.isnan(girths).all():
        raise NoRest(NOT_SOLID)
    return axes[np.nanargmin(girths)]


def _waist(centre: Floats, axis: Floats, extent: float, cast: Cast) -> Floats:
    """Move a centre along the axis to where the turns are much shorter, as on a bollard."""
    width = _girth(centre, axis, cast) / np.pi
    shifts = np.linspace(-1, 1, 17)
    girths = [
        np.max([_girth(centre + (shift * width + end) * axis, axis, cast) for end in (0, extent)])
        for shift in shifts
    ]
    costs = np.nan_to_num(girths * (1 + SLIMMER * abs(shifts)), nan=np.inf)
    shift = shifts[costs.argmin()] * np.isfinite(costs.min())
    return centre + (shift * width + extent / 2) * axis if shift else centre


def _girth(centre: Floats, axis: Floats, cast: Cast) -> float:
    """Return the perimeter of an object's cross-section, or NaN if that is open."""
    outline = _section(centre, axis, cast, ROUGH_RAYS) @ (1, 1j)
    return float(abs(outline - np.roll(outline, 1)).sum())


def _helix(
    centre: Floats, axis: Floats, angles: Floats, heights: Floats, radius: float, cast: Cast
) -> Floats | None:
    """Return points round an object at some angles and heights, or None if it ends too soon."""
    levels = np.linspace(heights[0], heights[-1], len(heights) // POINTS + 2)
    outlines = np.array([_section(centre + each * axis, axis, cast, RAYS) for each in levels])
    if np.isnan(outlines).any():
        return None
    # Each point is where two tangents of the outline meet, so a hollow in that is bridged.
    half, found = (angles[1] - angles[0]) / 2, np.zeros(len(angles), complex)
    rows = np.searchsorted(levels, heights).clip(1, len(levels) - 1)
    outlines = np.hstack((outlines[rows - 1], outlines[rows])) @ (1, 1j)
    for sign in (1, -1):
        normals = np.exp(1j * (angles + sign * half))
        reach = 1.015 * (outlines / normals[:, None]).real.max(axis=1) + 1.05 * radius
        found += sign * 1j * reach * np.exp(1j * (angles - sign * half)) / math.sin(2 * half)
    return centre + np.column_stack((found.view(float).reshape(-1, 2), heights)) @ (
        *_across(axis),
        axis,
    )
