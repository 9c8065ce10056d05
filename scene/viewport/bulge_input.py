"""Finds the shape input at which a stiff span stands so far from its chord.

Its sag would not do: a hose may rise above its chord, or lie beside it.
"""

import numpy as np

from ...solver.arrays import Floats, Indices
from ...solver.roots import bracketed_root
from ...solver.solution import Solution
from ..data import modes, table
from ..models.general.path import PathProblem
from ..models.problem import Problem

# As shares of the span. With less slack it could not turn to its sockets.
LEAST_SLACK, TOLERANCE = 1e-4, 1e-4
SAMPLES = 129


def off_chord(line: Floats) -> Floats:
    """Return the way to each point of a line from the nearest one between its ends."""
    offsets, chord = line - line[0], line[-1] - line[0]
    along = (offsets @ chord / max(chord @ chord, 1e-300)).clip(0, 1)
    return offsets - along[:, None] * chord


class BulgeInput:
    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        self._problem, self._span, self._mode = problem, span, mode
        self._column = problem.given.table[:, [span]]
        now = self._alone(self._column).measures()
        self._chord, self._length = now.chord.item(), now.length.item()
        self._bulge = self._bulge_at(self._length)
        self.value = self._value(self._length)
        """As the span hangs now."""

    def value_after(self, growth: float) -> float:
        """Return the mode's value once the span stands so much further out."""
        wanted = self._bulge + growth

        def excess(lengths: Floats, _: Indices) -> Floats:
            return np.array([self._bulge_at(lengths.item()) - wanted]) / self._length

        shortest = self._chord + LEAST_SLACK * self._length
        ends = np.sort([self._length, max(self._length + 4 * growth, shortest)])
        return self._value(bracketed_root(excess, ends[:1], ends[1:], TOLERANCE).item())

    def _value(self, length: float) -> float:
        given, shape = self._problem.given, self._of_length(length).measures()
        return modes.describe(shape, self._mode, table.up_of(given.gravity), given.units)

    def _bulge_at(self, length: float) -> float:
        alone = self._of_length(length)
        solution: Solution = alone.solve([alone])
        return float(np.linalg.norm(off_chord(solution.sample(SAMPLES)[0]), axis=1).max())

    def _of_length(self, length: float) -> Problem:
        column = self._column.copy()
        column[table.MODE], column[table.VALUE] = modes.CODES["LENGTH"], length
        return self._alone(column)

    def _alone(self, column: Floats) -> Problem:
        return self._problem.only(self._span, column)


class SlackInput:
    """For a draped span, whose belly may lie anywhere: it gets the length of a bight that deep."""

    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        assert isinstance(problem, PathProblem)
        self._alone, self._mode = problem.only(span, problem.given.table[:, [span]]), mode
        self._now = self._alone.measures()
        self.value = self.value_after(0)

    def value_after(self, growth: float) -> float:
        """Return the mode's value once the span is pulled so much further out."""
        given, now = self._alone.given, self._now
        shape = self._alone.measures_for(np.maximum(now.length + 2 * growth, now.chord))
        return modes.describe(shape, self._mode, table.up_of(given.gravity), given.units)
