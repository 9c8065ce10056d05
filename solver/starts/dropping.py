"""Lowers a taut route until it has the span's length, and lays what is left over in bends."""

from itertools import product

import numpy as np

from .. import lines
from ..arrays import Flags, Floats
from ..collision.obstacles import Obstacles
from ..collision.patch import Tubes
from ..general.strands import StrandLine
from ..lines import cross, distances_along, dot, left_of, length_of, norm, unit
from . import piles
from .span import Span

# How far above the ground a line starts, in its finest segments, so that it cuts no corner.
HOVER = 0.1
# The height of an obstacle that slack may lie over, in mean segments. A higher one is a wall.
CLIMB = 1.5
# A line counts as straight if its bends take up less than this fraction of its slack.
STRAIGHT = 0.01
# In mean segments: a rest that gains more length than this is laid anew, with new bends.
MOST_FED = 3
# The size of the bends that are widened to take up new length, in turning radii.
BEND = 2.5
# The most that a bend is pushed out, as a multiple of its present depth.
MOST_WIDENED = 4

# The shortest and the longest wavelength of the bends in slack, in turning radii.
WAVES = 14, 55
# The least and the greatest radius of a loop, in turning radii.
LOOPS = 2.2, 3.6
# The greatest fraction of the slack that loops take up, so that some is left for bends.
LOOPED = 0.7
_SWINGS = np.linspace(0, 1, 33)[:, None] ** 1.5 * 3.2


class _Curtain:
    """A line and the height of the ground below it, unrolled into one vertical plane."""

    def __init__(
        self, points: Floats, tops: Floats, span: Span, obstacles: Obstacles, tubes: Tubes
    ) -> None:
        """Find the ground by casting rays down from the heights `tops` above the points."""
        up, self.span, lift = span.up, span, span.clearance + HOVER * span.finest
        heights = points @ up
        self.plan = points - heights[:, None] * up
        # A plumb line would have no extent.
        steps = np.maximum(norm(np.diff(self.plan, axis=0)), 0.1 * norm(np.diff(points, axis=0)))
        self.across = np.concatenate(((0,), (steps + 1e-9 * span.step).cumsum()))
        above = self.plan + tops[:, None] * up
        ground = tops - span.length * obstacles.ray_cast(above, above - span.length * up) + lift
        ground = np.maximum(ground, piles.heights(above, tubes, span, span.length))
        # Each height also counts beside its own place, or a segment could cut a corner.
        ground[1:-1] = np.maximum(np.maximum(ground[:-2], ground[2:]), ground[1:-1])
        self.ground = np.minimum(ground, tops + lift)
        self.ground[[0, -1]] = heights[[0, -1]]

    def heights(self, curvature: float) -> Floats:
        """Return the heights of parabolas of one curvature, hung between the ground's peaks."""
        bowl = curvature * (self.across - self.across[-1] / 2) ** 2
        hull = lines.upper_hull(np.column_stack((self.across, self.ground - bowl)).tolist())
        return np.interp(self.across, *hull.T) + bowl

    def line(self, curvature: float) -> Floats:
        """Return the points of the line that hangs with a curvature."""
        return self.plan + self.heights(curvature)[:, None] * self.span.up

    def line_of(self, length: float, most: float) -> Floats:
        """Return the line of about this length, by searching the curvatures up to `most`."""
        low, high = 0.0, most
        short, long = (length_of(self.line(each)) - length for each in (low, high))
        found = self.line(low)
        for _ in range(12 * (short < 0)):
            middle = low + (high - low) * min(max(short / (short - long), 0.15), 0.85)
            if abs(excess := length_of(found := self.line(middle)) - length) < 0.1 * self.span.step:
                break
            low, short, high, long = (
                (middle, excess, high, long) if excess < 0 else (low, short, middle, excess)
            )
        return found


