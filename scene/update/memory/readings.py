"""Reads all that acts on an island's cables on one frame."""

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
from ....solver.lines import unit
from ....solver.starts import ends
from ...data import mesh_arrays, record, table
from ...data.cable_settings import settings_of
from ...data.cables import locked_reason
from ...data.context import EvalContext
from ...geometry import pile
from ...models import Model, look_attributes, model_of
from ...models.elastic.physics import GRAVITY
from ...models.general.piles import Pile
from ...models.general.problem import GeneralProblem
from ...models.general.strands import cut_of
from ...models.solution import CableSolution
from ...sources import on_cable, source_of
from .. import solutions
from .islands import Island, motion_of, roster
from .played import Played

AIR_DENSITY = 1.225  # Kilograms in a cubic metre.
# In √(g × length): the speed at which a cable with no inertia sinks to its rest. At this it is
# there in a tenth of a second, and what slips off a table is still seen to fall.
SINKING = 2


class Reading:
    """One cable's problem and motion settings on one frame, as numbers."""

    def __init__(self, cable: Object, context: EvalContext) -> None:
        model, metres = model_of(context.settings(cable)), context.metres_per_unit
        self.problem = problem = solutions.read(model, context)
        self.output, self.segments, self.gravity = cable.type, model.segments, GRAVITY / metres
        motion, self._friction = motion_of(model, context), model.friction
        self.swings = bool(motion.inertia)
        self._swing: dict[str, float] = {}
        self._heading = unit(np.array(model.wind_direction))
        self.anchors: Indices | None = None
        """(strands, 2): the number of what holds each end, if any has let go of it."""
        self.holds = np.ones((problem.rows, 2), bool)
        if self.swings:
            strength = model.breaking_tension * (cable.type == "MESH")
            self._swing = {"inertia": 1, "damping": motion.damping or 0, "strength": strength}
            if motion.gusts or model.is_animated("gusts"):
                self._swing |= _air(model, metres) | {"gusts": (motion.gusts or 0) / metres}
            self._read_holds(model)
        numbers = *self._swing.values(), self._friction, *self._heading, self.segments
        numbers += (self.swings and model.counts_by_length(problem),)
        if not math.isfinite(sum(numbers)):
            raise CatenaryError(
                "Damping, Gusts, Friction or Breaks At is not a number. Type it anew"
            )
        scale = np.round(context.matrix(cable).to_scale()[:], 4)
        self._own = mesh_arrays.checksum(np.array(numbers), self.holds, scale) + self.output

    @property
    def inputs(self) -> str:
        """A digest of all that acts on it, apart from its obstacles."""
        if not isinstance(problem := self.problem, GeneralProblem):
            return self._own + problem.digest
        layout, given = problem.tracker.stored[0], problem.given
        others = layout and layout.key, given.around.terrain, given.swaying, given.spans.notice
        arrays = problem.strands_in_air.bodies, given.spans.markers
        return self._own + problem.tracker.inputs + repr(others) + mesh_arrays.checksum(*arrays)

    @property
    def digest(self) -> str:
        """A digest of all that acts on it."""
        is_general = isinstance(problem := self.problem, GeneralProblem)
        return (
            self.inputs
            + (problem.near.digest if is_general else "")
            + look_attributes.key_of(problem)
        )

    @cached_property
    def exits(self) -> tuple[Floats, Floats]:
        """The positions of each strand's anchors, and where it is clear of the surfaces there."""
        problem = self.problem
        return (
            problem.exits() if isinstance(problem, GeneralProblem) else (problem.ends, problem.ends)
        )

    @cached_property
    def strands(self) -> Strands:
        """The solver's strands between its `exits`, with the lengths they have in open air."""
        if isinstance(problem := self.problem, GeneralProblem):
            leads = ends.leads(*self.exits, problem.clearances[:, None]) * problem.ties.is_held
            found = problem.strands_in_air
            found = found._replace(ends=self.exits[1], length=found.length - leads.sum(axis=1))
        else:
            found = cut_of([problem], [self._friction]).strands
        if not ((found.length > 0).all() and all(np.isfinite(each).all() for each in found)):
            raise CatenaryError(
                "The cable has no length, or a setting is not a number. Check its settings"
            )
        ones = np.ones(problem.rows)
        sinking = SINKING * math.sqrt(self.gravity * self.size(found.length))
        given = {"damping": self.gravity / sinking / 2} | self._swing
        arrays = {name: value * ones for name, value in given.items()}
        return found._replace(heading=ones[:, None] * self._heading, **arrays)

    def size(self, lengths: Floats) -> float:
        """Return the length that swings as one, which sets the cable's time scale.

        A net's pieces are short, but give way together.
        """
        return math.sqrt(
            lengths.mean() * (lengths.sum() if self.problem.is_network else lengths.mean())
        )

    def among_others(self, cable: Object, context: EvalContext) -> Self:
        """Return a copy with another frame's obstacles, for a cable with no animation."""
        found = copy.copy(self)
        if isinstance(self.problem, GeneralProblem):
            found.problem = self.problem.among_others(model_of(context.settings(cable)), context)
        return found

    def _read_holds(self, model: Model) -> None:
        """Read which ends are held, and number the ends that share an anchor alike."""
        problem, are_held = self.problem, [anchor.holds for anchor in model.anchors]
        held = problem.given.spans.held
        if all(are_held) or not (held and source_of(model).has_anchor_list) or problem.is_network:
            return
        numbers = held().anchors.repeat(problem.lines, axis=0)
        self.holds = np.append(are_held, True)[numbers]
        # A pole holds several wires, and an anchor several strands.
        places = table.ends_of(problem.given.table).repeat(problem.lines, axis=0).reshape(-1, 3)
        strands = (np.arange(problem.rows) % problem.lines).repeat(2)
        labels = np.column_stack((numbers.reshape(-1), strands, places))
        self.anchors = np.unique(labels, axis=0, return_inverse=True)[1].reshape(-1, 2)


