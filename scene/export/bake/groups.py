"""Cables that are stepped together: at once in open air, or strand by strand if they collide."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from ....solver.arrays import Floats
from ....solver.drape import draping, piles
from ....solver.drape.boxes import around
from ....solver.drape.patch import NO_TUBES, Tubes
from ....solver.motion.passage import Passage, Scenery
from ....solver.motion.stepping import MOST_STRAIN, Conditions, Motion
from ....solver.motion.strands import Moment, Unfollowed
from ....solver.rod.problem import norm
from ...data.context import EvalContext
from . import moments
from .poses import Fault
from .swinger import Swinger

# An anchor jumps if, within a frame, its speed changes by so many times √(g × length).
JUMP = 5
Beneath = tuple[Tubes, Tubes]
"""The cables that one lies on, on the last frame and on this."""


class Group:
    """Cables of one model and one gravity, with as many nodes."""

    def __init__(
        self,
        swingers: Sequence[Swinger],
        conditions: Conditions,
        beneath: Beneath | None,
        context: EvalContext,
    ) -> None:
        """With `beneath`, it is one cable, which collides."""
        self.swingers, self._conditions = swingers, conditions
        self._firsts = np.cumsum([0, *(each.rows for each in swingers)])
        moment, is_free = moments.read(swingers, conditions.gusts > 0, context)
        # A route, or the stiffness, gives it another length than a limp one in open air has.
        solved = np.concatenate([each.solved.length for each in swingers])
        is_exact = np.concatenate([each.solved.status == 0 for each in swingers])
        self._extra = (solved - moment.length) * (is_exact & (moment.compliance == 0))
        self._moment = self._first = moment = self._checked(moment)
        self._moves, self._growth = np.zeros(moment.ends.shape), np.zeros(len(solved))
        self._parts = [slice(n, n + 1) for n in range(len(solved))] if beneath else [slice(None)]
        self._nearby = nearby = swingers[0].problem.nearby() if beneath else None
        self._exposed = (
            [
                range(self._scaled(own.start), self._scaled(own.stop))
                for own in (draping.exposed_of(span, nearby.obstacles) for span in nearby.spans)
            ]
            if nearby
            else []
        )

        points = np.concatenate([each.points for each in swingers])
        tensions = np.concatenate([each.tensions() for each in swingers]) / self._weights()
        self._motions: list[Motion] = []
        for part, passage in zip(self._parts, self._passages(points, points, beneath), strict=True):
            with self._blaming(part):
                given = points[part], tensions[part], is_free[part], moment.take(part)
                self._motions.append(Motion(*given, conditions, passage))
            points[part] = self._motions[-1].points
        self._points = points
        for swinger, own in zip(swingers, np.split(points, self._firsts[1:-1]), strict=True):
            swinger.start_at(own)
            swinger.record(own, context)

    def carry(self, earlier: Sequence[Floats | None], seconds: float, frame_seconds: float) -> None:
        """Start at the speed of the anchors, from each cable's `ends` on the frame before."""
        ends, rows = self._moment.ends, np.split(self._moment.ends, self._firsts[1:-1])
        pairs = zip(earlier, rows, strict=True)
        before = [own if last is None or last.shape != own.shape else last for last, own in pairs]
        moves = ends - np.concatenate(before)
        is_free = ~(ends[:, 1] - ends[:, 0]).any(axis=1)
        moves[is_free, 1] = moves[is_free, 0]
        self._moves = moves * ~self._jumps(moves, frame_seconds)[:, None, None]  # That was a cut.
        for part, motion in zip(self._parts, self._motions, strict=True):
            motion.carry(self._moves[part] / seconds)

    def advance(
        self, seconds: float, frame_seconds: float, beneath: Beneath | None, context: EvalContext
    ) -> None:
        """Go on to this frame. Its cables have been read."""
        for swinger in self.swingers:
            if swinger.problem.rows != swinger.rows:
                raise Fault(swinger.cable, "The number of spans changes")
        moment = self._checked(moments.read(self.swingers, self._conditions.gusts > 0, context)[0])
        moves = moment.ends - self._moment.ends
        if (jumps := self._jumps(moves - self._moves, frame_seconds)).any():
            far = np.maximum(norm(moves), norm(self._moves))[jumps.argmax()].max()
            cause = f"has an anchor that jumps by {far:.3g} in one frame. Bake each side of a cut"
            raise self._fault(int(jumps.argmax()), f"{cause} by itself, or ease the move")
        self._moment, self._moves, points = moment, moves, self._points.copy()
        self._growth = np.maximum(self._growth, np.abs(moment.length / self._first.length - 1))
        passages = self._passages(self._points, points, beneath)
        for part, motion, passage in zip(self._parts, self._motions, passages, strict=True):
            with self._blaming(part):
                motion.advance(moment.take(part), seconds, passage)
            points[part] = motion.points
        self._points = points
        for swinger, own in zip(self.swingers, np.split(points, self._firsts[1:-1]), strict=True):
            swinger.record(own, context)

    def entered(self) -> str:
        """Name an obstacle that the cable was pushed through, if there is one."""
        return next(filter(None, (motion.entered for motion in self._motions)), "")

    def growths(self) -> list[float]:
        """Return by what share each cable's length has changed, or 0 if it has held."""
        most = np.maximum.reduceat(self._growth, self._firsts[:-1])
        return (most * (most > MOST_STRAIN)).tolist()

    def _weights(self) -> Floats:
        problems = [each.problem for each in self.swingers]
        return problems[0].cut(problems).weight[:, None]

    def _scaled(self, segments: int) -> int:
        assert self._nearby
        return segments * (self.swingers[0].places.shape[1] - 1) // self._nearby.spans[0].segments

    def _checked(self, moment: Moment) -> Moment:
        moment = moment._replace(length=moment.length + self._extra)
        is_usable = moment.length > 0
        for each in moment:
            is_usable &= np.isfinite(each).reshape(len(each), -1).all(axis=1)
        if not is_usable.all():
            raise self._fault(
                int(is_usable.argmin()), "has no length, or a setting that is no number"
            )
        return moment

    def _jumps(self, changes: Floats, frame_seconds: float) -> np.ndarray:
        """Slow motion plays no part: it is what the animator sees that jumps."""
        most = JUMP * np.sqrt(self._conditions.gravity * self._moment.length) * frame_seconds
        return norm(changes).max(axis=1) > most

    def _passages(
        self, before: Floats, after: Floats, beneath: Beneath | None
    ) -> Iterator[Passage | None]:
        """Each strand lies on the earlier ones, whose rows of `after` are filled in by then."""
        last, nearby = self._nearby, self.swingers[0].problem.nearby()
        if not (beneath and last and nearby):
            yield None
            return
        self._nearby, scenery = nearby, Scenery(last.obstacles, nearby.obstacles)
        for row, span in enumerate(nearby.spans):
            low, high = around(before[row].min(axis=0), before[row].max(axis=0), span.length)
            is_near = ((after[:row].min(axis=1) < high) & (after[:row].max(axis=1) > low)).all(1)
            rows = np.flatnonzero(is_near).tolist()
            first, second = (
                tubes.joined(
                    NO_TUBES, *(Tubes.along(lines[n], nearby.spans[n].radius) for n in rows)
                )
                for tubes, lines in zip(beneath, (before, after), strict=True)
            )
            kept = piles.are_clear(second, span)
            tubes = first.take(kept), second.take(kept)
            yield Passage(scenery, tubes, span.clearance, self._exposed[row])

    @contextmanager
    def _blaming(self, part: slice) -> Iterator[None]:
        try:
            yield
        except Unfollowed as error:
            raise self._fault((part.start or 0) + error.row, str(error)) from None

    def _fault(self, row: int, cause: str) -> Fault:
        number = int(np.searchsorted(self._firsts, row, "right")) - 1
        swinger = self.swingers[number]
        spans = swinger.problem.given.table.shape[1]
        span = (row - self._firsts[number]) * spans // swinger.rows
        return Fault(swinger.cable, f"{f'Span {span}' if spans > 1 else 'The cable'} {cause}")