def dropped(route: Floats, span: Span, obstacles: Obstacles, tubes: Tubes) -> Floats:
    """Lower a taut route to the span's length. What is left once it lies down becomes bends."""
    points, up = lines.fitted(route, _fine_segments(span.length, span), span.clearance / 2), span.up
    spare, shares = span.length - length_of(route), np.linspace(0, 1, len(points))[:, None]
    chord = route[-1] - route[0]
    if len(route) == 2:  # A bow gives it a side to buckle to, and opens a plumb fold.
        is_steep = np.linalg.norm(cross(chord, up)) < 0.2 * np.linalg.norm(chord) + span.step
        bow = min(max(spare, 0), 4 * _turning_radius(span)) * (0.6 if is_steep else 0.01)
        side = left_of(chord, -up) * (-1) ** span.seed
        bowed = points + bow * 4 * shares * (1 - shares) * side
        points = points if len(obstacles.crossings(bowed)[0].faces) else bowed
    curtain = _Curtain(points, points @ up, span, obstacles, tubes)
    if len(route) > 2:  # It stays at its corners at first, since it may go round them.
        corners = np.rint(distances_along(route) / length_of(route) * (len(points) - 1)).astype(int)
        curtain.ground[corners] = np.maximum(curtain.ground[corners], points[corners] @ up)
    curvature = _max_curvature(span)
    for _ in range(12):
        found = curtain.line(curvature)
        if length_of(found) >= span.length:
            return curtain.line_of(span.length, curvature)
        if (found @ up - curtain.ground < 0.01 * span.step)[2:-2].any():
            break
        curvature *= 3
    else:
        return curtain.line(curvature)
    return with_slack(found, span, obstacles, tubes)


def with_slack(line: Floats, span: Span, obstacles: Obstacles, tubes: Tubes) -> Floats:
    """Lengthen a line to the span's length, with bends that lie lowest and avoid walls."""
    h, up = span.step, span.up
    line = lines.fitted(line, _fine_segments(length_of(line), span), span.clearance / 2)
    is_lying = _lying(line, span, obstacles, tubes)
    stretches = np.flatnonzero(is_lying[1:] != is_lying[:-1]).reshape(-1, 2) + np.array((0, 1))
    spare = span.length - length_of(line)
    if not len(stretches) or spare < 0.5 * h:
        return line
    levels = np.array([(line[a + 1 : b] @ up).mean() for a, b in stretches])
    shares = np.diff(stretches)[:, 0] ** 2 * np.exp((levels.min() - levels) / (0.03 * span.length))
    shares *= shares > 0.15 * shares.max()

    parts, done = [], 0
    for number, ((first, last), share) in enumerate(zip(stretches, shares, strict=True)):
        if share:
            seed = span.seed * 31 + number
            extra = spare * share / shares.sum()
            bends = _bends(
                line[first : last + 1], extra, span._replace(seed=seed), obstacles, tubes
            )
            parts += [line[done:first], bends]
            done = last + 1
    return np.vstack([*parts, line[done:]])


def widened(line: StrandLine, span: Span, obstacles: Obstacles, tubes: Tubes) -> StrandLine:
    """Lengthen a line towards the span's length by widening the bends and loops that it lies in."""
    points, along = line.points, distances_along(line.points)
    if span.length - along[-1] < span.step / 2:
        return line
    is_lying = _lying(points, span, obstacles, tubes)
    apart = abs(along[:, None] - along)
    window = (apart[:, ~is_lying].min(axis=1) / (2 * span.step)).clip(0, 1)[:, None]
    blur = np.exp(-0.5 * (apart / (BEND * _turning_radius(span))) ** 2) * np.gradient(along)
    blur /= blur.sum(axis=1, keepdims=True)
    tangents = unit(np.gradient(points, axis=0))
    sides = unit(cross(span.up, tangents))
    bulges = window * (blur @ (window * sides * dot(sides, points - blur @ points)[:, None]))
    raised, shifts = points + span.clearance * span.up, MOST_WIDENED * bulges
    room = obstacles.ray_cast(raised, raised + shifts + 2 * span.clearance * unit(shifts))
    shifts *= np.minimum(np.where(room < 1, room / 2, 1), blur @ room)[:, None]
    shares = np.linspace(0, 1, 33)
    lengths = np.maximum.accumulate([length_of(points + share * shifts) for share in shares])
    found = points + np.interp(span.length, lengths, shares) * shifts
    if len(obstacles.crossings(found)[0].faces):
        return line
    steps = norm(np.diff(found, axis=0))
    return line._replace(points=found, shares=steps / steps.sum())


