"""The model of spans that are tied at knots, which find their own places."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...saved_format import TENSION
from ...solver import Cables, CatenaryError, Net, solve_elastic, solve_net
from ...solver.arrays import Floats, Indices
from ...solver.drape.boxes import around
from ...solver.nets.floors import rest_on_floor
from ...solver.nets.solving import NetError
from ...solver.solution import Solution
from ..data import mesh_arrays, table
from ..data.cables import span_at
from ..data.context import EvalContext
from ..sources import bookmarks, source_of
from ..sources.span_set import Knots
from ..sources.structures import has_knots
from .colliding import Colliding
from .elastic.physics import GRAVITY, Material, Weight, require_numbers, with_tensions
from .model import Drawing, Given, Problem

# The ground is looked for below about so many knots.
PROBES = 50


class NetModel(Colliding):
    def applies(self) -> bool:
        return has_knots(self)

    def effects(self) -> set[str]:
        """A structure's threads have a stretch of their own."""
        return {"Physics", "weights", "floor", "collision"} if source_of(self).has_knots else set()

    def is_planar(self) -> bool:
        return False

    def problem(self, given: Given, context: EvalContext) -> Problem:
        knots = given.spans.knots
        assert knots
        floor = self._level(given, knots, context) if self.effects() else -math.inf
        if self.physics and self.effects():
            problem = NetProblem(
                given, knots, self.material(context), self.terrain_key(context), floor
            )
            problem.loads = self._loads(knots, context)
            return problem
        material = Material(given.weight, given.weight, knots.stiffness * given.weight, 0)
        return NetProblem(given, knots, material, None, floor)

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        if not self.physics:
            attributes = {
                name: each for name, each in drawing.attributes.items() if name != TENSION
            }
            drawing = drawing._replace(attributes=attributes)
        drawing, figures = super().annotate(problem, drawing, context)
        if isinstance(problem, NetProblem) and problem.loads:
            # Each weight's figure is a vertex of the centre line that is at its knot.
            points, ends = drawing.lines.shape[2], problem.knots.edges.reshape(-1)
            found = (divmod(int((ends == knot).argmax()), 2) for knot, _ in problem.loads)
            figures["weights"] = [
                float(edge * self.lines * points + end * (points - 1)) for edge, end in found
            ]
        return drawing, figures

    def _loads(self, knots: Knots, context: EvalContext) -> tuple[tuple[int, float], ...]:
        """Each weight's knot and force. With no vertex, it takes the knot nearest its place."""
        loads = []
        for number, weight in enumerate(self.weights):
            require_numbers(weight.mass, weight.place)
            if weight.vertex < 0:
                edge, share = span_at(weight.place, len(knots.edges))
                knot = knots.edges[edge, round(share)]
            elif (knot := self._knot_of(weight, knots, context)) < 0:
                raise CatenaryError(
                    f"Weight {number} is at vertex {weight.vertex}, which the net does not have"
                )
            loads.append((int(knot), weight.mass * GRAVITY / self.strands))
        return tuple(loads)

    def _knot_of(self, weight: Weight, knots: Knots, context: EvalContext) -> int:
        if knots.of_vertices is None or (guide := source_of(self).carrier()) is None:
            return -1
        vertex = bookmarks.vertex_of(weight, guide, context)
        return knots.of_vertices[vertex] if 0 <= vertex < len(knots.of_vertices) else -1

    def _level(self, given: Given, knots: Knots, context: EvalContext) -> float:
        """The height at which it comes to lie. With Collide, that of the ground below its knots."""
        level, up = (
            self.floor_level(context)[0] if self.physics else -math.inf,
            table.up_of(given.gravity),
        )
        lowest_pin = (knots.points[knots.pinned] @ up).min(initial=math.inf)
        if self.collides() and lowest_pin < math.inf:
            depth = 2 * np.ptp(knots.points, axis=0).max() * (1 + self.length_factor)
            some = knots.points[:: len(knots.points) // PROBES + 1]
            tops = some + np.outer(lowest_pin + 1e-4 * depth - some @ up, up)
            lows, highs = around(tops, tops - depth * up)
            obstacles = self.near(lows.min(axis=0), highs.max(axis=0), context).obstacles
            if (share := np.median(obstacles.reach(tops, tops - depth * up))) < 1:
                level = max(level, float(lowest_pin + (1e-4 - share) * depth))
        if level > lowest_pin + 1e-6 * (1 + abs(level)):
            raise CatenaryError("A pin of the net is below the floor")
        return level + sum(self.outer_radius(context)) if level > -math.inf else level


class NetProblem(Problem):
    def __init__(
        self,
        given: Given,
        knots: Knots,
        material: Material,
        terrain: tuple[str, float] | None,
        floor: float,
    ) -> None:
        """`terrain` is None without Physics, and there are then no tensions to read out."""
        super().__init__(given)
        self.knots, self.material, self.terrain, self.floor = knots, material, terrain, floor
        self.loads: tuple[tuple[int, float], ...] = ()
        """Each weight's knot and force."""
        self._last: Net | None = None

    def key(self) -> bytes:
        arrays = (each for each in self.knots if isinstance(each, np.ndarray))
        return repr(
            (self.material, self.terrain, self.floor, mesh_arrays.checksum(*arrays), *self.loads)
        ).encode()

    def start_from(self, earlier: Problem) -> None:
        self._last = earlier._last if isinstance(earlier, NetProblem) else None

    @property
    def nbytes(self) -> int:
        return super().nbytes + 10_000 * len(self.knots.points)  # The factors for a warm start.

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        problem, (*_, bundle, gravity, _) = problems[0], problems[0].given
        if problem.floor > -math.inf:
            return problem._on_floor()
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

    def _on_floor(self) -> Cables:
        """Each edge is a cable of its own between its knots, and may lie on the floor."""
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
        net = self._last = self._solve(self.knots.points, self.knots.pinned, self._last)
        return rest_on_floor(
            net, self.knots.pinned, self.floor, table.up_of(self.given.gravity), self._solve
        )

    def _solve(self, points: Floats, pinned: Indices, previous: Net | None = None) -> Net:
        (_, weight, stiffness, strain), loads = self.material, np.zeros(len(points))
        for knot, force in self.loads:
            loads[knot] += force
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
