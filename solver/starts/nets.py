"""The start of strands that are tied at knots: where they were cut, lifted over what they cross."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..general.strands import Line, Ties
from ..lines import dot, norm
from ..rod.given import ODD_WAY
from ..solution import unit
from . import ends
from .span import Lie, NoRest, Order

# A net has about so many segments in all, or else one for each strand.
SEGMENTS = 1000
# Rounds in which it is lifted, since it may then cross something higher.
LIFTS = 4


def starts_of(
    orders: Sequence[Order], ties: Ties, lasts: Sequence[Lie | None], obstacles: Obstacles
) -> list[Lie]:
    """Lay out all strands of a net, from its last rest if that crosses nothing."""
    spans = [order.span for order in orders]
    segments, up = segments_for(len(spans), spans[0].segments), spans[0].up
    anchors, exits = exits_of(orders, ties, obstacles)
    known = [each.line for each in lasts if each and len(each.line.shares) == segments]
    if len(known) < len(spans) or obstacles.crossed_by(np.array([each.points for each in known])):
        lengths, radius = np.array([span.length for span in spans]), max(s.clearance for s in spans)
        knots = np.where(
            ties.is_held[..., None], exits, _off_surfaces(exits, radius, up, obstacles)
        )
        even = np.full(segments, 1 / segments)
        # The strands of a bundle sag to different sides, or they would start in one place.
        aside = np.sin(np.outer([span.seed for span in spans], (1, 2, 3))) * (
            orders[0].roots is not None
        )
        points = _lifted(
            knots, lengths, 1e-3 * ODD_WAY + aside / 2, segments, ties, radius, up, obstacles
        )
        known = [Line(each, even, 0 * even) for each in points]
    return [Lie(*each, route=0) for each in zip(known, exits, anchors, strict=True)]


def segments_for(strands: int, drawn: int) -> int:
    """Return the segments that each of a net's strands is solved with."""
    return max(min(SEGMENTS // strands, drawn - 2), 1)


def exits_of(orders: Sequence[Order], ties: Ties, obstacles: Obstacles) -> tuple[Floats, Floats]:
    """Return each strand's ends, and the same with those that are held clear of surfaces."""
    anchors = np.array([(order.span.start, order.span.end) for order in orders])
    exits = anchors.copy()
    for row, side in np.argwhere(ties.is_held).tolist():
        span = orders[row].span
        depth = ends.depth_allowed(span.clearance, 0)
        given = anchors[row, side], np.zeros(3), span.clearance, depth, span.up
        exits[row, side] = ends.exits(*given, obstacles)[0]
    return anchors, exits


def _off_surfaces(points: Floats, radius: float, up: Floats, obstacles: Obstacles) -> Floats:
    return ends.off_surfaces(points.reshape(-1, 3), radius, up, obstacles).reshape(points.shape)


def _lifted(
    knots: Floats,
    lengths: Floats,
    aside: Floats,
    segments: int,
    ties: Ties,
    radius: float,
    up: Floats,
    obstacles: Obstacles,
) -> Floats:
    """Each strand sags as a parabola of its length, or else it is straight."""
    shares, top = np.linspace(0, 1, segments + 1)[:, None], -np.inf
    tops = np.maximum(obstacles.lows * up, obstacles.highs * up).sum(axis=1) + 2 * radius
    for _ in range(LIFTS + 1):
        lifts = np.maximum(top - knots @ up, 0) * ~ties.is_held
        lifted = knots + lifts[..., None] * up
        straight = lifted[:, :1] + shares * (lifted[:, 1:] - lifted[:, :1])
        straight[:, [0, -1]] = tied = ties.at_knots(lifted)
        along, chords = unit(tied[:, 1] - tied[:, 0]), norm(tied[:, 1] - tied[:, 0])
        down = unit(aside - up - along * dot(along, aside - up)[:, None])
        sags = np.minimum(np.sqrt(3 / 8 * chords * (lengths - chords).clip(0)), lengths / 2)
        for points in (
            straight + 4 * shares * (1 - shares) * (sags[:, None] * down)[:, None],
            straight,
        ):
            if not (owners := obstacles.crossed_by(points)):
                return points
        top = max(top, *tops[owners])
    name = obstacles.members[owners[0]].name  # pyright: ignore[reportPossiblyUnboundVariable]
    raise NoRest(f'passes through "{name}" beside a pin. Move that clear of it')
