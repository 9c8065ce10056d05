"""A cable's solution, which is computed when first needed, and the drawing of several at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ...saved_format import SWAY_HOLD
from ...solver import CatenaryError
from ...solver.solution import Solution
from ..data.record import Readouts
from ..geometry import OUTPUTS
from . import swaying
from .problem import Drawing, Problem

# Up to this many strands, one at a time in plain floats is quicker than a batch.
FEW_ROWS = 8


class CableSolution:
    """A problem and its lazily computed solution. It refers to no Blender data."""

    trouble = ""
    """A message about what went wrong while playing up to this frame, or ""."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.refusal = ""
        """The solver's error message, kept so that a failed solve is not repeated."""
        self._batch: tuple[Solution, slice] | None = None

    @property
    def is_solved(self) -> bool:
        """Whether the solver has run, with success or not."""
        return bool(self._batch or self.refusal or "spans" in vars(self))

    @cached_property
    def spans(self) -> Solution:
        """The solver's result, with a row for each strand. Raises if there is none."""
        if self._batch:
            return self._limited(self._batch[0].take(self._batch[1]))
        if not self.refusal:
            try:
                return self._limited(self.problem.solve([self.problem]))
            except CatenaryError as error:
                self.refusal = str(error)
        raise CatenaryError(self.refusal)

    def draw(self, output: str, segments: int) -> Drawing:
        """Return the centre line for a type of object, "MESH" or "CURVE"."""
        return self.finished(_draw(self.problem, self.spans, output, segments))

    def finished(self, drawing: Drawing) -> Drawing:
        """Return a drawing of this solution with its sway limits, radii, runs and slots added."""
        if self.problem.given.swaying == drawing.lines.shape[2] - 1 and self.spans.sway_holds:
            holds = {SWAY_HOLD: self.spans.sway_holds[1]}
            drawing = drawing._replace(attributes={**drawing.attributes, **holds})
        return self.problem.with_attributes(drawing._replace(solution=lambda: self.spans))

    def _limited(self, spans: Solution) -> Solution:
        """Return the solver's result with its sway limits set, if it needs any."""
        if segments := self.problem.given.swaying:
            points = spans.polyline(segments)
            holds = swaying.holds(points, self.problem.room, self.problem.given)
            spans.sway_holds = np.broadcast_to(spans.places(segments), holds.shape), holds
        return spans


def draw_together(solutions: Sequence[CableSolution], output: str, segments: int) -> list[Drawing]:
    """Solve and draw several solutions as one batch.

    If there are two or more, they must be unsolved and share a batch key.
    """
    problems = [each.problem for each in solutions]
    if output == "MESH" and sum(problem.rows for problem in problems) <= FEW_ROWS:
        sketches = [sketch for problem in problems if (sketch := problem.sketch(segments))]
        if len(sketches) == len(problems):
            return list(map(Problem.with_attributes, problems, sketches))
    if len(solutions) == 1:
        return [solutions[0].draw(output, segments)]
    whole = problems[0].solve(problems)
    drawing, drawings = _draw(problems[0], whole, output, segments), []
    edges = pairwise(accumulate((problem.rows for problem in problems), initial=0))
    for solution, (first, last) in zip(solutions, edges, strict=True):
        solution._batch = whole, slice(first, last)
        drawings.append(solution.finished(drawing.take(slice(first, last))))
    return drawings


def _draw(problem: Problem, spans: Solution, output: str, segments: int) -> Drawing:
    readouts = Readouts(spans.length, spans.sag, spans.lowest_point, spans.status)
    return problem.describe(
        spans, Drawing(OUTPUTS[output].draw(spans, segments), readouts), segments
    )
