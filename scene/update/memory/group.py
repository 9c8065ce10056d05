"""Cables that are played together. Those that are awake are one system of the general solver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise

import numpy as np

from ....solver import CatenaryError
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.collision.scenery import Scenery
from ....solver.general.motion import Motion, Unfollowed
from ....solver.general.resting import lacking_of
from ....solver.general.settling import settling
from ....solver.general.strands import Strands, Ties
from ....solver.general.system import System, World
from ....solver.lines import norm
from ....solver.starts import piles
from ...models.general.problem import GeneralProblem
from .played import Played
from .readings import Moment, Reading
from .stirring import Stir, may_touch, stir_of
from .swinger import Result, Swinger

# How often a frame is played again, since a strand broke in it or had to be let out.
MOST_TRIES = 6
# The steps in which a cable that starts loose must have come to rest. It may fall for ever.
MOST_STEPS = 200


class Snapshot:
    """The state of some objects that replace their arrays, and never write into them."""

    def __init__(self, parts: Iterable[object]) -> None:
        self._fields = [(part, dict(vars(part))) for part in parts]

    def restore(self) -> None:
        """Put each back as it was."""
        for part, fields in self._fields:
            vars(part).clear()
            vars(part).update(fields)


class Group:
    """Either all of its cables collide, or none does."""

    def __init__(self, world: World) -> None:
        self._world, self._time, self._tubes = world, 0.0, NO_TUBES
        self._swingers: dict[int, Swinger] = {}
        self._motion: Motion | None = None
        self._tied: list[tuple[Swinger, int]] = []
        """Those in the system, and how often each had then been tied anew."""

    def parts(self) -> list[object]:
        """List all that changes from frame to frame."""
        tracers = filter(None, (each.tracer for each in self._swingers.values()))
        motion = [self._motion, *self._motion.system.parts()] if self._motion else []
        return [self, *self._swingers.values(), *tracers, *motion]

    def advance(self, moment: Moment) -> dict[int, Played | str]:
        """Go on to the next frame. A cable that cannot follow starts again from its rest."""
        readings, tubes = moment.read_well(), NO_TUBES.joined(*moment.beside.values())
        stirs = {
            uid: stir_of(swinger, readings[uid], moment.frame_seconds)
            for uid, swinger in self._swingers.items()
            if uid in readings
        }
        self._swingers = going = {n: self._swingers[n] for n in stirs if stirs[n] != Stir.CUT}
        stirred = {uid for uid in going if stirs[uid] == Stir.SOME}
        if not all(map(np.array_equal, tubes, self._tubes)):
            stirred.update(uid for uid, each in going.items() if may_touch(tubes, each))
        self._wake(self._woken(stirred, readings, moment.seconds))
        earlier = {each: each.reading for each in going.values()}
        for uid, swinger in going.items():
            swinger.follow(readings[uid], moment.seconds)
        troubles = self._step(earlier, tubes, moment.seconds)
        self._time, self._tubes = self._time + moment.seconds * bool(going), tubes

        found = {uid: each.played for uid, each in self._swingers.items()}
        started = self._start([uid for uid in moment.readings if uid not in found], moment)
        for uid, trouble in troubles.items():
            if isinstance(played := started[uid], Played):
                played.trouble, played.is_impossible = trouble, True
        return found | started

    def _start(self, uids: list[int], moment: Moment) -> dict[int, Played | str]:
        """Put some cables at rest."""
        others = {
            problem.order: each.tubes
            for each in (self._swingers.values() if uids and self._world.touch else ())
            if isinstance(problem := each.reading.problem, GeneralProblem)
        }
        found, swingers = moment.rests(uids, others), dict(self._swingers)
        readings = moment.read_well()
        for uid, rest in found.items():
            try:
                if isinstance(rest, Played):
                    swingers[uid] = Swinger(readings[uid], rest)
            except CatenaryError as error:
                found[uid] = str(error)
        self._swingers = {uid: swingers[uid] for uid in readings if uid in swingers}
        loose = [uid for uid in uids if uid in swingers and swingers[uid].is_loose]
        self._wake([swingers[uid] for uid in loose])
        for uid in loose:
            found[uid] = played = swingers[uid].draw({})
            played.is_start = True
        return found

    def _woken(
        self, stirred: set[int], readings: dict[int, Reading], seconds: float
    ) -> list[Swinger]:
        """List the sleepers that are stirred, and those that any which move may touch."""
        swingers = self._swingers
        found = stirred | {uid for uid, each in swingers.items() if each.tracer}
        waiting = list(found) * self._world.touch
        while waiting and len(found) < len(swingers):
            swinger = swingers[uid := waiting.pop()]
            moves = [readings[uid].problem.ends - swinger.reading.problem.ends]
            moves += (
                [v * seconds for v in swinger.velocities if v is not None] if swinger.tracer else []
            )
            tubes, far = swinger.tubes, 3 * max(norm(each).max() for each in moves)
            near = [
                n for n, each in swingers.items() if n not in found and may_touch(tubes, each, far)
            ]
            found.update(near)
            waiting += near
        return [each for uid, each in swingers.items() if uid in found and not each.tracer]

    def _wake(self, swingers: list[Swinger]) -> None:
        for swinger in swingers:
            swinger.wake()
        # A loose one has yet to fall, and an exact shape is not quite the rest of its segments.
        if unsettled := [s for s in swingers if s.is_loose or (s.tracer and s.tracer.is_exact)]:
            others = [each for each in self._swingers.values() if each not in unsettled]
            tubes = self._tubes.joined(*(each.tubes for each in others * self._world.touch))
            system = self._system(unsettled, [each.reading for each in unsettled], tubes)
            if system.scenery or system.network.ties.is_held.any():
                any(islice(settling(system), MOST_STEPS))
            for swinger, result in zip(unsettled, _results(system, unsettled), strict=True):
                swinger.take(result)
        for swinger in swingers:
            if swinger.tracer and not swinger.is_loose:
                swinger.tracer.align(swinger.lines, swinger.reading, swinger.is_held)

    def _step(
        self, earlier: dict[Swinger, Reading], tubes: Tubes, seconds: float
    ) -> dict[int, str]:
        """Move those that are awake. Say why any had to be left out."""
        troubles, tries = dict[int, str](), 0
        while awake := [each for each in self._swingers.values() if each.tracer]:
            before, tries = Snapshot(self.parts()), tries + 1
            try:
                motion = self._move(awake, [earlier[each] for each in awake], tubes, seconds)
            except Unfollowed as error:
                before.restore()
                left = dict(self._swingers)
                culprit = max(left, key=lambda uid: (bool(left[uid].tracer), left[uid].haste))
                del left[culprit]
                self._swingers, troubles[culprit] = left, f"The cable {error}"
                continue
            if not (changes := list(_changes(motion, awake)) if tries < MOST_TRIES else []):
                _record(motion, awake)
                break
            before.restore()
            for change in changes:
                change()
        return troubles

    def _move(
        self, awake: list[Swinger], earlier: list[Reading], tubes: Tubes, seconds: float
    ) -> Motion:
        tied = [(each, each.changes) for each in awake]
        if self._motion is None or tied != self._tied:
            system = self._system(awake, earlier, self._tubes)
            velocities = [own for each in awake for own in each.velocities]
            speeds = np.concatenate([each.speeds(seconds) for each in awake])
            self._motion, self._tied = Motion(system, self._time, velocities, speeds), tied
        system, goal = self._motion.system, Strands.joined([each.goal() for each in awake])
        given = [each.reading for each in awake], goal, system.network.ties, tubes, system.scenery
        self._motion.advance(goal, seconds, self._scenery(awake, *given))
        return self._motion

    def _system(
        self, swingers: Sequence[Swinger], readings: Sequence[Reading], tubes: Tubes
    ) -> System:
        strands, ties = zip(*(each.start() for each in swingers), strict=True)
        strands, ties = Strands.joined(strands), Ties.joined(ties)
        scenery = self._scenery(swingers, readings, strands, ties, tubes, None)
        lines = [line for each in swingers for line in each.lines]
        return System(lines, strands, ties, self._world, scenery)

    def _scenery(
        self,
        swingers: Sequence[Swinger],
        readings: Sequence[Reading],
        strands: Strands,
        ties: Ties,
        tubes: Tubes,
        last: Scenery | None,
    ) -> Scenery | None:
        seen = [each.obstacles(reading) for each, reading in zip(swingers, readings, strict=True)]
        if not (self._world.touch or any(each.members for each in seen)):
            return None
        radii = np.broadcast_to(strands.radius[:, None], ties.is_held.shape)[ties.is_held]
        return Scenery(seen, piles.clear_of_anchors(tubes, strands.ends[ties.is_held], radii), last)


def _rows_of(swingers: Sequence[Swinger]) -> list[slice]:
    """Each cable's lines in their system."""
    firsts = accumulate((len(each.lines) for each in swingers), initial=0)
    return [slice(*each) for each in pairwise(firsts)]


