"""From what is asked of a span, and how it lay before, to its rest."""

import math
from collections.abc import Generator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..solution import unit
from . import draping, ends, lines
from .lines import length_of, norm
from .obstacles import Obstacles
from .patch import Tubes
from .settling import MAX_STEPS, Start, settle
from .span import NoRest, Restless, Span, State, TooShort

# In a drag, the route that the length counts from changes at most so much faster than the anchors
# move. It would otherwise jump as the straight line sweeps on to an obstacle.
CATCHING_UP = 2
# A span that finds no rest is dropped with other bends, so many times in all.
DROPS = 3


class Order(NamedTuple):
    """A span whose length is `scale` times that of its route, and `extra`."""

    span: Span
    """With the length that it would have in open air."""
    scale: float
    extra: float
    path: Floats | None = None
    """A route that is laid by hand."""
    roots: Floats | None = None
    """For a strand of a bundle, the two anchors that its ends are spread from."""

    def for_route(self, length: float) -> Span:
        """Return the span for a route of this length."""
        if not (own := self.scale * length + self.extra) > 0:
            raise NoRest("has no length")
        return self.span._replace(length=own)


class Rest(NamedTuple):
    state: State
    exits: Floats
    route: float
    """The length that its own was counted from."""


def rest_of(
    order: Order, last: Rest | None, obstacles: Obstacles, tubes: Tubes
) -> Generator[None, None, Rest]:
    """Settle a span, from its last rest if it has one. It yields between steps."""
    if not order.span.length > 0:
        raise NoRest("has no length")
    if order.roots is not None:
        order = order._replace(span=_out_of_walls(order.span, order.roots, obstacles))
    span, path = order.span, order.path
    way = draping.way_of(span, obstacles, is_laid=path is not None)
    if way.is_buried:
        raise NoRest(way.blocked)
    if last:
        try:
            start, route = _resumed(order, last, way, obstacles, tubes)
            return _rest(order, (yield from settle(start, obstacles)), way, route)
        except NoRest as error:
            if isinstance(error, TooShort) or (path is None and way.line is None):
                raise
    for _ in range((DROPS - 1) * (path is None)):
        with suppress(Restless):
            return (yield from _afresh(order, way, obstacles, tubes))
        order = order._replace(span=span._replace(seed=order.span.seed + 1))
    return (yield from _afresh(order, way, obstacles, tubes))


def _afresh(
    order: Order, way: draping.Way, obstacles: Obstacles, tubes: Tubes
) -> Generator[None, None, Rest]:
    span, path = order.span, order.path
    if path is None:
        start = draping.drop(order.for_route(route := way.length(span)), way, obstacles, tubes)
    else:
        line = draping.cleared(lines.between(path, span.start, span.end), span, way, obstacles)
        route = length_of(np.vstack((span.start, line[1:-1], span.end)))
        start = draping.lay(order.for_route(route), line, way, obstacles, tubes)
    # Another seed would lay it just the same, so it has the steps of all the drops at once.
    steps = MAX_STEPS * (1 if path is None else DROPS)
    return _rest(order, (yield from settle(start, obstacles, steps)), way, route)


def _resumed(
    order: Order, last: Rest, way: draping.Way, obstacles: Obstacles, tubes: Tubes
) -> tuple[Start, float]:
    """Return a start from the last rest, and the route that its length counts from."""

    def resume(route: float) -> tuple[Start, float]:
        return draping.resume(order.for_route(route), *last[:2], way, obstacles, tubes), route

    if order.path is not None:
        return resume(last.route)
    start, route = resume(_route_after(last, order.span, way, last.state.points))
    # It may have been lifted on to something new.
    lifted = route if start.is_warm else _route_after(last, order.span, way, start.state.points)
    return resume(lifted) if lifted > route else (start, route)


def _rest(order: Order, state: State, way: draping.Way, route: float) -> Rest:
    """A span that had to grow has been round a longer route."""
    length = length_of(state.points)
    if order.scale > 0 and length > 1.001 * order.for_route(route).length:
        route = (length - order.extra) / order.scale
    return Rest(state, way.exits, route)


def _route_after(last: Rest, span: Span, way: draping.Way, points: Floats) -> float:
    if way.line is None or not _takes(points, way.line):
        return last.route + math.dist(*way.exits) - math.dist(*last.exits)
    most = CATCHING_UP * norm(way.exits - last.exits).sum() or math.inf
    return min(max(way.length(span), last.route - most), last.route + most)


def _takes(points: Floats, route: Floats) -> bool:
    """Whether a line goes at least half as far from the chord as a route does, on that side."""
    if len(route) == 2:
        return True
    offsets, along = route - route[0], unit(route[-1] - route[0])
    offsets -= np.outer(offsets @ along, along)
    farthest = offsets[norm(offsets).argmax()]
    return ((points - route[0]) @ farthest).max() >= farthest @ farthest / 2


def _out_of_walls(span: Span, roots: Floats, obstacles: Obstacles) -> Span:
    centre = draping.way_of(span._replace(start=roots[0], end=roots[1]), obstacles, is_laid=True)
    pairs = zip(centre.exits, (span.start, span.end), strict=True)
    start, end = (ends.beside(origin, point, obstacles) for origin, point in pairs)
    return span._replace(start=start, end=end)
