"""The problem of strands that have a route. They stay on it unless a subclass settles them."""

import math
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from ....solver import lines
from ....solver.arrays import Floats
from ....solver.general.drapes import Drapes, drawn
from ....solver.general.strands import Ties
from ....solver.starts.span import StrandPose, StrandRequest
from ...data import mesh_arrays, modes, table
from ...data.collision import Collision
from ...data.context import EvalContext
from ..description import Description
from ..problem import Drawing, Problem
from ..rod import RunningProblem
from .broad_phase import NearbyObstacles
from .strands import cut_of, orders_of


class PathProblem(RunningProblem):
    """Spans that are drawn along their paths, as with Settle off."""

    near = NearbyObstacles()
    """The obstacles within reach of the cable or of its look."""

    def __init__(self, given: Description, segments: int, friction: float) -> None:
        super().__init__(given)
        self.segments, self.friction = segments, friction
        self.orders = orders_of(self, cut := cut_of([self], [friction]), segments)
        self.clearances = np.array([each.span.clearance for each in self.orders])
        """How far each strand's centre line keeps from a surface."""
        self.strands_in_air = cut.strands._replace(radius=self.clearances)
        """The strands with the lengths that they would have with no obstacles."""
        self._routes = np.array([_route_of(each) for each in self.orders[:: self.lines]])
        """The length of each span's route, from which its slack counts."""

    @classmethod
    def read(cls, given: Description, settings: Collision, context: EvalContext) -> Self:
        return cls(given, settings.segments, 0)

    def key(self) -> bytes:
        paths = mesh_arrays.checksum(*self.given.spans.paths or ())
        return super().key() + f"{paths} {self.segments} {self.friction}".encode()

    def refresh_from(self, later: Self) -> None:
        super().refresh_from(later)
        self.near = later.near  # What it does not touch may have moved.

    def can_move(self) -> bool:
        return False

    def batch_key(self) -> Hashable:
        return id(self)

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Drapes:
        return Drapes(*problems[0]._lines(), -table.up_of(problems[0].given.gravity))

    def figures(self, drawing: Drawing) -> dict[str, object]:
        return super().figures(drawing) | extent_of(self, drawing)

    def only(self, span: int, column: Floats) -> Self:
        part = super().only(span, column)
        part.orders, part._routes = [self.orders[span * self.lines]], self._routes[[span]]
        return part

    def measures(self) -> modes.Measures:
        """Return each span's measures, with its route in place of its chord."""
        rules = np.array([each[1:3] for each in self.orders[:: self.lines]]).T
        lengths = (rules[0] * self._routes + rules[1]) / (1 + self.material.thermal_strain)
        return self.measures_for(lengths)

    def measures_for(self, lengths: Floats) -> modes.Measures:
        """Return the measures that the spans would have at these lengths.

        Sag, lowest point and tension are those of the same slack in open air.
        """
        columns = self.given.table.copy()
        chords = np.linalg.norm(columns[table.END] - columns[table.START], axis=0)
        columns[table.MODE] = modes.CODES["LENGTH"]
        columns[table.VALUE] = chords + np.maximum(lengths - self._routes, 0)
        in_air = modes.measures_of(table.solve(columns, self.given.gravity))
        return in_air._replace(chord=self._routes, length=lengths)

    @property
    def nbytes(self) -> int:
        return 4000 + 250 * self.rows * self.segments

    def drawn(self, lies: Sequence[StrandPose], ties: Ties, segments: int) -> tuple[Floats, Floats]:
        """Return the points and the tensions to draw for the strands' `lies`."""
        pairs = zip(lies, ties.is_held, self.clearances.tolist(), strict=True)
        found = np.array([drawn(*each, segments) for each in pairs])
        return found[..., :3].copy(), found[..., 3].copy()

    def _lines(self) -> tuple[Floats, Floats]:
        """Return the (strands, points, 3) centre lines and the tension at each point."""
        points = np.array(
            [
                lines.traced(lines.between(path, span.start, span.end), span.segments)
                for span, _, _, path, _ in self.orders
                if path is not None
            ]
        )
        return points, np.zeros(points.shape[:2])


def extent_of(problem: Problem, drawing: Drawing) -> dict[str, object]:
    """Return a cable's bounding box and radii, as figures for its record.

    By these a change of another cable or an obstacle finds the cables that it disturbs.
    """
    points, segments = drawing.lines[0].reshape(-1, 3), drawing.lines.shape[2] - 1
    margin = 2 * problem.radii.max() + 0.1 * drawing.readouts.length.max() / segments
    margin += 0 if (bodies := problem.given.bodies) is None else 2 * abs(bodies).max()
    margin += problem.given.look_reach.drop if problem.given.look_reach else 0
    box = np.concatenate((points.min(axis=0) - margin, points.max(axis=0) + margin))
    return {"box": box.tolist(), "radii": problem.radii.tolist()}


def _route_of(order: StrandRequest) -> float:
    """Return the length of a span's path, or of its chord if it has none."""
    span = order.span
    return math.dist(span.start, span.end) if order.path is None else lines.length_of(order.path)
