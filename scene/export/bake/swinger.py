"""One cable of a bake with inertia: from its rest to the solver's nodes, and from those back."""

import math

import numpy as np

from .... import saved_format
from ....solver import lines
from ....solver.arrays import Floats
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.general.drapes import Drapes
from ....solver.general.strands import Line
from ....solver.lines import norm
from ....solver.solution import interpolate, unit
from ....solver.starts import ends, nets
from ...appearance import carried
from ...appearance.inputs import Look
from ...data import limits, table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry.lines import steps_of
from ...geometry.parts import Parts
from ...models import model_of, swaying
from ...models.elastic.problem import arguments, floors_of
from ...models.general.problem import GeneralProblem
from ...models.general.strands import ties_of
from .poses import Fault, Take

# Those of a span in open air, where fewer are drawn. With these a swing has its period to 0.2%.
LEAST_SEGMENTS = 32
# A drawn segment counts as at least this share of an even one.
SHORTEST = 0.02
# What the nodes' rest differs by from the exact one fades, as they move by so many times that.
FADING = 20
# In radii: segments that are longer would take up too much length as a polygon round a drum.
COARSE = 4


class Swinger:
    """It starts from the general solver's own rest, or else from points of the exact one."""

    def __init__(self, take: Take, context: EvalContext) -> None:
        assert take.inertia
        self.take, self.cable, self.inertia = take, take.cable, take.inertia
        self.read(context)
        self._rest, self.solved = take.drawing(self.solution, context), self.solution.spans
        self._segments, problem = settings_of(self.cable).segments, self.problem
        self.rows, self.ties = problem.rows, ties_of(problem)
        self.weights = np.repeat([at for _, at in problem.places_of_weights()], problem.lines)
        if isinstance(problem, GeneralProblem):
            self._lies = problem.result().rest.lies
            self.lines = [lie.line for lie in self._lies]
            if _may_be_wound(problem):
                self._refine()
        else:
            self.lines = self._sampled()
        self._travel, self.is_exact = np.zeros(self.rows), not isinstance(problem, GeneralProblem)
        take.has_swung = True

    def read(self, context: EvalContext) -> None:
        """Read the cable as it is on this frame. That solves nothing that it need not."""
        self.solution = self.take.solution(context)
        self.problem, self.model = self.solution.problem, model_of(context.settings(self.cable))

    def held_at(self) -> tuple[Floats, Floats] | None:
        """Return the ends that are solved for and the length beyond, unless those are anchors."""
        if not isinstance(self.problem, GeneralProblem):
            return None
        anchors, exits = self.problem.exits()
        pairs = zip(self._lies, anchors, exits, strict=True)
        self._lies = [lie._replace(anchors=own, exits=clear) for lie, own, clear in pairs]
        leads = ends.leads(anchors, exits, self.problem.clearances[:, None]) * self.ties.is_held
        return exits, leads.sum(axis=1)

    def obstacles(self, radius: float) -> Obstacles:
        """Return what it may touch on this frame, with a radius that the solver has given it."""
        if isinstance(problem := self.problem, GeneralProblem):
            return problem.obstacles
        if problem.given.around.floor == -math.inf:
            return Obstacles(())
        level = (
            problem.floor
            if problem.is_tied
            else floors_of([problem], arguments([problem])[0]).min()
        )
        return Obstacles([level_floor(level - radius, table.up_of(problem.given.gravity))])

    def start_at(self, own: list[Line]) -> None:
        """Take the solver's own rest as that of the first frame."""
        self._first = self._drawn(own)
        self._offset = self._rest.lines - self._layers(self._first)
        self._fading = FADING * norm(self._offset).max(axis=(0, 2)) + 1e-30

    def record(self, own: list[Line], places: Floats, context: EvalContext) -> None:
        """Add a frame to the take, with its weights at some places."""
        problem, self.points = self.problem, self._drawn(own)
        points, more = self.points, None
        self._travel = np.maximum(self._travel, norm(points - self._first).max(axis=1))
        kept = np.exp(-((self._travel / self._fading) ** 2))
        drawing = self._rest._replace(
            lines=self._layers(points) + kept[:, None, None] * self._offset
        )
        if problem.given.swaying:
            holds = swaying.holds(points, problem.room, problem.given)
            drawing = drawing._replace(
                attributes={**drawing.attributes, saved_format.SWAY_HOLD: holds}
            )
        if loads := problem.given.around.loads:
            settings, count = context.settings(self.cable), problem.lines
            weights = [(load.span * count, places.item(n * count)) for n, load in enumerate(loads)]
            more = carried.at_places(settings, parts := Parts(settings, context), weights)
            if problem.given.around.free_end and not problem.given.bending_length:
                last = self.rows - count
                at_tip = [row == last and place > 1 - 1e-6 for row, place in weights]
                pull = unit(points[last, -2] - points[last, -1])
                more |= carried.pulled(settings, parts, at_tip, pull)
        self.take.add(problem, drawing, context, more, problem.markers_at(points[:, [0, -1]]))

    def as_holder(self) -> Drapes:
        """Return it as the solution that other cables hang from."""
        points = self.points
        found = Drapes(points, 0 * points[..., 0], -table.up_of(self.problem.given.gravity))
        found.sway_holds = self.solved.sway_holds
        return found

    def keep_length(self, context: EvalContext) -> None:
        """Have the look go by the first frame's length, so that no link comes or goes."""
        look, (geometry, inputs) = Look(self.cable, context), self.take.poses[0]
        if not (inputs["Joined"] or inputs["Across"] or look.is_kinked):
            lengths = steps_of(geometry.lines[0].astype(float)).sum(axis=1, keepdims=True)
            data = {**geometry.point_data, saved_format.FULL_LENGTH: lengths}
            self.take.poses[0] = self.take.poses[0]._replace(
                geometry=geometry._replace(point_data=data)
            )

    def _refine(self) -> None:
        """Halve each segment that is solved for, in the bake's own mesh too."""
        self.lines = [
            Line(
                lines.resampled(line.points, 2 * len(line.shares)),
                *(each.repeat(2) for each in (line.shares / 2, line.tension, line.wound_radii())),
            )
            for line in self.lines
        ]
        self._segments = len(self.lines[0].shares) + 2
        attributes = {
            name: lines.resampled(each.T, self._segments).T if each.shape[1] > 1 else each
            for name, each in self._rest.attributes.items()
        }
        self._rest = self._rest._replace(
            lines=self._layers(self._drawn(self.lines)), attributes=attributes
        )

    def _sampled(self) -> list[Line]:
        """Its nodes are the points that are drawn, with more between them if those are few."""
        segments, count = (
            self._segments,
            self._segments * math.ceil(LEAST_SEGMENTS / self._segments),
        )
        drawn = np.broadcast_to(self.solved.places(segments), self._rest.lines.shape[1:3])
        if np.diff(drawn).min() < SHORTEST / segments:
            drawn = drawn + SHORTEST * (np.linspace(0, 1, segments + 1) - drawn)
        if self.problem.is_tied:
            if self.rows > limits.MAX_TIED_STRANDS:
                limit = f"{limits.MAX_TIED_STRANDS:,} pieces, and this has {self.rows:,}"
                raise Fault(self.cable, f"A net or a structure that swings can have {limit}")
            count = nets.segments_for(self.rows, segments + 2)
        fine, coarse = (np.linspace(0, 1, n + 1)[None] for n in (count, segments))
        places = interpolate(fine, coarse.repeat(len(drawn), axis=0), drawn)
        tension = self.solved.tension_on((places[:, 1:] + places[:, :-1]) / 2)
        points, problem = self.solved.points_on(places), self.problem
        if problem.is_tied:  # A bundle is drawn round each knot, but swings from the knot itself.
            spread = table.ends_of(problem.bundled(problem.given.table))
            start, end = (spread - problem.ends).swapaxes(0, 1)[:, :, None]
            points = points - start - places[..., None] * (end - start)
        return list(map(Line, points, np.diff(places), np.nan_to_num(tension, posinf=0)))

    def _drawn(self, own: list[Line]) -> Floats:
        if isinstance(self.problem, GeneralProblem):
            pairs = zip(self._lies, own, strict=True)
            lies = [lie._replace(line=line) for lie, line in pairs]
            return self.problem.drawn(lies, self.ties, self._segments)[0]
        return np.array([lines.resampled(line.points, self._segments) for line in own])

    def _layers(self, points: Floats) -> Floats:
        if len(self._rest.lines) == 1:
            return points[None]
        if isinstance(self.problem, GeneralProblem):  # A curve could cut a corner.
            return np.array(Drapes(points, 0 * points[..., 0], np.zeros(3)).bezier(self._segments))
        tangents = unit(np.gradient(points, axis=1))
        thirds = norm(np.diff(points, axis=1))[..., None] / 3
        behind = np.concatenate((thirds[:, :1], thirds), axis=1)
        ahead = np.concatenate((thirds, thirds[:, -1:]), axis=1)
        return np.array((points, points - behind * tangents, points + ahead * tangents))


def _may_be_wound(problem: GeneralProblem) -> bool:
    """Whether something moves beside a thin cable. One with a guide's data keeps its points."""
    is_coarse = max(o.span.step / o.span.clearance for o in problem.orders) > COARSE
    is_plain = not (problem.is_tied or problem.carried() or len(problem.markers()))
    return is_coarse and is_plain and bool(problem.near.are_animated.any())
