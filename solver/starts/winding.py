"""Splices turns into a strand's line. `wrapping.py` and `coiling.py` make the turns."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import lines
from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..general.strands import Line
from ..lines import cross, distances_along, length_of, norm
from ..rod.given import ODD_WAY
from ..solution import unit
from .span import NoRest
from .stretches import LEFT_OVER, drawn_in

# The distance from one turn to the next, in radii. They start just clear of each other.
PITCH = 2.15
# The points in each turn.
POINTS = 32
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
# The random variation in the centre and the radius of a coil's turns, in coil radii.
STRAY = 0.09
# The width and the height of a loop that hangs from a hook, in diameters of a circle as long.
HANGING = 0.45, 1.42

NOT_SOLID = "finds nothing there to go round. Pick a place where the object is solid"

Cast = Callable[[Floats, Floats], Floats]
"""Returns the distance from a point to one object along each of some directions, or infinity."""


class Site(NamedTuple):
    """A span that is to get turns, and its surroundings. `line` is that of its first strand."""

    line: Floats
    radius: float
    strands: int
    up: Floats
    obstacles: Obstacles


class Turns(NamedTuple):
    """The turns for a span's first strand, and where they go in its line."""

    points: Floats
    first: float
    last: float
    """The fractions of the line's length between which the turns replace it."""
    aside: Floats
    """The offset from one strand's turns to the next strand's."""
    radius: float


