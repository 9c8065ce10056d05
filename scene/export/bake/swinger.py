"""One cable of a bake with inertia: from its rest to the solver's nodes, and from those back."""

import math

import numpy as np

from .... import saved_format
from ....solver.arrays import Floats
from ....solver.drape.drapes import Drapes
from ....solver.rod.problem import norm
from ....solver.solution import interpolate, unit
from ...appearance import carried
from ...appearance.inputs import Look
from ...data import table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry.lines import steps_of
from ...geometry.parts import Parts
from ...models.elastic.physics import Physics
from ...models.rigging import Fittings
from .poses import Take

LEAST_SEGMENTS = 32
# A drawn segment counts as at least this share of an even one.
SHORTEST = 0.02
# What the nodes' rest differs by from the exact one fades, as they move by so many times that.
FADING = 20


class Swinger:
    """Its nodes are the points that are drawn, with more between them if those are few."""

    def __init__(self, take: Take, context: EvalContext) -> None:
        assert take.inertia
        self.take, self.cable, self.inertia = take, take.cable, take.inertia
        self.read(context)
        self._rest, self.solved = take.drawing(self.solution, context), self.solution.spans
        segments = settings_of(self.cable).segments
        self._every = math.ceil(LEAST_SEGMENTS / segments)
        drawn = np.broadcast_to(self.solved.places(segments), self._rest.lines.shape[1:3])
        if np.diff(drawn).min() < SHORTEST / segments:
            drawn = drawn + SHORTEST * (np.linspace(0, 1, segments + 1) - drawn)
        fine, coarse = (np.linspace(0, 1, n + 1)[None] for n in (segments * self._every, segments))
        self.places = interpolate(fine, coarse.repeat(len(drawn), axis=0), drawn)
        self.points = self.solved.points_on(self.places)
        self.before = self.points
        self._travel = np.zeros(len(drawn))
        take.has_swung = True

    @property
    def rows(self) -> int:
        return len(self.places)

    @property
    def strands(self) -> int:
        """In each span."""
        return self.rows // self.problem.given.table.shape[1]

    def read(self, context: EvalContext) -> None:
        """Read the cable as it is on this frame. That solves nothing that it need not."""
        self.solution = self.take.solution(context)
        self.problem = self.solution.problem
        self.fittings: Fittings = self.problem.fittings(lambda: self.solution.spans)

    def tensions(self) -> Floats:
        """Return the tension in each segment at rest."""
        return self.solved.tension_on((self.places[:, 1:] + self.places[:, :-1]) / 2)

    def weights(self) -> Floats:
        """Return what hangs at each node, in newtons."""
        found = np.zeros(self.places.shape)
        numbers = np.arange(self.places.shape[1])
        for first, place, force in self.fittings.weights:
            for row in range(first, first + self.strands):
                at = np.interp(place, self.places[row], numbers)
                found[row] += force * np.maximum(1 - np.abs(numbers - at), 0)
        return found

    def start_at(self, points: Floats) -> None:
        """Take the solver's own rest as that of the first frame."""
        self._first = self.points = self.before = points
        self._offset = self._rest.lines - self._layers(points)
        self._fading = FADING * norm(self._offset).max(axis=(0, 2)) + 1e-30

    def record(self, points: Floats, context: EvalContext) -> None:
        """Add a frame to the take, and let the cables that hang from this one have it."""
        self.before, self.points = self.points, points
        self._travel = np.maximum(self._travel, norm(points - self._first).max(axis=1))
        kept = np.exp(-((self._travel / self._fading) ** 2))
        lines = self._layers(points) + kept[:, None, None] * self._offset
        more = None
        if weights := self.fittings.weights:
            settings = context.settings(self.cable)
            parts = Parts(settings, context)
            more = carried.at_places(settings, parts, [w[:2] for w in weights])
            if settings.view(Physics).free_end and not self.fittings.bending_length:
                last = self.rows - self.strands
                at_tip = [row == last and place > 1 - 1e-6 for row, place, _ in weights]
                pull = unit(points[last, -2] - points[last, -1])
                more |= carried.pulled(settings, parts, at_tip, pull)
        self.take.add(self.problem, self._rest._replace(lines=lines), context, more)

    def as_holder(self) -> Drapes:
        """Return it as the solution that other cables hang from."""
        points = self.points
        return Drapes(points, 0 * points[..., 0], -table.up_of(self.problem.given.gravity))

    def keep_length(self, context: EvalContext) -> None:
        """Have the look go by the first frame's length, so that no link comes or goes."""
        look, (geometry, inputs) = Look(self.cable, context), self.take.poses[0]
        if not (inputs["Joined"] or inputs["Across"] or look.is_kinked()):
            lengths = steps_of(geometry.lines[0].astype(float)).sum(axis=1, keepdims=True)
            data = {**geometry.point_data, saved_format.FULL_LENGTH: lengths}
            self.take.poses[0] = self.take.poses[0]._replace(
                geometry=geometry._replace(point_data=data)
            )

    def _layers(self, points: Floats) -> Floats:
        drawn = points[:, :: self._every]
        if len(self._rest.lines) == 1:
            return drawn[None]
        tangents = unit(np.gradient(points, axis=1))[:, :: self._every]
        thirds = norm(np.diff(drawn, axis=1))[..., None] / 3
        behind = np.concatenate((thirds[:, :1], thirds), axis=1)
        ahead = np.concatenate((thirds, thirds[:, -1:]), axis=1)
        return np.array((drawn, drawn - behind * tangents, drawn + ahead * tangents))
