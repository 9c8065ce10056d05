"""Makes a span's start from its taut route, a path that is laid by hand, or an earlier rest."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from .. import lines, motions
from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..collision.patch import Tubes
from ..general.strands import StrandLine
from ..lines import length_of, norm, unit
from . import dropping, ends, grading, piles
from .route import route
from .span import NO_LENGTH, NoRest, Span, StrandPose, StrandRequest
from .stretches import Stretches

# The limit on detours round obstacles in one line. A line that needs more is given up.
MAX_DETOURS = 40
# As a fraction of the length: anchors that have both moved further take the cable along.
CARRIED = 0.25
# In a drag, the route's length changes at most so many times as fast as the anchors move. It would
# otherwise jump as the chord sweeps on to an obstacle.
CATCHING_UP = 2
# In radii: how far each strand of a cable starts above the last, up to so many of them.
LAYER = 0.5
MOST_LAYERS = 50

InAir = Callable[[], tuple[Floats, Floats]]
"""Returns the points and the lengths that strands have with no obstacles."""


class Routing(NamedTuple):
    """A span's anchors and exits, and the taut route between those."""

    anchors: Floats
    exits: Floats
    leads: float
    """The length between the anchors and the exits."""
    line: Floats | None
    """The taut route between the exits, if there is one."""
    blocked: str = ""
    """The message that says why there is no route."""

    @property
    def length(self) -> float:
        """The length from anchor to anchor, by the route."""
        assert self.line is not None
        return self.leads + length_of(self.line)


def start_of(
    order: StrandRequest,
    last: StrandPose | None,
    obstacles: Obstacles,
    tubes: Tubes,
    is_steady: bool,
) -> StrandPose:
    """Return a span's start, on top of `tubes`, from its last rest if it has one.

    With `is_steady`, only its settings have changed since that rest, so it keeps its route.
    """
    way = way_of(order, obstacles, is_routed=order.path is None)
    tubes = _clear_of(tubes, way, order.span)
    if last:
        try:
            return _resumed(order, last, way, obstacles, tubes, is_steady)
        except NoRest:
            if (order.path is None and way.line is None) or last.line.wound_radii().any():
                raise
    if order.path is None:
        return StrandPose(
            _dropped(order, way, obstacles, tubes), way.exits, way.anchors, way.length
        )
    span = order.span
    line = lines.fitted(
        lines.between(order.path, *way.anchors), 2 * span.segments, span.clearance / 2
    )
    line = ends.off_surfaces(line, span.clearance, span.up, obstacles)
    line[[0, -1]] = way.exits
    length = way.leads + length_of(line := _untangled(line, span, obstacles))
    return StrandPose(
        _laid(line, _between_exits(order, way, length), obstacles, tubes),
        way.exits,
        way.anchors,
        length,
    )


def starts_in_air(
    orders: Sequence[StrandRequest], in_air: InAir, obstacles: Obstacles, tubes: Tubes
) -> list[StrandPose]:
    """Return starts from the spans' shapes in open air, or none if any crosses something."""
    ways = [way_of(order, obstacles, is_routed=False) for order in orders]
    if any(each.path is not None for each in orders) or obstacles.crossed_by(
        np.array([way.exits for way in ways])
    ):
        return []
    found, (shapes, lengths) = [], in_air()
    for order, way, shape, length in zip(orders, ways, shapes, lengths.tolist(), strict=True):
        line = lines.between(shape, way.exits[0], shape[-1] if order.span.is_free else way.exits[1])
        if _crossed(line, obstacles):
            return []
        route, fed = way.leads + math.dist(*way.exits), length - order.span.length
        own = _graded(
            line,
            _between_exits(order, way, route, fed),
            obstacles,
            _clear_of(tubes, way, order.span),
        )
        found.append(StrandPose(own, way.exits, way.anchors, route, fed))
    return found


def in_layer(lie: StrandPose, order: StrandRequest, row: int, obstacles: Obstacles) -> StrandPose:
    """Raise a strand a little above the earlier ones of its cable, so that none coincide."""
    span, along = order.span, lines.distances_along(lie.line.points)
    if not (lift := LAYER * span.clearance * (row % MOST_LAYERS)):
        return lie
    lifts = np.minimum(np.minimum(along, along[-1] - along) / 4, lift)
    points = lie.line.points + lifts[:, None] * span.up
    return (
        lie if _crossed(points, obstacles) else lie._replace(line=lie.line._replace(points=points))
    )


def in_front(
    lie: StrandPose, order: StrandRequest, tubes: Tubes, out: Floats, obstacles: Obstacles
) -> StrandPose:
    """Bring a strand out from a wall, past the cables that hang there."""
    points = piles.in_front(lie.line.points, tubes, order.span, out)
    return (
        lie if _crossed(points, obstacles) else lie._replace(line=lie.line._replace(points=points))
    )


