"""The model of a cable that rests on things, or is laid by hand."""

import math

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.drape.lines import length_of
from ....solver.drape.obstacles import Obstacles
from ....solver.drape.patch import NO_TUBES
from ....styles import style_of
from ...data import limits, table
from ...data.context import EvalContext
from ...geometry import pile
from ...geometry.surroundings import Near
from ...sources import source_of
from ...sources.structures import is_tied
from ..colliding import Colliding
from ..elastic.physics import require_numbers
from ..model import Drawing, Given, Problem
from ..rod import Rod
from . import saved
from .problem import DrapeProblem, LaidProblem

LEAST_SEGMENTS = 8
_NOTHING = Near(Obstacles(()), "", np.empty(0, bool))


class Drape(Rod, Colliding):
    label = "Draped Cable"

    def applies(self) -> bool:
        is_draped = self.collides() or source_of(self).is_laid()
        return is_draped and not (is_tied(self) or style_of(self).stands)

    def effects(self) -> set[str]:
        if not self.settles():
            return {"collision"}
        unused = {"sliding"} if self.is_stiff() else {"sliding", "stiffness"}
        return super().effects() - unused | {"collision"}

    def settles(self) -> bool:
        return self.settle or not source_of(self).is_laid()

    def problem(self, given: Given, context: EvalContext) -> Problem:
        material, around = self.loading(given, context)
        around = around._replace(lift=self.outer_radius(context), seed=self.seed)
        require_numbers(*around.lift)
        stiff = self.bending_length * (material.bare_weight / material.weight) ** (1 / 3)
        if not self.settles():
            return LaidProblem(given, material, around, stiff, self.segments)
        self._check_size(given.table.shape[1])
        problem = DrapeProblem(given, material, around, stiff, self.segments)
        last, near, tubes = saved.read(self.cable), _NOTHING, NO_TUBES
        if self.collides():
            low, high = problem.reach = np.array(self._reach(problem, last, context))
            near, tubes = (
                self.near(low, high, context),
                pile.beneath(self.cable, low, high, context),
            )
        is_render = context.depsgraph is not None and context.depsgraph.mode == "RENDER"
        problem.surround(near, tubes, last, context.is_animated(self.cable), is_render)
        return problem

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        """The box and the radii are for the cables that lie on this one."""
        assert isinstance(problem, LaidProblem)
        drawing, figures = super(Rod, self).annotate(
            problem, self.joined(problem, drawing), context
        )
        points = drawing.lines[0].reshape(-1, 3)
        margin = 2 * problem.radii.max() + 0.1 * drawing.readouts.length.max() / self.segments
        box = np.concatenate((points.min(axis=0) - margin, points.max(axis=0) + margin))
        return drawing, figures | {"box": box.tolist(), "radii": problem.radii.tolist()}

    def keep(self, problem: Problem) -> None:
        if isinstance(problem, DrapeProblem):
            saved.write(self.cable, problem.result())

    def hint(self, context: EvalContext) -> str:
        if self.has_stroke() and not source_of(self).is_laid():
            return "The line that it was laid along is in effect between two anchors only"
        return super().hint(context)

    def _check_size(self, spans: int) -> None:
        most = limits.MAX_SEGMENTS_DRAPED_AS_ONE
        if not LEAST_SEGMENTS <= self.segments <= most:
            raise limits.TooLarge(
                f"A draped cable takes {LEAST_SEGMENTS} to {most:,} segments, not {self.segments:,}"
            )
        if (count := spans * self.lines * self.segments) > limits.MAX_DRAPED_SEGMENTS:
            raise limits.TooLarge(
                f"A draped cable can have {limits.MAX_DRAPED_SEGMENTS:,} segments in all, and "
                f"this has {count:,}"
            )

    def _reach(
        self, problem: DrapeProblem, last: saved.Saved, context: EvalContext
    ) -> tuple[Floats, Floats]:
        """The box that the cable cannot leave, though it has to climb what is in its way."""
        ends = problem.strands[: table.END.stop].T.reshape(-1, 3)
        low, high = ends.min(axis=0), ends.max(axis=0)
        length = max(order.span.length for order in problem.orders) + 50 * problem.radii.max()
        length = max((length, *(length_of(each.rest.state.points) for each in last.strands)))
        if not math.isfinite(length):
            raise CatenaryError("The cable's length is not a number")
        survey, up = self.survey(context), problem.orders[0].span.up
        rows = survey.within(low, high)
        tops = np.maximum(survey.lows[rows] * up, survey.highs[rows] * up).sum(axis=1)
        climb = min(tops.max(initial=-np.inf) - (ends @ up).min(), 12 * length)
        margin = length + max(climb, 0)
        return low - margin, high + margin
