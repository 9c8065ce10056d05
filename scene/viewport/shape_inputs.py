"""Turns a drag of a span's belly into a value of its shape input, whatever the mode."""

import numpy as np

from ...solver.arrays import Floats, Indices
from ...solver.roots import bracketed_root
from ...solver.solution import Solution
from ..data import modes, table
from ..models.general.path import PathProblem
from ..models.problem import Problem
from .drawn_spans import off_chord

# As a share of the chord. With no sag at all, the tension would be infinite.
MIN_SAG = 1e-5
# How often the bracket's upper end is doubled, before a floor is taken to stop the sag.
MAX_DOUBLINGS = 12
# As a share of the span's length. With less slack, a stiff span could not turn to its sockets.
MIN_SLACK = 1e-4
# Of the search for a bulge, as a share of the span's length. That is less than a pixel.
TOLERANCE = 1e-4
# The points at which a stiff span is sampled to find its bulge.
SAMPLES = 129


class SagInput:
    """Finds the shape input that gives a limp span a wanted sag, by solving the cable's model.

    The search runs over the sag of a plain catenary, which every mode can express.
    """

    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        self._problem, self._span, self._mode = problem, span, mode
        self._column = problem.given.table[:, [span]]
        self._chord = float(np.linalg.norm(self._column[table.END] - self._column[table.START]))
        self.sag = self._sag_of(self._column)
        """The span's present sag."""

    def value_for(self, sag: float) -> float:
        """Return the mode's value for this sag, or for the nearest that the span can have."""

        def residual(plain_sags: Floats, _: Indices | None = None) -> Floats:
            column = self._column.copy()
            value = modes.to_solver(
                self._mode, self._value(plain_sags.item()), self._problem.given.units
            )
            column[table.MODE], column[table.VALUE] = modes.CODES[self._mode], value
            return np.array([self._sag_of(column) - sag])

        if self._mode == "LENGTH":
            sag = max(sag, MIN_SAG * self._chord)
        # A stretchy cable of fixed length goes on rising when it is shorter than its chord.
        least = self._chord * {"TENSION": MIN_SAG, "LENGTH": -0.9}.get(self._mode, 0)
        low, high = np.array([least]), np.array([max(sag, least)])
        if sag <= 0 or abs(residual(high)) <= 1e-9 * sag:
            return self._value(high.item())
        if residual(low) >= 0:
            return self._value(least)
        for _ in range(MAX_DOUBLINGS):
            if residual(high) >= 0:
                return self._value(bracketed_root(residual, low, high, 1e-7 * sag).item())
            high = 2 * high
        return self._value(sag)  # A floor is in the way.

    def _value(self, plain_sag: float) -> float:
        """Return the mode's value for a plain catenary with this sag.

        A negative sag stands for a length that is so much shorter than the chord.
        """
        given = self._problem.given
        if plain_sag < 0:
            return (self._chord + plain_sag) / given.units.length_scale
        column, gravity = self._column.copy(), given.gravity
        column[table.MODE], column[table.VALUE] = modes.CODES["SAG"], plain_sag
        plain = modes.measures_of(table.solve(column, gravity))
        return modes.describe(plain, self._mode, table.up_of(gravity), given.units)

    def _sag_of(self, column: Floats) -> float:
        """Solve the span with this column of the span table, and return its sag."""
        isolated = self._problem.only(self._span, column)
        return isolated.solve([isolated]).sag.item()


class BulgeInput:
    """Finds the shape input that gives a stiff span a wanted bulge.

    The bulge is its greatest distance from its chord. The sag would not do, since a hose may rise
    above its chord or lie beside it.
    """

    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        self._problem, self._span, self._mode = problem, span, mode
        self._column = problem.given.table[:, [span]]
        now = self._isolated(self._column).measures()
        self._chord, self._length = now.chord.item(), now.length.item()
        self._bulge = self._bulge_at(self._length)
        self.value = self._value(self._length)
        """The mode's value for the span's present shape."""

    def value_after(self, growth: float) -> float:
        """Return the mode's value at which the bulge is greater by `growth`."""
        wanted = self._bulge + growth

        def residual(lengths: Floats, _: Indices) -> Floats:
            return np.array([self._bulge_at(lengths.item()) - wanted]) / self._length

        shortest = self._chord + MIN_SLACK * self._length
        ends = np.sort([self._length, max(self._length + 4 * growth, shortest)])
        return self._value(bracketed_root(residual, ends[:1], ends[1:], TOLERANCE).item())

    def _value(self, length: float) -> float:
        """Return the mode's value for a span of this length."""
        given, shape = self._problem.given, self._of_length(length).measures()
        return modes.describe(shape, self._mode, table.up_of(given.gravity), given.units)

    def _bulge_at(self, length: float) -> float:
        isolated = self._of_length(length)
        solution: Solution = isolated.solve([isolated])
        return float(np.linalg.norm(off_chord(solution.sample(SAMPLES)[0]), axis=1).max())

    def _of_length(self, length: float) -> Problem:
        column = self._column.copy()
        column[table.MODE], column[table.VALUE] = modes.CODES["LENGTH"], length
        return self._isolated(column)

    def _isolated(self, column: Floats) -> Problem:
        return self._problem.only(self._span, column)


class SlackInput:
    """Finds the shape input for a draped span, without solving it.

    Its belly may lie anywhere, so it simply gains twice the distance dragged, as a bight would.
    """

    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        assert isinstance(problem, PathProblem)
        self._isolated, self._mode = problem.only(span, problem.given.table[:, [span]]), mode
        self._now = self._isolated.measures()
        self.value = self.value_after(0)

    def value_after(self, growth: float) -> float:
        """Return the mode's value once the belly is pulled out by `growth`."""
        given, now = self._isolated.given, self._now
        shape = self._isolated.measures_for(np.maximum(now.length + 2 * growth, now.chord))
        return modes.describe(shape, self._mode, table.up_of(given.gravity), given.units)
