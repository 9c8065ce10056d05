"""The model of spans that are tied at knots, which find their own places."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...solver import Net, solve_net
from ...solver.arrays import Floats
from ...solver.nets.solving import NetError
from ...solver.solution import Solution
from ..data import mesh_arrays, table
from ..data.context import EvalContext
from ..sources import source_of
from ..sources.span_set import Knots
from ..sources.structures import has_knots
from .elastic.physics import Material, Physics, with_tensions
from .model import Drawing, Given, Problem


class NetModel(Physics):
    def applies(self) -> bool:
        return has_knots(self)

    def effects(self) -> set[str]:
        """A structure's threads have a stretch of their own."""
        return {"Physics"} if source_of(self).has_knots else set()

    def problem(self, given: Given, context: EvalContext) -> Problem:
        assert given.spans.knots
        if self.physics and self.effects():
            return NetProblem(
                given, given.spans.knots, self.material(context), self.terrain_key(context)
            )
        material = Material(
            given.weight, given.weight, given.spans.knots.stiffness * given.weight, 0
        )
        return NetProblem(given, given.spans.knots, material, None)


class NetProblem(Problem):
    def __init__(
        self, given: Given, knots: Knots, material: Material, terrain: tuple[str, float] | None
    ) -> None:
        """`terrain` is None without Physics, and there are then no tensions to read out."""
        super().__init__(given)
        self.knots, self.material, self.terrain = knots, material, terrain
        self._last: Net | None = None

    def key(self) -> bytes:
        arrays = (each for each in self.knots if isinstance(each, np.ndarray))
        return repr((self.material, self.terrain, mesh_arrays.checksum(*arrays))).encode()

    def start_from(self, earlier: Problem) -> None:
        self._last = earlier._last if isinstance(earlier, NetProblem) else None

    @property
    def nbytes(self) -> int:
        return super().nbytes + 10_000 * len(self.knots.points)  # The factors for a warm start.

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        problem, (*_, bundle, gravity, _) = problems[0], problems[0].given
        if problem.terrain and not bundle:
            return problem._net.cables
        return table.solve(problem.strands, gravity, problem.material.weight)

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        return with_tensions(solution, drawing, segments)

    @cached_property
    def strands(self) -> Floats:
        starts, ends = self._net.points[self.knots.edges.T]
        return self.bundled(table.new_table(starts, ends, "LENGTH", self._net.cables.length))

    def markers(self) -> Floats:
        markers, knots = self.given.spans.markers, self.knots.of_markers
        if knots is None:
            return markers
        return np.where(knots[:, None] < 0, markers, self._net.points[knots])

    @cached_property
    def _net(self) -> Net:
        (points, edges, pinned, _, vertices, _), (_, weight, stiffness, strain) = (
            self.knots,
            self.material,
        )
        try:
            self._last = solve_net(
                points,
                edges,
                pinned,
                rest_length=self.given.table[table.VALUE] * (1 + strain),
                weight=weight,
                stiffness=stiffness,
                gravity=self.given.gravity,
                previous=self._last,
            )
        except NetError as error:
            if vertices is None:
                raise
            numbers = np.sort(vertices[error.knots])
            raise NetError(error.cause.capitalize(), numbers, ("vertex", "vertices")) from None
        return self._last
