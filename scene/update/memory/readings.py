"""All that acts on some cables on one frame."""

import copy
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import Self

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats, Indices
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general.strands import Strands
from ....solver.solution import unit
from ....solver.starts import ends
from ...data import mesh_arrays, record, table
from ...data.cable_settings import settings_of
from ...data.cables import locked_reason
from ...data.context import EvalContext
from ...geometry import pile
from ...models import Model, holds, model_of
from ...models.elastic.physics import GRAVITY
from ...models.general.piles import Pile
from ...models.general.problem import GeneralProblem
from ...models.general.strands import cut_of
from ...models.solution import CableSolution
from ...sources import on_cable, source_of
from .. import solutions
from .casts import Cast, manner_of, roster
from .played import Played

AIR = 1.225  # Kilograms in a cubic metre.
# In √(g × length): the speed at which a cable with no inertia sinks to its rest. At this it is
# there in a tenth of a second, and what slips off a table is still seen to fall.
SINKING = 2


class Reading:
    """One cable, as numbers."""

    def __init__(self, cable: Object, context: EvalContext) -> None:
        model, metres = model_of(context.settings(cable)), context.metres_per_unit
        self.problem = problem = solutions.read(model, context)
        self.output, self.segments, self.gravity = cable.type, model.segments, GRAVITY / metres
        manner, self._friction = manner_of(model, context), model.friction
        self.swings = bool(manner.inertia)
        self._swing: dict[str, float] = {}
        self._heading = unit(np.array(model.wind_direction))
        self.anchors: Indices | None = None
        """(strands, 2): the number of what holds each end, if any has let go of it."""
        self.holds = np.ones((problem.rows, 2), bool)
        if self.swings:
            strength = model.breaking_tension * (cable.type == "MESH")
            self._swing = {"inertia": 1, "damping": manner.damping or 0, "strength": strength}
            if manner.gusts or model.is_animated("gusts"):
                self._swing |= _air(model, metres) | {"gusts": (manner.gusts or 0) / metres}
            self._read_holds(model)
        numbers = *self._swing.values(), self._friction, *self._heading, self.segments
        numbers += (self.swings and model.counts_by_length(problem),)
        if not math.isfinite(sum(numbers)):
            raise CatenaryError("Its damping, gusts, friction or breaking tension is not a number")
        scale = np.round(context.matrix(cable).to_scale()[:], 4)
        self._own = mesh_arrays.checksum(np.array(numbers), self.holds, scale) + self.output

    @property
    def inputs(self) -> str:
        """A digest of all but its obstacles."""
        if not isinstance(problem := self.problem, GeneralProblem):
            return self._own + problem.digest
        layout, given = problem.keeper.stored[0], problem.given
        others = layout and layout.key, given.around.terrain, given.swaying, given.spans.notice
        arrays = problem.strands_in_air.bodies, given.spans.markers
        return self._own + problem.keeper.inputs + repr(others) + mesh_arrays.checksum(*arrays)

    @property
    def digest(self) -> str:
        """Changes whenever its motion may."""
        is_general = isinstance(problem := self.problem, GeneralProblem)
        return self.inputs + (problem.near.digest if is_general else "") + holds.key_of(problem)

    @cached_property
    def exits(self) -> tuple[Floats, Floats]:
        """Each strand's anchors, and where it comes clear of the surfaces at those."""
        problem = self.problem
        return (
            problem.exits() if isinstance(problem, GeneralProblem) else (problem.ends, problem.ends)
        )

    @cached_property
    def strands(self) -> Strands:
        """The parts between its exits, as they would be cut in open air."""
        if isinstance(problem := self.problem, GeneralProblem):
            leads = ends.leads(*self.exits, problem.clearances[:, None]) * problem.ties.is_held
            found = problem.strands_in_air
            found = found._replace(ends=self.exits[1], length=found.length - leads.sum(axis=1))
        else:
            found = cut_of([problem], [self._friction]).strands
        if not ((found.length > 0).all() and all(np.isfinite(each).all() for each in found)):
            raise CatenaryError("The cable has no length, or a setting that is not a number")
        ones = np.ones(problem.rows)
        sinking = SINKING * math.sqrt(self.gravity * self.size(found.length))
        given = {"damping": self.gravity / sinking / 2} | self._swing
        arrays = {name: value * ones for name, value in given.items()}
        return found._replace(heading=ones[:, None] * self._heading, **arrays)

    def size(self, lengths: Floats) -> float:
        """Return the length that swings as one. A net's pieces are short, but give way together."""
        return math.sqrt(
            lengths.mean() * (lengths.sum() if self.problem.is_tied else lengths.mean())
        )

    def among_others(self, cable: Object, context: EvalContext) -> Self:
        """Return it on another frame, if only its obstacles can change."""
        found = copy.copy(self)
        if isinstance(self.problem, GeneralProblem):
            found.problem = self.problem.among_others(model_of(context.settings(cable)), context)
        return found

    def _read_holds(self, model: Model) -> None:
        problem, are_held = self.problem, [anchor.holds for anchor in model.anchors]
        held = problem.given.spans.held
        if all(are_held) or not (held and source_of(model).has_anchor_list) or problem.is_tied:
            return
        numbers = held().anchors.repeat(problem.lines, axis=0)
        self.holds = np.append(are_held, True)[numbers]
        # A pole holds several wires, and an anchor several strands.
        places = table.ends_of(problem.given.table).repeat(problem.lines, axis=0).reshape(-1, 3)
        strands = (np.arange(problem.rows) % problem.lines).repeat(2)
        labels = np.column_stack((numbers.reshape(-1), strands, places))
        self.anchors = np.unique(labels, axis=0, return_inverse=True)[1].reshape(-1, 2)


