"""The plain catenary: a limp cable that does not stretch."""

import math
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from ...solver import Spans
from ...solver.catenary import single
from ..data import table
from ..data.context import EvalContext
from ..data.modes import CODES
from ..data.record import Readouts
from .model import Drawing, Given, Model, Problem


class Catenary(Model):
    def problem(self, given: Given, context: EvalContext) -> Problem:
        return CatenaryProblem(given)

    def is_planar(self) -> bool:
        return True


class CatenaryProblem(Problem):
    is_separable = True

    def batch_key(self) -> Hashable:
        return self.given.gravity

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Spans:
        tables = [problem.strands for problem in problems]
        weights = np.repeat([p.given.weight for p in problems], [p.rows for p in problems])
        columns = tables[0] if len(tables) == 1 else np.concatenate(tables, axis=1)
        return table.solve(columns, problems[0].given.gravity, weights)

    def sketch(self, segments: int) -> Drawing | None:
        points, numbers = [], []
        for *ends, mode, value, scale in self.strands.T.tolist():
            chord = math.dist(ends[:3], ends[3:])
            if mode == CODES["FACTOR"]:
                slack = value * chord
            elif mode == CODES["LENGTH"] and value > 1.000001 * chord:  # Clear of float32 rounding.
                slack = value - chord
            else:
                return None
            drawn = single.polyline(ends[:3], ends[3:], slack * scale, segments)
            if drawn is None or self.given.gravity != (0, 0, -1):
                return None
            points.append(drawn.points)
            numbers.append((drawn.length, drawn.sag, *drawn.lowest_point))
        values, status = np.array(numbers), np.zeros(len(numbers), np.uint8)
        return Drawing(
            np.array([points]), Readouts(values[:, 0], values[:, 1], values[:, 2:], status)
        )
