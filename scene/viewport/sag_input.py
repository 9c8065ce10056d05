"""Finds the shape input at which a span has a wanted sag, by asking the cable's own model."""

import numpy as np

from ...solver.arrays import Floats, Indices
from ...solver.roots import bracketed_root
from ..data import modes, table
from ..models.problem import Problem

# A cable with no sag at all has no tension to describe it.
LEAST_SAG = 1e-5
MOST_DOUBLINGS = 12


class SagInput:
    """The search runs over the sag of a plain catenary, which every mode can express."""

    def __init__(self, problem: Problem, span: int, mode: str) -> None:
        self._problem, self._span, self._mode = problem, span, mode
        self._column = problem.given.table[:, [span]]
        self._chord = float(np.linalg.norm(self._column[table.END] - self._column[table.START]))
        self.sag = self._sag_of(self._column)
        """As the span hangs now."""

    def value_for(self, sag: float) -> float:
        """Return the mode's value for this sag, or for the nearest that the span can have."""

        def excess(plain_sags: Floats, _: Indices | None = None) -> Floats:
            column = self._column.copy()
            value = modes.to_solver(
                self._mode, self._value(plain_sags.item()), self._problem.given.units
            )
            column[table.MODE], column[table.VALUE] = modes.CODES[self._mode], value
            return np.array([self._sag_of(column) - sag])

        if self._mode == "LENGTH":
            sag = max(sag, LEAST_SAG * self._chord)
        # A stretchy cable of fixed length goes on rising when it is shorter than its chord.
        least = self._chord * {"TENSION": LEAST_SAG, "LENGTH": -0.9}.get(self._mode, 0)
        low, high = np.array([least]), np.array([max(sag, least)])
        if sag <= 0 or abs(excess(high)) <= 1e-9 * sag:
            return self._value(high.item())
        if excess(low) >= 0:
            return self._value(least)
        for _ in range(MOST_DOUBLINGS):
            if excess(high) >= 0:
                return self._value(bracketed_root(excess, low, high, 1e-7 * sag).item())
            high = 2 * high
        return self._value(sag)  # A floor is in the way.

    def _value(self, plain_sag: float) -> float:
        given = self._problem.given
        if plain_sag < 0:
            return (self._chord + plain_sag) / given.units.length_scale
        column, gravity = self._column.copy(), given.gravity
        column[table.MODE], column[table.VALUE] = modes.CODES["SAG"], plain_sag
        plain = modes.measures_of(table.solve(column, gravity))
        return modes.describe(plain, self._mode, table.up_of(gravity), given.units)

    def _sag_of(self, column: Floats) -> float:
        alone = self._problem.only(self._span, column)
        return alone.solve([alone]).sag.item()