class Moment:
    """The cables of a cast on one frame, by their session ids. One at fault has its message."""

    def __init__(self, cast: Cast, context: EvalContext, still: Mapping[int, Reading]) -> None:
        """The `still` ones were read on another frame, and nothing of their own is animated."""
        self.context, self._cast, self._still = context, cast, still
        self.frame_seconds = cast.clock.frame_seconds
        self.seconds = cast.clock.speed * self.frame_seconds
        self.cables = {uid: cable for uid in cast.members if (cable := roster.find(uid))}
        self.readings = {uid: self._read(uid, still.get(uid)) for uid in self.cables}
        self.beside = dict(_tubes(cast.beside, context))
        """By their orders, the other cables that these collide with, and that do not give way."""
        own = (each if isinstance(each, str) else each.digest for each in self.readings.values())
        text = np.frombuffer(repr(list(own)).encode(), np.uint8)
        self.digest = mesh_arrays.checksum(text, *NO_TUBES.joined(*self.beside.values()))

    def read_well(self) -> dict[int, Reading]:
        """Return the readings of those that are not at fault."""
        return {uid: each for uid, each in self.readings.items() if isinstance(each, Reading)}

    def is_whole(self) -> bool:
        """Whether Blender has evaluated all the obstacles in this graph."""
        problems = (each.problem for each in self.read_well().values())
        return not any(each.near.unread for each in problems if isinstance(each, GeneralProblem))

    def rests(self, uids: Iterable[int], others: Mapping[int, Tubes]) -> dict[int, Played | str]:
        """Bring some to rest from their layouts, pile by pile, among `others` by their orders."""
        cables, found, fixed = {uid: self.cables[uid] for uid in uids}, {}, dict(others)
        known = pile.piles(self.context) if self._cast.touch and cables else {}

        def rank(uid: int) -> tuple[int, int]:
            return (pile.rank_of(cables[uid], known), 0) if self._cast.touch else (0, uid)

        order = sorted(cables, key=lambda uid: (rank(uid), pile.order_of(cables[uid])))
        for _, together in groupby(order, rank):
            own = {
                uid: self._read(uid) if uid in self._still else self.readings[uid]
                for uid in together
            }
            self.readings |= own
            problems = {uid: each.problem for uid, each in own.items() if isinstance(each, Reading)}
            if draped := [each for each in problems.values() if isinstance(each, GeneralProblem)]:
                earlier = {n: each for n, each in self.beside.items() if n < draped[-1].order}
                shared = Pile(draped, earlier | fixed if self._cast.touch else {})
                for each in draped:
                    each.pile = shared
            for uid, reading in own.items():
                found[uid] = reading if isinstance(reading, str) else _at_rest(reading)
                if self._cast.touch and isinstance(played := found[uid], Played):
                    lies = draped[0].pile.result_of(number := pile.order_of(cables[uid])).rest.lies
                    lines = (lie.line.points for lie in lies)
                    fixed[number] = tubes_along(lines, played.problem.radii)
        return found

    def _read(self, uid: int, last: Reading | None = None) -> Reading | str:
        try:
            cable = self.cables[uid]
            return last.among_others(cable, self.context) if last else Reading(cable, self.context)
        except CatenaryError as error:
            return str(error)


def tubes_along(lines: Iterable[Floats], radii: Iterable[float]) -> Tubes:
    """Return the pieces of some strands."""
    return NO_TUBES.joined(*map(Tubes.along, lines, radii))


def _at_rest(reading: Reading) -> Played | str:
    try:
        solution = CableSolution(reading.problem)
        found = Played(solution, solution.draw(reading.output, reading.segments))
    except CatenaryError as error:
        return str(error)
    found.is_start = True
    return found


def _tubes(uids: Iterable[int], context: EvalContext) -> Iterable[tuple[int, Tubes]]:
    for cable in filter(None, map(pile.roster.find, uids)):
        radii, settings = record.read(cable).figures.get("radii"), settings_of(cable)
        if radii and (locked_reason(cable) or not settings.live):
            yield pile.order_of(cable), pile.tubes_of(cable, context)
        elif radii:
            with suppress(CatenaryError):
                lines = on_cable.solved_spans(cable, context).polyline(settings.segments)
                yield pile.order_of(cable), tubes_along(lines, radii)


def _air(model: Model, metres: float) -> dict[str, float]:
    """The steady wind's speed and the drag, in Blender units and newtons."""
    steady = math.sqrt(2 * model.wind_pressure * model.physics / AIR) / metres
    drag = AIR / 2 * (model.thickness + 2 * model.ice * model.physics) * metres**4
    return {"wind": steady, "drag": drag}
