"""Puts a line on top of the cables that it crosses, and of its own earlier turns."""

import numpy as np

from ..arrays import Flags, Floats
from ..collision.boxes import BoxTree, around
from ..collision.obstacles import Obstacles
from ..collision.patch import Tubes
from ..general.pairs import AT_END, MEETING
from ..lines import closest, distances_along, left_of, norm, unit
from .span import Span

# In contact distances: a cable up to this far above a line is still treated as beneath it.
PILE = 3
# The same for the line's own turns. Where it passes clear under itself, as in a knot, it stays.
SUNK = 0.85
# As a fraction of its length: a span with a wall this near behind both ends hangs on that wall.
NEAR_WALL = 0.1
# The slope at which it comes out from the wall, to pass in front of another cable.
RAMP = 0.3


def heights(points: Floats, tubes: Tubes, span: Span, depth: float, behind: int = 0) -> Floats:
    """Return the height that puts each point on top of the tubes within `depth` below it.

    It is -inf where there are none. With `behind`, the tubes are the line's own segments, and only
    those at least so many segments back count.
    """
    found, up = np.full(len(points), -np.inf), span.up
    pile = SUNK if behind else PILE
    if not len(tubes.radii):
        return found
    apart = tubes.radii + span.clearance
    lows, highs = around(points[:-1], points[1:])
    ends = np.array((-depth * up, PILE * apart.max() * up))
    tree = BoxTree(*around(tubes.starts, tubes.ends, apart[:, None]))
    own, other = tree.overlaps(lows + ends.min(axis=0), highs + ends.max(axis=0))
    if behind:
        own, other = own[own - other >= behind], other[own - other >= behind]
    level = np.eye(3) - np.outer(up, up)
    ways, others = points[own + 1] - points[own], tubes.ends[other] - tubes.starts[other]
    offsets = points[own] - tubes.starts[other]
    s, t, between = closest(offsets @ level, ways @ level, others @ level)
    above = (offsets + s[:, None] * ways - t[:, None] * others) @ up
    is_met = (norm(between) < 0.7 * apart[other]) & (above < depth) & (above > -pile * apart[other])
    # One that hangs down beside the line is no pile.
    is_met &= abs(others @ up) < 0.8 * norm(others)
    tops = (tubes.starts[other] + t[:, None] * others) @ up + 1.05 * apart[other]
    for nodes in (own, own + 1):
        np.maximum.at(found, nodes[is_met], tops[is_met])
    return found


def on_top(points: Floats, tubes: Tubes, span: Span, is_new: bool) -> Floats:
    """Lift a line wherever it is in or just under another cable. With `is_new`, over itself too."""
    up, radius = span.up, span.clearance
    # It is laid from its lower anchor, since nothing fits under one that is on the ground.
    way = -1 if is_new and (points[0] - points[-1]) @ up > 4 * radius else 1
    points = points[::way]
    needed = heights(points, tubes, span, radius / 2)
    for _ in range(3 if is_new else 1):
        lifts = np.maximum(needed - points @ up, 0)
        lifts[[0, -1]] = 0
        points = points + lifts[:, None] * up
        if is_new:
            own = Tubes.along(points, radius)
            needed = heights(points, own, span, radius, behind=5 + int(4 * radius / span.step))
            if not np.isfinite(needed).any():
                break
    return points[::way]


def on_wall(span: Span, tubes: Tubes, obstacles: Obstacles) -> tuple[Floats, Flags]:
    """Return the normal of a wall that a span hangs on, or zero, and which tubes hang there too."""
    up, chord, near = span.up, span.end - span.start, NEAR_WALL * span.length
    ends = np.array((span.start, span.end))
    side = left_of(chord, -up)
    for way in (span.outward[0], side, -side) if len(tubes.radii) else ():
        out = unit(way - up * (way @ up))
        is_along = norm(out) > 0 and abs(chord @ out) < near
        if is_along and _has_wall(ends + near / 10 * out, near * out, obstacles):
            is_hanging = abs((tubes.starts - ends.mean(axis=0)) @ out) < 2 * near
            below = tubes.starts - 4 * PILE * tubes.radii[:, None] * up
            return out, is_hanging & (obstacles.ray_cast(tubes.starts, below) == 1)
    return 0 * up, np.zeros(len(tubes.radii), bool)


def in_front(points: Floats, tubes: Tubes, span: Span, out: Floats) -> Floats:
    """Move a line out from a wall until it is in front of the tubes that it crosses there."""
    needed = heights(points + span.length * out, tubes, span._replace(up=out), 2 * span.length)
    lifts, along = np.maximum(needed - points @ out, 0), distances_along(points)
    lifts = (lifts - RAMP * abs(along[:, None] - along)).max(axis=1)
    lifts[[0, -1]] = 0
    return points + lifts[:, None] * out


def clear_of_anchors(tubes: Tubes, anchors: Floats, radii: Floats) -> Tubes:
    """Leave out the pieces of tubes that an anchor is in, where the two must overlap."""
    if not len(tubes.radii):
        return tubes
    is_kept, ways = np.ones(len(tubes.radii), bool), tubes.ends - tubes.starts
    for anchor, radius in zip(anchors, radii.tolist(), strict=True):
        apart = norm(closest(anchor - tubes.starts, 0 * ways, ways)[2]) / (tubes.radii + radius)
        is_kept &= (apart > MEETING) | (apart.min() > AT_END)
    return tubes.take(is_kept)


def _has_wall(points: Floats, out: Floats, obstacles: Obstacles) -> bool:
    """Return whether each point has a surface behind it, and none as near in front."""
    behind, ahead = (obstacles.ray_cast(points, points + way) for way in (-out, out))
    return bool((behind < ahead).all())
