"""Splices turns into a strand's line. `wrapping.py` and `coiling.py` make the turns."""

import math
from typing import NamedTuple

import numpy as np

from .. import lines
from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..general.strands import StrandLine
from ..lines import distances_along, length_of, norm
from .stretches import LEFT_OVER, drawn_in

# The distance from one turn to the next, in radii. They start just clear of each other.
PITCH = 2.15
# The points in each turn.
POINTS = 32


class WindingSite(NamedTuple):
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


def spliced(site: WindingSite, earlier: StrandLine, turns: Turns, strand: int) -> StrandLine:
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
    return StrandLine(
        found, steps / steps.sum(), 0 * steps, np.concatenate((wound[:start], new, wound[stop:]))
    )


def subdivided(line: Floats, radius: float) -> Floats:
    """Subdivide a line until its segments are too short to skip a thin obstacle."""
    return lines.traced(line, len(line) + int(np.clip(length_of(line) / (2 * radius), 8, 600)))


def node_at(line: Floats, share: float) -> int:
    along = distances_along(line)
    return int(abs(along - share * along[-1]).argmin())