def buckled(line: Floats, span: Span, obstacles: Obstacles) -> Floats:
    """Bow a straight line that is longer than its chord, so that it has a side to buckle to."""
    chord, along = line[-1] - line[0], distances_along(line)
    spare = span.length - float(norm(span.end - span.start))
    if span.is_free or spare <= 0 or along[-1] - norm(chord) > STRAIGHT * spare or len(line) < 3:
        return line
    bow = np.sin(np.pi * along / along[-1])[:, None] * 2 / np.pi * np.sqrt(spare * along[-1])
    side = left_of(chord, -span.up)
    for share, way in product((1, 0.3, 0.1, 0.01), (-span.up, side, -side, span.up + side / 4)):
        if not len(obstacles.crossings(found := line + share * bow * way)[0].faces):
            return found
    return line


def _lying(line: Floats, span: Span, obstacles: Obstacles, tubes: Tubes) -> Flags:
    """Mark the inner points that lie on the ground or on another cable."""
    depth = 1.5 * span.clearance + (HOVER + 0.5) * span.step
    is_lying = obstacles.ray_cast(line, line - depth * span.up) < 1
    is_lying |= np.isfinite(piles.heights(line, tubes, span, depth + span.clearance))
    is_lying[[0, -1]] = False
    return is_lying


def _bends(base: Floats, extra: float, span: Span, obstacles: Obstacles, tubes: Tubes) -> Floats:
    """Return a meandering line along `base` that is longer by `extra` and stays between walls."""
    up, h, along = span.up, span.step, distances_along(base)
    run, climb = along[-1], CLIMB * h
    ahead = lines.at(along + 2 * h, along, base) - lines.at(along - 2 * h, along, base)
    sides = left_of(ahead, -up)
    sides = unit(sides - np.outer(sides @ up, up))
    # How far it can go to the left and to the right: to a wall, or to where the ground ends.
    raised = base + climb * up * obstacles.ray_cast(base, base + 2 * climb * up)[:, None]
    widest = (extra + run) / 2
    rooms = [_room(raised, way, widest, span, obstacles) for way in (sides, -sides)]

    length, tries = run + extra, []
    for _ in range(8):
        count = _fine_segments(length, span)
        x, y = wander(run, length, _turning_radius(span), count, span.seed)
        left, right = (np.interp(x, along, room) for room in rooms)
        y = between_walls(y, left, right, 2 * _turning_radius(span) * count / length)
        room = np.where(y > 0, left, right) + 1e-9 * h
        y /= (1 + (y / room) ** 8) ** 0.125
        beyond = x - x.clip(0, run)
        forward = np.where(beyond[:, None] > 0, cross(sides[-1], up), cross(sides[0], up))
        offsets = y[:, None] * lines.at(x, along, sides) + beyond[:, None] * forward
        found, tops = lines.at(x, along, base) + offsets, lines.at(x, along, raised)
        found -= offsets * (1 - obstacles.ray_cast(tops, tops + 1.2 * offsets))[:, None]
        missing = run + extra - length_of(found)
        # One that is too long is drawn in smoothly, but one that is too short would crinkle.
        tries.append((max(5 * missing, -missing), found, tops))
        if tries[-1][0] < h:
            break
        length = min(max(length + missing + 0.4 * h, run + extra / 4), 2 * (run + extra))
    _, found, tops = min(tries, key=lambda each: each[0])
    curtain = _Curtain(found, tops @ up, span, obstacles, tubes)
    return curtain.line(_max_curvature(span))


