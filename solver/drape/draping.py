"""The three starts of a span: its taut route, a line that is laid by hand, and an earlier rest."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from . import ends, lines, piles, start
from .lines import length_of, norm
from .obstacles import Obstacles
from .patch import Tubes
from .route import route
from .settling import Start
from .span import NoRest, Span, State, TooShort

MOST_REPAIRS = 40
# Anchors that have both moved by this share of the length take the cable along.
CARRIED = 0.25


class Way(NamedTuple):
    """How a span gets from anchor to anchor."""

    exits: Floats
    """(2, 3): where it comes clear of the surfaces at its anchors."""
    line: Floats | None
    """The taut route between those, if there is one."""
    blocked: str = ""
    """Otherwise why not."""
    is_buried: bool = False
    """An anchor is inside a solid, so there is no way at all."""

    def length(self, span: Span) -> float:
        """Return the length from anchor to anchor."""
        inner = () if self.line is None else self.line[1:-1]
        return length_of(np.vstack((span.start, *inner, span.end)))


def way_of(span: Span, obstacles: Obstacles, is_laid: bool = False) -> Way:
    """Find the exits, and the route. A span that is laid by hand needs none."""
    radius, anchors = span.clearance, (span.start, span.end)
    depth = ends.depth_allowed(radius, math.dist(*anchors))
    choices = [
        ends.exits(anchor, outward, radius, depth, span.up, obstacles)
        for anchor, outward in zip(anchors, span.outward, strict=True)
    ]
    likeliest = np.array([each[0] for each in choices])
    if is_laid:
        return Way(likeliest, None)
    for first, last in product(*choices):
        if (line := route(first, last, span.up, radius, obstacles, is_lifted=True)) is not None:
            return Way(np.array((first, last)), line)
    inside = _inside(likeliest, obstacles)
    return Way(likeliest, None, inside or _blocked(likeliest, obstacles), bool(inside))


def drop(span: Span, way: Way, obstacles: Obstacles, tubes: Tubes) -> Start:
    """Let a span fall from its route."""
    if way.line is None:
        raise NoRest(way.blocked)
    if span.length < (needed := way.length(span)) * (1 - 1e-6) and not span.is_free:
        raise TooShort(f"is too short for its route, which takes {needed:.4g}")
    tubes, line = piles.clear_of_anchors(tubes, span), way.line
    if span.is_free and span.length < needed:
        along = lines.distances_along(line)
        line = lines.at(np.append(along[along < span.length], span.length), along, line)
        way = way._replace(exits=line[[0, -1]])
        span = span._replace(end=line[-1])
    return _from_line(start.dropped(line, span, obstacles, tubes), span, way, obstacles, tubes)


def cleared(path: Floats, span: Span, way: Way, obstacles: Obstacles) -> Floats:
    """Take a line that may touch surfaces, or cut into them, out of those."""
    line = lines.fitted(path, 2 * span.segments, span.clearance / 2)
    line = ends.off_surfaces(line, span.clearance, span.up, obstacles)
    line[[0, -1]] = way.exits
    return _untangled(line, span, obstacles)


def lay(span: Span, line: Floats, way: Way, obstacles: Obstacles, tubes: Tubes) -> Start:
    """Start from a line between the exits that crosses nothing."""
    tubes = piles.clear_of_anchors(tubes, span)
    if span.length > length_of(line) + 2 * span.step:
        line = start.with_slack(line, span, obstacles, tubes)
    return _from_line(line, span, way, obstacles, tubes)


def resume(
    span: Span, state: State, last_exits: Floats, way: Way, obstacles: Obstacles, tubes: Tubes
) -> Start:
    """Go on from an earlier rest. Its anchors pull it to where they are now."""
    tubes, points = piles.clear_of_anchors(tubes, span), state.points
    moves = way.exits - last_exits
    if norm(moves).min() > CARRIED * span.length:
        points, last_exits = points + moves.mean(axis=0), last_exits + moves.mean(axis=0)
    buried = np.maximum(norm(last_exits - points[[0, -1]]), _buried(span, way))
    exposed = _exposed(span, buried)
    pulled = range(2 - span.is_free)
    is_hindered = (obstacles.reach(last_exits, way.exits) < 1)[pulled].any()
    is_longer = span.length > length_of(points) + 3 * span.step
    if len(points) == span.segments + 1 and not (is_hindered or is_longer):
        points = piles.on_top(points, tubes, span, is_new=False)
        if not _crossed(points, exposed, obstacles):
            return Start(span, state._replace(points=points), tubes, exposed, is_warm=True)

    counts = _exposed(span._replace(segments=len(points) - 1), buried)
    inner = points[max(counts.start, 1) : min(counts.stop + 1, len(points) - 1)]
    line = np.vstack((way.exits[0], inner, points[-1] if span.is_free else way.exits[1]))
    if span.is_free:
        span, way = span._replace(end=line[-1]), way._replace(exits=line[[0, -1]])
    return lay(span, _untangled(line, span, obstacles), way, obstacles, tubes)


def _from_line(line: Floats, span: Span, way: Way, obstacles: Obstacles, tubes: Tubes) -> Start:
    """Settle from a line between the exits."""
    exposed = _exposed(span, _buried(span, way))
    first, last = exposed.start, span.segments - exposed.stop
    leads = [lines.evenly(np.array((span.start, line[0])), max(first, 1))[:first]]
    leads += [lines.evenly(np.array((span.end, line[-1])), max(last, 1))[:last][::-1]]
    # A segment at a buried anchor needs its whole length, so it takes the line's first piece too.
    along = lines.distances_along(line)
    cuts = (np.array((first, last)) * span.step - _buried(span, way)).clip(0, along[-1] / 4)
    places = along[(along > cuts[0]) & (along < along[-1] - cuts[1])]
    line = lines.at(np.concatenate(((cuts[0],), places, (along[-1] - cuts[1],))), along, line)
    for _ in range(4):
        line = lines.fitted(line, len(exposed), span.clearance)
        lifted = piles.on_top(line, tubes, span, is_new=True)
        for each in (lifted, line):
            if not _crossed(each, range(len(exposed)), obstacles):
                state = State.unloaded(np.vstack((leads[0], each, leads[1])), span.length)
                return Start(span, state, tubes, exposed, is_warm=False)
        line = _untangled(line, span, obstacles)
    raise NoRest("cannot find its way with so few Segments")


def exposed_of(span: Span, obstacles: Obstacles) -> range:
    """Return the segments that are clear of the surfaces at the anchors."""
    return _exposed(span, _buried(span, way_of(span, obstacles, is_laid=True)))


def _buried(span: Span, way: Way) -> Floats:
    return norm(way.exits - (span.start, span.end))


def _exposed(span: Span, buried: Floats) -> range:
    """The segments that are clear of the surfaces at the anchors."""
    first, last = np.ceil(1.5 * buried / span.step - 1e-9).clip(0, span.segments // 4).astype(int)
    return range(first, span.segments - last * (not span.is_free))


def _crossed(points: Floats, exposed: range, obstacles: Obstacles) -> list[int]:
    hits, _ = obstacles.crossings(points[exposed.start : exposed.stop + 1])
    return (np.unique(hits.segments) + exposed.start).tolist()


def _untangled(line: Floats, span: Span, obstacles: Obstacles) -> Floats:
    """Take each stretch that passes through something the shortest way past it."""
    for _ in range(MOST_REPAIRS):
        if not (crossed := _crossed(line, range(len(line) - 1), obstacles)):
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
    raise NoRest(_inside(line[[0, -1]], obstacles) or _blocked(line, obstacles))


def _inside(exits: Floats, obstacles: Obstacles) -> str:
    """Name a solid that holds one end and not the other. One that holds both is a room."""
    first, second = (ends.enclosing(point, obstacles) for point in exits)
    if not (inside := set(first) ^ set(second)):
        return ""
    smallest = min(inside, key=norm(obstacles.highs - obstacles.lows).item)
    return f'has an anchor inside "{obstacles.members[smallest].name}". Move it out, or offset it'


def _blocked(line: Floats, obstacles: Obstacles) -> str:
    hits, faces = obstacles.crossings(line)
    names = [f' "{obstacles.members[owner].name}"' for owner in faces.owners[hits.faces[:1]]]
    return f"finds no way past{''.join(names)}. Move an anchor, or lay it by hand"