def _results(system: System, swingers: Sequence[Swinger]) -> list[Result]:
    network, strands, lines = system.network, system.strands, list(system.lines())
    lengths = network.lengths(strands, system.state)
    fed, room = np.bincount(network.rows, lengths) - strands.length, np.ones(len(strands.loads))
    room[system.bodies.loads] = system.bodies.room
    rows = strands.loads[:, 0]
    weights = np.column_stack((rows, network.rolled(strands.loads, lengths), room))
    return [
        Result(
            lines[own],
            fed[own],
            weights[(own.start <= rows) & (rows < own.stop)] - (own.start, 0, 0),
        )
        for own in _rows_of(swingers)
    ]


def _changes(motion: Motion, swingers: Sequence[Swinger]) -> Iterator[Callable[[], None]]:
    """Yield what must be done before a frame is played again: to break strands, or let them out."""
    system = motion.system
    firsts, strength = system.network.firsts, system.strands.strength
    peaks = np.maximum.reduceat(motion.peak, firsts[:-1])
    breaking = peaks * (peaks > strength) * (strength > 0)
    lacking = lacking_of(system) if system.scenery else 0 * strength
    for swinger, own in zip(swingers, _rows_of(swingers), strict=True):
        if breaking[own].any():  # One at a time, since that may spare the others.
            row = own.start + int(breaking[own].argmax())
            yield partial(swinger.part, row - own.start, motion.peak[firsts[row] : firsts[row + 1]])
        elif lacking[own].any() and (gains := lacking[own] * swinger.may_grow()).any():
            yield partial(swinger.lengthen, gains)


def _record(motion: Motion, swingers: Sequence[Swinger]) -> None:
    """Have each cable take its lines from the solver, and draw them."""
    system, velocities = motion.system, motion.velocities()
    held_back = np.zeros(len(velocities))
    np.maximum.at(held_back, system.pins.ends // 2, system.pins.held_back)
    shares = zip(swingers, _rows_of(swingers), _results(system, swingers), strict=True)
    for swinger, own, result in shares:
        swinger.take(result)
        swinger.velocities = list(velocities[own])
        played = swinger.draw({"held_back": float(held_back[own].max())})
        obstacles = swinger.obstacles(swinger.reading) if motion.was_forced else None
        names = (obstacles.name_crossed(line.points) for line in result.lines if obstacles)
        if name := next(filter(None, names), ""):
            played.trouble = f'The cable is pushed through "{name}". Leave it a way out'
        if overstretch := swinger.overstretch():
            played.trouble, played.is_impossible = overstretch, True