def round_post(
    site: Site, point: Floats, inward: Floats, axes: Floats, cast: Cast, turns: int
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


def coil(site: Site, share: float, turns: int, diameter: float, seed: int) -> Turns:
    """Return uneven turns at a `share` of the length: over a hook there, or else on the ground."""
    line, up, radius = subdivided(site.line, site.radius), site.up, site.radius
    chance, along = np.random.RandomState(seed % 2**32), np.linspace(0, turns, POINTS * turns + 1)
    # Each turn has a middle and a radius of its own, which pass smoothly into the next one's.
    knots = chance.normal(0, STRAY, (turns + 2, 3)).clip(-2 * STRAY, 2 * STRAY)
    strays = lines.at(along, np.linspace(-0.5, turns + 0.5, turns + 2), knots)
    fade = np.minimum(2 * np.minimum(along, turns - along), 1)
    strays *= fade[:, None]
    # Turns of a thick cable go wide and narrow in turn, so that they fall into each other.
    nesting = min(PITCH * radius * site.strands * turns / diameter, 1) * np.sin(
        2 * np.pi * along / 3
    )
    sizes = diameter / 2 * (1 + strays[:, 2]) + 2 * PITCH * radius * nesting * fade
    forward, inward = sizes * np.sin(2 * np.pi * along), sizes * (1 - np.cos(2 * np.pi * along))

    node = node_at(line, share)
    if (top := _hook_near(line, node, site, diameter)) is not None:
        ahead = _level_tangent(line, top, up, diameter / 4)
        side, rises = cross(up, ahead), PITCH * radius * site.strands * along
        loops = line[top] + np.outer(HANGING[0] * forward, ahead)
        loops -= np.outer(HANGING[1] * inward * (1 + strays[:, 0]), up)
        # Side by side where the hook is long enough, and else on top of each other.
        for way, start in ((side, -rises[-1] / 2), (-side, 0), (side, 0), (up, 0)):
            found = loops + np.outer(start + rises, way) + 0.2 * radius * up
            tops = found[::POINTS]
            is_held = way is up or (site.obstacles.reach(tops, tops - 4 * radius * up) < 1).all()
            if is_held and not site.obstacles.crossed_by(found[None]):
                first, last = distances_along(line).take(
                    (top - 1, top + 1), mode="clip"
                ) / length_of(line)
                return Turns(found, first, last, PITCH * radius * way, diameter / 2)
        raise NoRest("has no room there for loops of that Diameter. Use a smaller one")

    length, point = length_of(line), line[node]
    if (drop := site.obstacles.reach(point[None], point[None] - length * up).item()) == 1:
        raise NoRest(
            "has nothing beneath it there to lie on, and hangs on nothing. Pick another place"
        )
    ahead, ground = (
        _level_tangent(line, node, up, diameter),
        point - (drop * length - 1.2 * radius) * up,
    )
    rises = np.outer(PITCH * radius * site.strands * along, up)
    options = [
        ground
        + rises
        + np.outer(forward + diameter / 2 * strays[:, 0], ahead)
        + np.outer(inward + diameter / 2 * strays[:, 1] - offset, sense * cross(up, ahead))
        for offset in (0, diameter / 2)
        for sense in chance.permutation((1, -1))
    ]
    borne = [
        (site.obstacles.reach(each - rises, each - rises - diameter / 2 * up) < 1).mean()
        - len(site.obstacles.crossed_by(each[None]))
        for each in options
    ]
    if max(borne) <= 0:
        raise NoRest("has no room there for a coil of that Diameter. Use a smaller one")
    reach = (diameter / 2 + drop * length) / length
    return Turns(
        options[np.argmax(borne)],
        max(share - reach, 0),
        min(share + reach, 1),
        PITCH * radius * up,
        diameter / 2,
    )


def spliced(site: Site, earlier: Line, turns: Turns, strand: int) -> Line:
    """Return a strand's line with the turns in it. Their length comes from its slack, if any."""
    line, points = subdivided(earlier.points, site.radius), turns.points + strand * turns.aside
    along, had = distances_along(line), distances_along(earlier.points)
    wound = earlier.wound_radii()[np.searchsorted(had, (along[1:] + along[:-1]) / 2).clip(1) - 1]
    first, last = (node_at(line, share) for share in (turns.first, turns.last))
    # No length passes through an earlier winding.
    start = np.flatnonzero(wound[:first]).max(initial=-1) + 1
    stop = last + np.flatnonzero(np.append(wound[last:], 1))[0]
    sides = [
        subdivided(np.vstack((tip, rest)), site.radius)
        for tip, rest in (
            (points[0], line[start : first + 1][::-1]),
            (points[-1], line[last : stop + 1]),
        )
    ]
    lacking = length_of(points) + sum(map(length_of, sides)) - (along[stop] - along[start])
    taut = [length_of(drawn_in(each, math.inf, site.obstacles)) for each in sides]
    spare = [
        max(length_of(each) - (1 + LEFT_OVER) * own, 0)
        for each, own in zip(sides, taut, strict=True)
    ]
    used = min(max(float(lacking), 0) / (sum(spare) + 1e-300), 1)
    before, after = (
        drawn_in(each, used * own, site.obstacles) for each, own in zip(sides, spare, strict=True)
    )
    found = np.vstack((line[:start], before[:0:-1], points, after[1:], line[stop + 1 :]))
    new = np.repeat((0, turns.radius, 0), (len(before) - 1, len(points) - 1, len(after) - 1))
    steps = norm(np.diff(found, axis=0))
    return Line(
        found, steps / steps.sum(), 0 * steps, np.concatenate((wound[:start], new, wound[stop:]))
    )


def subdivided(line: Floats, radius: float) -> Floats:
    """Subdivide a line until its segments are too short to skip a thin obstacle."""
    return lines.traced(line, len(line) + int(np.clip(length_of(line) / (2 * radius), 8, 600)))


def node_at(line: Floats, share: float) -> int:
    along = distances_along(line)
    return int(abs(along - share * along[-1]).argmin())


def _level_tangent(line: Floats, node: int, up: Floats, reach: float) -> Floats:
    """Return the horizontal direction of a line, over `reach` on each side of a node."""
    along = distances_along(line)
    (way,) = np.diff(lines.at(along[node] + np.array((-reach, reach)), along, line), axis=0)
    return unit(cross(cross(up, way + 1e-6 * reach * ODD_WAY), up))


def _hook_near(line: Floats, node: int, site: Site, diameter: float) -> int | None:
    """Return the highest nearby node that rests on something with room for loops, or None."""
    up, along = site.up, distances_along(line)
    near = np.flatnonzero(abs(along - along[node]) < diameter)
    near = near[site.obstacles.reach(line[near], line[near] - 2 * site.radius * up) < 1]
    if not len(near):
        return None
    top = int(near[(line[near] @ up).argmax()])
    beside = line[top] + np.outer(
        (-0.5, 0.5), diameter * _level_tangent(line, top, up, diameter / 4)
    )
    return top if (site.obstacles.reach(beside, beside - diameter / 2 * up) == 1).all() else None


def _across(axis: Floats) -> tuple[Floats, Floats]:
    """Return two unit vectors perpendicular to an axis and to each other."""
    x = unit(cross(axis, ODD_WAY))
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
