"""Makes the uneven turns of a coil, lying on the ground or hanging over a hook."""

import numpy as np

from .. import lines
from ..arrays import Floats
from ..lines import TIE_BREAKER, cross, distances_along, length_of, unit
from .span import NoRest
from .winding import PITCH, POINTS, Turns, WindingSite, node_at, subdivided

# The random variation in the centre and the radius of a coil's turns, in coil radii.
STRAY = 0.09
# The width and the height of a loop that hangs from a hook, in diameters of a circle as long.
HANGING = 0.45, 1.42


def coil(site: WindingSite, share: float, turns: int, diameter: float, seed: int) -> Turns:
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
            is_held = way is up or (site.obstacles.ray_cast(tops, tops - 4 * radius * up) < 1).all()
            if is_held and not site.obstacles.crossed_by(found[None]):
                first, last = distances_along(line).take(
                    (top - 1, top + 1), mode="clip"
                ) / length_of(line)
                return Turns(found, first, last, PITCH * radius * way, diameter / 2)
        raise NoRest("has no room there for loops of that Diameter. Use a smaller one")

    length, point = length_of(line), line[node]
    if (drop := site.obstacles.ray_cast(point[None], point[None] - length * up).item()) == 1:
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
        (site.obstacles.ray_cast(each - rises, each - rises - diameter / 2 * up) < 1).mean()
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


def _level_tangent(line: Floats, node: int, up: Floats, reach: float) -> Floats:
    """Return the horizontal direction of a line, over `reach` on each side of a node."""
    along = distances_along(line)
    (way,) = np.diff(lines.at(along[node] + np.array((-reach, reach)), along, line), axis=0)
    return unit(cross(cross(up, way + 1e-6 * reach * TIE_BREAKER), up))


def _hook_near(line: Floats, node: int, site: WindingSite, diameter: float) -> int | None:
    """Return the highest nearby node that rests on something with room for loops, or None."""
    up, along = site.up, distances_along(line)
    near = np.flatnonzero(abs(along - along[node]) < diameter)
    near = near[site.obstacles.ray_cast(line[near], line[near] - 2 * site.radius * up) < 1]
    if not len(near):
        return None
    top = int(near[(line[near] @ up).argmax()])
    beside = line[top] + np.outer(
        (-0.5, 0.5), diameter * _level_tangent(line, top, up, diameter / 4)
    )
    return top if (site.obstacles.ray_cast(beside, beside - diameter / 2 * up) == 1).all() else None
