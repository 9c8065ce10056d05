"""The problem of a net: limp spans tied at knots, whose positions are solved for."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...solver import Cables, CatenaryError, Net, solve_elastic, solve_net
from ...solver.arrays import Floats, Indices
from ...solver.nets.solving import NetError, rest_on_floor
from ...solver.solution import Solution
from ..data import mesh_arrays, table
from ..data.cable_settings import settings_of
from ..data.context import EvalContext
from ..sources import bookmarks, source_of
from ..sources.span_set import SpanSet
from .description import Description
from .elastic.physics import Physics, Weight, with_tensions
from .problem import Drawing, Problem


def knot_of(
    weight: Weight, number: int, place: tuple[int, float], spans: SpanSet, context: EvalContext
) -> tuple[int, float]:
    """Return the knot that a weight hangs from, as a span and its end, 0 or 1.

    That is the knot at the weight's vertex or, if it has none, the one nearest to `place`.
    """
    knots, guide = spans.knots, source_of(settings_of(weight.cable)).carrier()
    if weight.vertex < 0:
        return place[0], round(place[1])
    if knots and knots.of_vertices is not None and guide:
        vertex = bookmarks.vertex_of(weight, guide, context)
        if 0 <= vertex < len(knots.of_vertices) and (knot := knots.of_vertices[vertex]) >= 0:
            return divmod(int((knots.edges == knot).argmax()), 2)
    raise CatenaryError(
        f"Weight {number} is at vertex {weight.vertex}, which the net does not have. "
        "Change its At Vertex"
    )


class NetProblem(Problem):
    """A limp net in still air, with stretch, weights and a level floor."""

    reads_tension = False
    """Whether tensions are wanted. If not, spans are drawn as catenaries, which is quicker."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        knots = given.spans.knots
        assert knots
        self.knots, self.material, around = knots, given.material, given.around
        self.floor, self._last = around.floor + sum(around.lift), None
        heights = knots.points[knots.pinned] @ table.up_of(given.gravity)
        if around.floor > heights.min(initial=math.inf) + 1e-6 * (1 + abs(around.floor)):
            raise CatenaryError("A pin of the net is below the floor. Raise it, or lower the Floor")

    @classmethod
    def read(cls, given: Description, settings: Physics, context: EvalContext) -> Self:
        self = cls(given)
        self.reads_tension = settings.physics
        return self

    def key(self) -> bytes:
        arrays = (each for each in self.knots if isinstance(each, np.ndarray))
        return repr(
            (self.material, self.given.around, self.reads_tension, mesh_arrays.checksum(*arrays))
        ).encode()

    def start_from(self, earlier: Problem) -> None:
        self._last = earlier._last if isinstance(earlier, NetProblem) else None

    @property
    def nbytes(self) -> int:
        return super().nbytes + 10_000 * len(self.knots.points)  # The factors for a warm start.

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        problem, (_, _, bundle, gravity, *_) = problems[0], problems[0].given
        if problem.floor > -math.inf:
            return problem._on_floor()
        if problem.reads_tension and not bundle:
            return problem._net.cables
        return table.solve(problem.strands, gravity, problem.material.weight)

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        return with_tensions(solution, drawing, segments)

    @cached_property
    def strands(self) -> Floats:
        """The table of strands between the solved knots. Reading it solves the net."""
        starts, ends = self._net.points[self.knots.edges.T]
        return self.bundled(table.new_table(starts, ends, "LENGTH", self._net.cables.length))

    def markers(self) -> Floats:
        if self.knots.of_markers is None:
            return super().markers()
        return self.markers_at(self._net.points[self.knots.edges].repeat(self.lines, axis=0))

    def _on_floor(self) -> Cables:
        """Solve each edge as a cable of its own between its knots, which may lie on the floor."""
        gravity, columns = self.given.gravity, self.strands
        starts, ends, up = columns[table.START].T, columns[table.END].T, table.up_of(gravity)
        return solve_elastic(
            starts,
            ends,
            rest_length=table.solve(columns, gravity).length * (1 + 1e-9),
            weight=self.material.weight,
            floor=np.minimum(self.floor, np.minimum(starts @ up, ends @ up)),
            gravity=gravity,
            seed=np.arange(len(starts)),
            strict=False,
        )

    @cached_property
    def _net(self) -> Net:
        """The solved net, warm-started from the cable's last one."""
        net = self._last = self._solve(self.knots.points, self.knots.pinned, self._last)
        return rest_on_floor(
            net, self.knots.pinned, self.floor, table.up_of(self.given.gravity), self._solve
        )

    def _solve(self, points: Floats, pinned: Indices, previous: Net | None = None) -> Net:
        """Solve for the knots that are not pinned. An error names the guide's vertices."""
        (_, weight, stiffness, strain), loads = self.material, np.zeros(len(points))
        for span, end, force, _ in self.given.around.loads:
            loads[self.knots.edges[span, int(end)]] += force / self.lines
        try:
            return solve_net(
                points,
                self.knots.edges,
                pinned,
                rest_length=self.given.table[table.VALUE] * (1 + strain),
                weight=weight,
                stiffness=stiffness,
                loads=loads,
                gravity=self.given.gravity,
                previous=previous,
            )
        except NetError as error:
            if self.knots.vertices is None:
                raise
            numbers = np.sort(self.knots.vertices[error.knots])
            raise NetError(error.cause.capitalize(), numbers, ("vertex", "vertices")) from None
