"""The plain catenary: a limp cable that does not stretch."""

import math
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from ... import solver
from ...solver import Spans, Status, pulleys
from ...solver.arrays import Floats, Indices
from ...solver.catenary import single
from ..data import table
from ..data.modes import CODES
from ..data.record import Readouts
from .problem import Drawing, Problem, batch_indices


class CatenaryProblem(Problem):
    """Limp, inextensible spans under their own weight, solved in closed form."""

    def is_separable(self) -> bool:
        return self.given.spans.slides is None

    def batch_key(self) -> Hashable:
        return self.given.gravity

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Spans:
        """Solve all spans in one batch, then share out the length of those that slide."""
        tables = [problem.strands for problem in problems]
        weights = np.repeat([p.given.weight for p in problems], [p.rows for p in problems])
        columns = tables[0] if len(tables) == 1 else np.concatenate(tables, axis=1)
        spans = table.solve(columns, gravity := problems[0].given.gravity, weights)
        if all(problem.is_separable() for problem in problems):
            return spans
        starts, ends = columns[table.START].T, columns[table.END].T

        def hang(lengths: Floats, rows: Indices | slice = slice(None)) -> Spans:
            given = {"length": lengths, "weight": weights[rows], "gravity": gravity}
            return solver.solve(starts[rows], ends[rows], **given, strict=False)

        lengths, status = table.lengths_to_cut(columns, spans)
        lengths, is_found = pulleys.share(
            lengths,
            ends - starts,
            table.up_of(gravity),
            batch_indices([problem.pulleys() for problem in problems], problems),
            lambda lengths, rows: hang(lengths, rows).tension_at(),
        )
        spans = hang(lengths)
        spans.status = np.maximum(spans.status, np.where(is_found, status, Status.UNSOLVED))
        return spans

    def sketch(self, segments: int) -> Drawing | None:
        if not self.is_separable():
            return None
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
