"""Puts a line on top of the cables that it crosses, and of its own earlier turns."""

import numpy as np

from ..arrays import Floats
from .boxes import BoxTree, around
from .lines import closest, norm
from .patch import Tubes
from .span import Span

# In the sum of two radii: up to this far above the line, a cable is part of the pile.
PILE = 3


def heights(points: Floats, tubes: Tubes, span: Span, depth: float, behind: int = 0) -> Floats:
    """Return the height at which each point is on top of the tubes down to a depth below it.

    With `behind`, the tubes are the line's own segments, and only those so far back count.
    """
    found, up = np.full(len(points), -np.inf), span.up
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
    is_met = (norm(between) < 0.7 * apart[other]) & (above < depth) & (above > -PILE * apart[other])
    # One that hangs down beside the line is no pile.
    is_met &= abs(others @ up) < 0.8 * norm(others)
    tops = (tubes.starts[other] + t[:, None] * others) @ up + 1.05 * apart[other]
    for nodes in (own, own + 1):
        np.maximum.at(found, nodes[is_met], tops[is_met])
    return found


def on_top(points: Floats, tubes: Tubes, span: Span, is_new: bool) -> Floats:
    """Lift a line wherever it is in or just under another cable. A new one goes over itself too."""
    up, radius = span.up, span.clearance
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
    return points


def clear_of_anchors(tubes: Tubes, span: Span) -> Tubes:
    """Leave out the pieces at an anchor that is in another cable. The two must meet there."""
    for anchor in (span.start, span.end)[: 2 - span.is_free] if len(tubes.radii) else ():
        ways = tubes.ends - tubes.starts
        distances = norm(closest(anchor - tubes.starts, 0 * ways, ways)[2])
        apart = tubes.radii + span.clearance
        if (distances < 1.5 * apart).any():
            tubes = tubes.take(distances > 3 * apart + span.step)
    return tubes