class FrameReading:
    """The readings of an island's cables on one frame, by session id.

    A cable that cannot be read has its message in place of a reading.
    """

    def __init__(self, island: Island, context: EvalContext, still: Mapping[int, Reading]) -> None:
        """Read the island. Of the `still` cables only the obstacles are read anew."""
        self.context, self._island, self._still = context, island, still
        self.frame_seconds = island.clock.frame_seconds
        self.seconds = island.clock.speed * self.frame_seconds
        self.cables = {uid: cable for uid in island.members if (cable := roster.find(uid))}
        self.readings = {uid: self._read(uid, still.get(uid)) for uid in self.cables}
        self.neighbours = dict(_tubes(island.neighbours, context))
        """The cables that these collide with and cannot push, by their order in the pile."""
        own = (each if isinstance(each, str) else each.digest for each in self.readings.values())
        text = np.frombuffer(repr(list(own)).encode(), np.uint8)
        self.digest = mesh_arrays.checksum(text, *NO_TUBES.joined(*self.neighbours.values()))

    def valid_readings(self) -> dict[int, Reading]:
        """Return the readings of the cables that could be read."""
        return {uid: each for uid, each in self.readings.items() if isinstance(each, Reading)}

    def is_whole(self) -> bool:
        """Return whether Blender has evaluated all the obstacles in this graph."""
        problems = (each.problem for each in self.valid_readings().values())
        return not any(each.near.unread for each in problems if isinstance(each, GeneralProblem))

    def rests(self, uids: Iterable[int], others: Mapping[int, Tubes]) -> dict[int, Played | str]:
        """Settle some cables from their layouts, pile by pile, and return their rests.

        `others` has the cables that are in the way, by their order in the pile.
        """
        cables, found, fixed = {uid: self.cables[uid] for uid in uids}, {}, dict(others)
        known = pile.piles(self.context) if self._island.collides and cables else {}

        def rank(uid: int) -> tuple[int, int]:
            return (pile.rank_of(cables[uid], known), 0) if self._island.collides else (0, uid)

        order = sorted(cables, key=lambda uid: (rank(uid), pile.order_of(cables[uid])))
        for _, together in groupby(order, rank):
            own = {
                uid: self._read(uid) if uid in self._still else self.readings[uid]
                for uid in together
            }
            self.readings |= own
            problems = {uid: each.problem for uid, each in own.items() if isinstance(each, Reading)}
            if draped := [each for each in problems.values() if isinstance(each, GeneralProblem)]:
                earlier = {n: each for n, each in self.neighbours.items() if n < draped[-1].order}
                shared = Pile(draped, earlier | fixed if self._island.collides else {})
                for each in draped:
                    each.pile = shared
            for uid, reading in own.items():
                found[uid] = reading if isinstance(reading, str) else _at_rest(reading)
                if self._island.collides and isinstance(played := found[uid], Played):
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
    """Return the segments of some polylines as tubes to collide with."""
    return NO_TUBES.joined(*map(Tubes.along, lines, radii))


def _at_rest(reading: Reading) -> Played | str:
    """Solve and draw a cable's rest, or return why it has none."""
    try:
        solution = CableSolution(reading.problem)
        found = Played(solution, solution.draw(reading.output, reading.segments))
    except CatenaryError as error:
        return str(error)
    found.is_start = True
    return found


def _tubes(uids: Iterable[int], context: EvalContext) -> Iterable[tuple[int, Tubes]]:
    """Yield each cable's order in the pile and its tubes. A live one is solved for this frame."""
    for cable in filter(None, map(pile.roster.find, uids)):
        radii, settings = record.read(cable).figures.get("radii"), settings_of(cable)
        if radii and (locked_reason(cable) or not settings.live):
            yield pile.order_of(cable), pile.tubes_of(cable, context)
        elif radii:
            with suppress(CatenaryError):
                lines = on_cable.solved_spans(cable, context).polyline(settings.segments)
                yield pile.order_of(cable), tubes_along(lines, radii)


def _air(model: Model, metres: float) -> dict[str, float]:
    """Return the steady wind's speed and the drag factor, in Blender units and newtons."""
    steady = math.sqrt(2 * model.wind_pressure * model.physics / AIR_DENSITY) / metres
    drag = AIR_DENSITY / 2 * (model.thickness + 2 * model.ice * model.physics) * metres**4
    return {"wind": steady, "drag": drag}
