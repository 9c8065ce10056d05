"""The model of a cable that resists bending."""

import math

import numpy as np

from ....saved_format import TENSION
from ....solver import CatenaryError, Status
from ....styles import style_of
from ....styles.style import OuterRadius
from ...data import limits, record, table
from ...data.context import EvalContext
from ...data.stiffness import Stiffness
from ...sources import joints, source_of
from ...sources.structures import is_tied
from ..elastic import Elastic
from ..elastic.physics import Material
from ..elastic.problem import Surroundings
from ..model import Drawing, Given, Problem, run_attributes
from .problem import RodProblem, RunningProblem

_NO_FLOOR = -math.inf, OuterRadius(0)
_CALM = Surroundings((0, 0, 0), *_NO_FLOOR, free_end=False, seed=0, loads=(), terrain=("", 0))


class Rod(Elastic, Stiffness):
    label = "Stiff Cable"

    def applies(self) -> bool:
        return self.is_stiff() and not (is_tied(self) or style_of(self).stands)

    def effects(self) -> set[str]:
        return super().effects() - {"floor"} | {"stiffness"}

    def is_planar(self) -> bool:
        return False

    def problem(self, given: Given, context: EvalContext) -> Problem:
        if (count := given.table.shape[1] * self.lines) > limits.MAX_STIFF_SPANS:
            raise limits.TooLarge(
                f"A stiff cable can have {limits.MAX_STIFF_SPANS:,} spans, counting each strand, "
                f"and this has {count:,}"
            )
        if not source_of(self).has_end_handles:
            given = _one_way(given)
        return RodProblem(given, *self.loading(given, context), self.bending_length)

    def loading(self, given: Given, context: EvalContext) -> tuple[Material, Surroundings]:
        """Read Physics, less its stretch, its floor and the sliding of weights."""
        if math.isnan(self.bending_length):
            raise CatenaryError("The stiffness is not a number")
        if not self.physics:
            return Material(given.weight, given.weight, math.inf, 0), _CALM
        around = self.surroundings(given, context, *_NO_FLOOR)
        around = around._replace(loads=tuple(w._replace(slides=False) for w in around.loads))
        return self.material(context)._replace(stiffness=math.inf), around

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        assert isinstance(problem, RodProblem)
        if (is_unsolved := drawing.readouts.status == Status.UNSOLVED).any():
            raise CatenaryError(
                f"Span {is_unsolved.argmax() // self.lines} does not come to rest, so the cable "
                "keeps its last shape. Give it more slack, or less stiffness"
            )
        drawing, figures = super().annotate(problem, self.joined(problem, drawing), context)
        return drawing, figures | ({"is_off_target": True} if problem.is_off_target else {})

    def joined(self, problem: RunningProblem, drawing: Drawing) -> Drawing:
        """Mark the spans that run on into each other. Without Physics, leave out the tension."""
        attributes = dict(drawing.attributes)
        if not self.physics:
            del attributes[TENSION]
        if self.is_stiff():
            attributes |= run_attributes(problem.following())
        return drawing._replace(attributes=attributes)

    def hint(self, context: EvalContext) -> str:
        last = record.read(self.cable)
        if last.status == Status.TOO_SHORT:
            return "A stiff cable needs some slack to turn"
        if last.figures.get("is_off_target"):
            return "With this stiffness it cannot hang just that low"
        if not self.physics:
            return ""
        if self.stiffness:
            return f"Stretch is not in effect on a {self.label.lower()}"
        if any(weight.slides for weight in self.weights):
            return f"Weights do not slide on a {self.label.lower()}"
        return super().hint(context)


def _one_way(given: Given) -> Given:
    """Turn round the spans that run against their neighbours, as a mesh's edges may."""
    spans = given.spans
    if not (is_turned := joints.against_the_run(spans)).any():
        return given
    columns, (first, second) = given.table.copy(), spans.ids()
    for rows, others in ((table.START, table.END), (table.END, table.START)):
        columns[rows, is_turned] = given.table[others, is_turned]
    ids = np.where(is_turned, second, first), np.where(is_turned, first, second)
    turned = spans._replace(
        starts=columns[table.START].T, ends=columns[table.END].T, ids=lambda: ids, following=None
    )
    return given._replace(spans=turned, table=columns)
