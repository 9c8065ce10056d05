"""Makes the start of a net, from its guide's shape or its last rest.

A net that crosses an obstacle is shifted clear as a whole, and its pins then pull it back.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..general.strands import StrandLine, Ties
from ..lines import TIE_BREAKER, dot, norm, unit
from . import ends
from .span import NoRest, StrandPose, StrandRequest

# About how many segments a net is solved with in all, to bound the time. Each strand has one at
# least.
SEGMENTS = 1000
# The cosine of a slope. A net that is more level than this is always shifted upward.
LEVEL = 0.5
# The ratio between successive shifts that are tried.
GROWTH = 1.5


def starts_of(
    orders: Sequence[StrandRequest],
    ties: Ties,
    lasts: Sequence[StrandPose | None],
    obstacles: Obstacles,
) -> list[StrandPose]:
    """Lay out all strands of a net, from its last rest if it has one."""
    spans = [order.span for order in orders]
    segments, up = segments_for(len(spans), spans[0].segments), spans[0].up
    (anchors, exits), radius = exits_of(orders, ties, obstacles), max(s.clearance for s in spans)
    known = [each.line for each in lasts if each and len(each.line.shares) == segments]
    if len(known) < len(spans):
        lifted = ends.off_surfaces(exits.reshape(-1, 3), radius, up, obstacles).reshape(exits.shape)
        knots = ties.at_knots(np.where(ties.is_held[..., None], exits, lifted))
        even = np.full(segments, 1 / segments)
        known = [StrandLine(each, even, 0 * even) for each in _sagging(knots, orders, segments)]
    shift = _way_out(np.array([each.points for each in known]), radius, up, obstacles)
    shifted = (each._replace(points=each.points + shift) for each in known)
    return [StrandPose(*each, route=0) for each in zip(shifted, exits, anchors, strict=True)]


def segments_for(strands: int, drawn: int) -> int:
    """Return the segments that each of a net's strands is solved with."""
    return max(min(SEGMENTS // strands, drawn - 2), 1)


def exits_of(
    orders: Sequence[StrandRequest], ties: Ties, obstacles: Obstacles
) -> tuple[Floats, Floats]:
    """Return (strands, 2, 3) twice: the anchors, and the exits of those that are held."""
    anchors = np.array([(order.span.start, order.span.end) for order in orders])
    exits = anchors.copy()
    for row, side in np.argwhere(ties.is_held).tolist():
        span = orders[row].span
        depth = ends.depth_allowed(span.clearance, 0)
        given = anchors[row, side], np.zeros(3), span.clearance, depth, span.up
        exits[row, side] = ends.exits(*given, obstacles)[0]
    return anchors, exits


def _sagging(knots: Floats, orders: Sequence[StrandRequest], segments: int) -> Floats:
    """Return (strands, segments + 1, 3): a parabola of about its length for each strand."""
    spans, shares = [order.span for order in orders], np.linspace(0, 1, segments + 1)[:, None]
    ways, lengths = knots[:, 1] - knots[:, 0], np.array([span.length for span in spans])
    # The strands of a bundle sag to different sides, or they would start in one place.
    aside = np.sin(np.outer([span.seed for span in spans], (1, 2, 3))) / 2
    down = aside * (orders[0].roots is not None) + 1e-3 * TIE_BREAKER - spans[0].up
    down = unit(down - unit(ways) * dot(unit(ways), down)[:, None])
    sags = np.minimum(np.sqrt(3 / 8 * norm(ways) * (lengths - norm(ways)).clip(0)), lengths / 2)
    bellies = 4 * shares * (1 - shares) * (sags[:, None] * down)[:, None]
    return knots[:, :1] + shares * ways[:, None] + bellies


def _way_out(lines: Floats, radius: float, up: Floats, obstacles: Obstacles) -> Floats:
    """Return a short shift that takes a net clear of obstacles: upward, or along its normal."""
    if not (owners := obstacles.crossed_by(lines)):
        return np.zeros(3)
    points = lines.reshape(-1, 3)
    normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    ways = [up] if abs(normal @ up) > LEVEL else [up, normal, -normal]
    most = norm(np.ptp(points, axis=0)) + norm(obstacles.highs - obstacles.lows)[owners].min()
    for distance, way in product(
        radius * GROWTH ** np.arange(np.log(2 * most / radius) / np.log(GROWTH)), ways
    ):
        if not any(obstacles.crossed_by(lines + (distance + more) * way) for more in (0, radius)):
            return (distance + radius) * way
    raise NoRest(f'passes through "{obstacles.members[owners[0]].name}". Move it clear of that')