def _room(raised: Floats, ways: Floats, most: float, span: Span, obstacles: Obstacles) -> Floats:
    """Return how far a line can move from each point along `ways` before it nears a wall."""
    room = (
        most * obstacles.ray_cast(raised, raised + most * ways) - span.clearance - 0.7 * span.step
    )
    places = np.arange(len(room))
    # The room narrows gradually before an obstacle, and widens gradually after it.
    slope = 1.5 * span.length / _fine_segments(span.length, span) * places
    before = np.minimum.accumulate(room - slope) + slope
    after = np.minimum.accumulate((room + slope)[::-1])[::-1] - slope
    return np.maximum(np.minimum(before, after), 0)


def _turning_radius(span: Span) -> float:
    """Estimate the tightest radius in which a span can lie still."""
    return max(span.bending_length, span.step, 2 * span.radius)


def _max_curvature(span: Span) -> float:
    """Return the greatest curvature with which a span starts to hang from an edge."""
    return 1 / (2.5 * max(span.bending_length, span.finest, 2 * span.radius))


def _fine_segments(length: float, span: Span) -> int:
    """Return how many segments resolve a line as finely as the span's own could."""
    return int(length / min(span.finest, span.step / 2)) + 8


def wander(run: float, length: float, turn: float, count: int, seed: int) -> tuple[Floats, Floats]:
    """Return x and y of `count` points on a random line of some length, from (0, 0) to (run, 0).

    Its heading is smooth noise, with a whole turn added for each loop. `turn` is its tightest
    radius.
    """
    chance = np.random.RandomState(seed % 2**32)  # Its numbers are the same in every numpy.
    places = (np.arange(count - 1) + 0.5) * (length / (count - 1))
    waves = np.geomspace(*WAVES, 5) * turn * chance.uniform(0.8, 1.25, 5)
    waves *= min(1, 1.6 * length / waves[2])
    phases, sizes = chance.uniform(0, 2 * np.pi, 5), chance.uniform(0.4, 1, 5) * np.sqrt(waves)
    noise = np.sin(2 * np.pi * places[:, None] / waves + phases) @ sizes
    window = _smoothstep(np.minimum(places, length - places) / min(3 * turn, length / 4))
    noise = (noise - noise @ window / window.sum()) * window
    noise /= max(np.sqrt(np.mean(noise**2) * 2), 1e-300)

    looping, spare = np.zeros(count - 1), LOOPED * (length - run)
    cells = max(int(length / (2.6 * np.pi * LOOPS[1] * turn)), 0)
    for cell in chance.permutation(cells):
        around = 2.5 * np.pi * turn * chance.uniform(*LOOPS)
        if around < spare and chance.uniform() < 0.8:
            spare -= around
            first = cell * length / cells + chance.uniform() * (length / cells - around)
            share = ((places - first) / around).clip(0, 1)
            looping += chance.choice((-2, 2)) * np.pi * (share + _smoothstep(share)) / 2
            noise *= 1 - np.sin(np.pi * share) ** 0.5 * (share < 1)

    reaches = np.minimum.accumulate(np.cos(_SWINGS * noise + looping).mean(axis=1)) * length
    headings = np.interp(-run, -reaches, _SWINGS[:, 0]) * noise + looping
    line = np.concatenate(((0,), np.exp(1j * headings).cumsum())) * (length / (count - 1))
    line += (run - line[-1]) * np.linspace(0, 1, count)
    return line.real, line.imag


def between_walls(across: Floats, left: Floats, right: Floats, spread: float) -> Floats:
    """Shift bends sideways until they about fit between walls, and keep their shapes.

    Each shift fades over `spread` points.
    """
    half = min(int(3 * spread), (len(across) - 1) // 2)
    bell = np.exp(-0.5 * (np.arange(-half, half + 1) / spread) ** 2)
    held = _smoothstep(
        np.minimum(*(np.arange(len(across))[::way] for way in (1, -1))) / (2 * spread)
    )
    for _ in range(12):
        excess = across - across.clip(-0.8 * right, 0.8 * left)
        across = across - held * np.convolve(excess, bell / bell.sum(), "same")
    return across


def _smoothstep(shares: Floats) -> Floats:
    shares = shares.clip(0, 1)
    return shares * shares * (3 - 2 * shares)