def way_of(order: StrandRequest, obstacles: Obstacles, is_routed: bool) -> Routing:
    """Find a span's exits, and if `is_routed` the route between them."""
    if not (span := order.span).length > 0:
        raise NoRest(NO_LENGTH)
    anchors, radius = np.array((span.start, span.end)), span.clearance
    if order.roots is not None:
        roots = span._replace(start=order.roots[0], end=order.roots[1], leads=0 * span.leads)
        centre = StrandRequest(roots, 1, 0)
        pairs = zip(way_of(centre, obstacles, is_routed=False).exits, anchors, strict=True)
        anchors = np.array([ends.beside(origin, point, obstacles) for origin, point in pairs])
    depth = ends.depth_allowed(radius, math.dist(*anchors))
    is_given = span.outward.any(axis=1, keepdims=True)
    hints = np.where(is_given, span.outward, ends.indoors(anchors, depth, span.up, obstacles))
    choices = [
        ends.exits(anchor, outward, radius, depth, span.up, obstacles)
        for anchor, outward in zip(anchors + span.leads, hints, strict=True)
    ]

    def by(exits: Floats, line: Floats | None, blocked: str = "") -> Routing:
        leads = ends.leads(anchors, exits, radius)[: 2 - span.is_free].sum()
        return Routing(anchors, exits, float(leads), line, blocked)

    likeliest = np.array([each[0] for each in choices])
    if not is_routed:
        return by(likeliest, None)
    for first, last in product(*choices):
        if (line := route(first, last, span.up, radius, obstacles, is_lifted=True)) is not None:
            return by(np.array((first, last)), line)
    if inside := _inside_message(likeliest, obstacles):
        raise NoRest(inside)
    return by(likeliest, None, _blocked_message(likeliest, obstacles))


def _blocked_message(line: Floats, obstacles: Obstacles) -> str:
    """Return the message for a line that has no route."""
    name = obstacles.name_crossed(line)
    what = f' "{name}"' * bool(name)
    return f"finds no way past{what}. Move an anchor, or lay it by hand"


def _clear_of(tubes: Tubes, way: Routing, span: Span) -> Tubes:
    """Leave out the pieces of other cables that the span's anchors are in."""
    held = way.exits[: 2 - span.is_free]
    return piles.clear_of_anchors(tubes, held, np.full(len(held), span.clearance))


def _between_exits(order: StrandRequest, way: Routing, route: float, fed: float = 0) -> Span:
    """Return the part of a span between its exits. It has two segments fewer, for the leads."""
    length, span = order.length_for(route) + fed, order.span
    return span._replace(
        start=way.exits[0],
        end=way.exits[1],
        length=max(length - way.leads, length / 2),
        radius=span.clearance,
        segments=span.segments - 2,
    )


def _dropped(order: StrandRequest, way: Routing, obstacles: Obstacles, tubes: Tubes) -> StrandLine:
    """Return the start that comes from lowering the taut route."""
    if (line := way.line) is None:
        raise NoRest(way.blocked)
    span = _between_exits(order, way, way.length)
    if span.length < length_of(line) * (1 - 1e-6):
        if span.is_free:
            along = lines.distances_along(line)
            line = lines.at(np.append(along[along < span.length], span.length), along, line)
            span = span._replace(end=line[-1])
        elif not (span.stretches or span.may_grow):
            raise NoRest(
                f"is too short for its route, which takes {way.length:.4g}. Make it longer"
            )
    return _graded(dropping.dropped(line, span, obstacles, tubes), span, obstacles, tubes)


def _laid(line: Floats, span: Span, obstacles: Obstacles, tubes: Tubes) -> StrandLine:
    """Add bends to a line that is too short, and divide it into the span's segments."""
    if span.length > length_of(line) + 2 * span.step:
        line = dropping.with_slack(line, span, obstacles, tubes)
    return _graded(line, span, obstacles, tubes)


