"""Shares a wound strand's length among its free stretches: the parts between windings.

Friction lets no length through a winding, so the solver could not do that by pulling.
"""

import math

import numpy as np

from ..arrays import Floats
from ..collision.obstacles import Obstacles
from ..collision.patch import Tubes
from ..general.strands import StrandLine
from ..lines import between, distances_along, length_of, norm
from . import dropping
from .span import NoRest, Span

# The slack that a stretch always keeps, as a fraction of its taut length, so that it can settle.
LEFT_OVER = 0.015
# The rays that `drawn_in` casts in one batch. More would be long, and meet too many boxes.
AT_ONCE = 24


class Stretches:
    """The free stretches of a wound line, whose ends or windings may have been moved."""

    def __init__(
        self, line: StrandLine, span: Span, obstacles: Obstacles, before: Floats | None = None
    ) -> None:
        """Measure each stretch's slack. `before` are the points at rest, if anything has moved."""
        is_wound, steps = line.wound_radii() > 0, norm(np.diff(line.points, axis=0))
        self._lengths = line.shares * np.median((steps / line.shares)[is_wound | ~is_wound.any()])
        edges = (
            np.flatnonzero(np.diff(np.concatenate(((1,), is_wound, (1,))))).reshape(-1, 2).tolist()
        )
        self._free, self._line = [slice(*each) for each in edges], line
        goals = line.points.copy()
        goals[0], goals[-1] = span.start, goals[-1] if span.is_free else span.end
        before, tips = goals if before is None else before, np.array(edges, int).reshape(-1, 2).T
        self.gains = norm(goals[tips[1]] - goals[tips[0]]) - norm(before[tips[1]] - before[tips[0]])
        """How much the distance between the ends of each stretch has grown."""
        had = np.array([self._lengths[each].sum() for each in self._free])
        taut = [length_of(drawn_in(before[a : b + 1], math.inf, obstacles)) for a, b in edges]
        self._spare = had - taut - self.gains
        if span.is_free and not is_wound[-1]:
            self.gains[-1], self._spare[-1] = 0, had[-1] / 2
        for first, last in edges:  # A jump would pull so hard that the strand was let out.
            points = self._line.points.copy()
            points[first : last + 1] = between(points[first : last + 1], goals[first], goals[last])
            has_jumped = norm(points - self._line.points).max() > span.step
            if has_jumped and not len(obstacles.crossings(points)[0].faces):
                self._line = line._replace(points=points)

    def fitted(
        self, span: Span, follows: bool, obstacles: Obstacles, tubes: Tubes, may_bend: bool = True
    ) -> StrandLine:
        """Return the line with the span's length. The windings keep theirs while there is slack.

        With `follows`, the length follows the route and each stretch keeps its slack. Otherwise
        they share it. With `may_bend`, a large gain becomes new bends, which adds points.
        """
        if not self._free:
            return self._line
        lengths = self._lengths.copy()
        changes = self.gains.copy() if follows else (-self._spare).clip(0) * (self.gains > 0)
        spare, excess = (self._spare + changes).clip(0), lengths.sum() + changes.sum() - span.length
        longest = int(np.argmax([lengths[each].sum() for each in self._free]))
        short = min(excess - spare.sum(), changes.sum())
        if not (follows or span.stretches) and short > LEFT_OVER * span.step:
            raise NoRest(
                f"is too short by {short:.3g}, since its turns cannot slip. Make it longer"
            )
        if excess > 0:
            changes -= spare * min(excess / (spare.sum() + 1e-300), 1)
        elif -excess < dropping.MOST_FED * span.step or not may_bend:
            changes[longest] -= excess
        else:
            return self._with_slack(self._free[longest], -excess, span, obstacles, tubes)
        for each, change in zip(self._free, changes.tolist(), strict=True):
            lengths[each] *= max(1 + change / lengths[each].sum(), LEFT_OVER)
        return self._line._replace(shares=lengths / lengths.sum())

    def _with_slack(
        self, part: slice, extra: float, span: Span, obstacles: Obstacles, tubes: Tubes
    ) -> StrandLine:
        """Lengthen one stretch by bends on the ground, or evenly if none of it lies there."""
        points, own = self._line.points, self._line.points[part.start : part.stop + 1]
        length = length_of(own) + extra
        inner = span._replace(length=length, segments=math.ceil(length / span.step))
        own = dropping.with_slack(own, inner, obstacles, tubes)
        steps, wound = norm(np.diff(own, axis=0)), self._line.wound_radii()
        lengths, wound = (
            np.concatenate((each[: part.start], new, each[part.stop :]))
            for each, new in ((self._lengths, steps * length / steps.sum()), (wound, 0 * steps))
        )
        points = np.vstack((points[: part.start], own, points[part.stop + 1 :]))
        return StrandLine(points, lengths / lengths.sum(), 0 * lengths, wound)


def drawn_in(line: Floats, wanted: float, obstacles: Obstacles) -> Floats:
    """Shorten a line by up to `wanted`, as a pull at its start would: nearest slack first."""
    along, corners, reached = distances_along(line), [0], 0
    while wanted > 0 and reached < len(line) - 1:
        ahead, corner = np.arange(reached + 1, min(reached + 1 + AT_ONCE, len(line))), corners[-1]
        is_clear = obstacles.ray_cast(line[[corner] * len(ahead)], line[ahead]) == 1
        is_clear[0] |= reached == corner
        seen = np.append(reached, ahead[np.logical_and.accumulate(is_clear)])
        gains = along[seen] - along[corner] - norm(line[seen] - line[corner])
        reached = int(
            seen[min(np.searchsorted(np.maximum.accumulate(gains), wanted), len(seen) - 1)]
        )
        if gains.max() >= wanted:
            break
        if not is_clear.all():
            corners.append(reached)
            wanted -= gains[-1]
    return np.vstack((line[[each for each in corners if each < reached]], line[reached:]))