def _resumed(
    order: StrandRequest,
    last: StrandPose,
    way: Routing,
    obstacles: Obstacles,
    tubes: Tubes,
    is_steady: bool,
) -> StrandPose:
    """Adapt an earlier rest to the span's present anchors, length and obstacles."""
    if norm(way.exits - last.exits).min() > CARRIED * length_of(last.line.points):
        last = last.moved(motions.fitted(last.exits, way.exits, order.span.up))
    is_wound, follows = bool(last.line.wound_radii().any()), order.scale > 0
    keeps_route = is_steady or is_wound or order.path is not None
    length = last.route if keeps_route else _route_after(last, way, last.line.points)
    span = _between_exits(order, way, length, last.fed)
    if is_wound:
        before = last.line.points if last.unridden is None else last.unridden
        stretches = Stretches(last.line, span, obstacles, None if is_steady else before)
        length += stretches.gains.sum() / order.scale if follows else 0
        span = _between_exits(order, way, length, last.fed)
        last = last._replace(line=stretches.fitted(span, follows, obstacles, tubes))
    elif is_steady:
        last = last._replace(line=dropping.widened(last.line, span, obstacles, tubes))
    points, last_exits = last.line.points, last.exits
    is_hindered = (obstacles.ray_cast(last_exits, way.exits) < 1)[: 2 - span.is_free].any()
    is_longer = not is_wound and span.length > length_of(points) + dropping.MOST_FED * span.step
    if len(points) == span.segments + 1 and not (is_hindered or is_longer):
        points = piles.on_top(dropping.buckled(points, span, obstacles), tubes, span, is_new=False)
        if not _crossed(points, obstacles):
            return StrandPose(
                last.line._replace(points=points), way.exits, way.anchors, length, last.fed
            )

    line = np.vstack((way.exits[0], points[1:-1], points[-1] if span.is_free else way.exits[1]))
    line = _untangled(line, span, obstacles)
    if not keeps_route:  # It may have been lifted on to something new.
        length = max(length, _route_after(last, way, line))
    span = _between_exits(order, way, length, last.fed)._replace(end=line[-1])
    if not is_wound:
        return StrandPose(
            _laid(line, span, obstacles, tubes), way.exits, way.anchors, length, last.fed
        )
    tightest = min(each for each in last.line.wound_radii() if each)
    span = span._replace(bending_length=min(span.bending_length, tightest))
    found = _graded(line, span, obstacles, tubes, is_new=False).wound_as(last.line)
    found = Stretches(found, span, obstacles).fitted(
        span, follows, obstacles, tubes, may_bend=False
    )
    return StrandPose(found, way.exits, way.anchors, length, last.fed)


def _route_after(last: StrandPose, way: Routing, points: Floats) -> float:
    """Return the route's length for an earlier rest whose anchors have moved."""
    if way.line is None or not _follows_route(points, way.line):
        return last.route + math.dist(*way.exits) - math.dist(*last.exits)
    most = CATCHING_UP * norm(way.exits - last.exits).sum() or math.inf
    return min(max(way.length, last.route - most), last.route + most)


def _follows_route(points: Floats, route: Floats) -> bool:
    """Return whether a line goes at least half as far from the chord as a route, on its side."""
    if len(route) == 2:
        return True
    offsets, along = route - route[0], unit(route[-1] - route[0])
    offsets -= np.outer(offsets @ along, along)
    farthest = offsets[norm(offsets).argmax()]
    return ((points - route[0]) @ farthest).max() >= farthest @ farthest / 2


def _graded(
    line: Floats, span: Span, obstacles: Obstacles, tubes: Tubes, is_new: bool = True
) -> StrandLine:
    """Divide a line into the span's segments, and repair any that cut through a corner.

    With `is_new`, the line is also lifted over itself where it crosses.
    """
    for _ in range(4):
        found = grading.graded(dropping.buckled(line, span, obstacles), span)
        for points in (piles.on_top(found.points, tubes, span, is_new), found.points):
            if not _crossed(points, obstacles):
                return found._replace(points=points)
        line = _untangled(found.points, span, obstacles)
    raise NoRest(f"cannot get round the obstacles with {span.segments + 2} Segments. Use more")


def _crossed(points: Floats, obstacles: Obstacles) -> list[int]:
    """List the segments of a line that pass through a face."""
    return np.unique(obstacles.crossings(points)[0].segments).tolist()


def _untangled(line: Floats, span: Span, obstacles: Obstacles) -> Floats:
    """Replace each part of a line that passes through something by a short detour."""
    for _ in range(MAX_DETOURS):
        if not (crossed := _crossed(line, obstacles)):
            return line
        first = crossed[0]
        for last, margin in product(
            (*crossed[:4], crossed[-1]), (span.clearance + 0.3 * span.step, span.clearance)
        ):
            found = route(line[first], line[last + 1], span.up, margin, obstacles, is_lifted=False)
            if found is not None:
                line = np.vstack((line[:first], found, line[last + 2 :]))
                break
        else:
            break
    raise NoRest(_inside_message(line[[0, -1]], obstacles) or _blocked_message(line, obstacles))


def _inside_message(exits: Floats, obstacles: Obstacles) -> str:
    """Return the message for an end inside a solid, or "". One that holds both ends is a room."""
    first, second = (ends.enclosing(point, obstacles) for point in exits)
    if not (inside := set(first) ^ set(second)):
        return ""
    smallest = min(inside, key=norm(obstacles.highs - obstacles.lows).item)
    name = obstacles.members[smallest].name
    return f'has an anchor inside "{name}". Move it out, or give it an Offset'
