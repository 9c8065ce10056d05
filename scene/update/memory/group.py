"""Cables that are played together. Those that are awake are one system of the general solver."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.obstacles import Obstacle
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.collision.proximity import gaps_to_tubes
from ....solver.collision.scenery import Scenery
from ....solver.general.motion import Motion, Unfollowed
from ....solver.general.resting import lacking_of
from ....solver.general.settling import settling
from ....solver.general.strands import Line, Strands, Ties
from ....solver.general.system import System, World
from ....solver.lines import norm
from ....solver.starts import piles
from ...models.general.problem import GeneralProblem
from .played import Played
from .readings import Moment, Reading, tubes_along
from .swinger import Swinger

# It is a cut if, within a frame, the speed of an anchor changes by so many times √(g × length).
JUMP = 5
# In radii, beyond twice its own move: a cable wakes those that are this near to it.
WAKING = 3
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
            part.__dict__ = dict(fields)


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
        motion = [self._motion, *self._motion.system.parts()] if self._motion else []
        return [self, *self._swingers.values(), *motion]

    def advance(self, moment: Moment) -> dict[int, Played | str]:
        """Go on to the next frame. A cable that cannot follow starts again from its rest."""
        stirred, going = set[Swinger](), dict[int, Swinger]()
        for uid, swinger in self._swingers.items():
            if isinstance(reading := moment.readings.get(uid), Reading):
                is_cut, is_stirred = _judged(swinger, reading, moment.frame_seconds)
                going |= {} if is_cut else {uid: swinger}
                stirred |= {swinger} if is_stirred and not is_cut else set()
        tubes, self._swingers = NO_TUBES.joined(*moment.beside.values()), going
        if len(tubes.radii) != len(self._tubes.radii) or not all(
            map(np.array_equal, tubes, self._tubes)
        ):
            stirred.update(
                each
                for each in going.values()
                if _is_near(tubes, each.played.drawing.lines[0], each, 0)
            )
        self._wake([each for each in self._woken(stirred, moment) if not each.is_awake])
        earlier = {each: each.reading for each in going.values()}
        for uid, swinger in going.items():
            swinger.follow(_read(moment, uid), moment.seconds)
        troubles = self._step(earlier, tubes, moment.seconds)
        self._time, self._tubes = self._time + moment.seconds * bool(going), tubes
        found = {uid: each.played for uid, each in self._swingers.items()}
        started = self._start([uid for uid in moment.readings if uid not in found], moment)
        for uid, trouble in troubles.items():
            if isinstance(played := started[uid], Played):
                played.trouble, played.is_impossible = trouble, True
        return found | started

    def _start(self, uids: list[int], moment: Moment) -> dict[int, Played | str]:
        others = {
            problem.order: tubes_along(each.played.drawing.lines[0], problem.radii)
            for each in (self._swingers.values() if uids and self._world.touch else ())
            if isinstance(problem := each.reading.problem, GeneralProblem)
        }
        found, started = moment.rests(uids, others), dict[int, Swinger]()
        for uid, rest in found.items():
            try:
                started |= (
                    {uid: Swinger(_read(moment, uid), rest)} if isinstance(rest, Played) else {}
                )
            except CatenaryError as error:
                found[uid] = str(error)
        both = self._swingers | started
        self._swingers = {uid: both[uid] for uid in moment.readings if uid in both}
        loose = {uid: each for uid, each in started.items() if each.is_loose}
        self._wake(list(loose.values()))
        for uid, swinger in loose.items():
            found[uid] = played = swinger.draw({})
            played.is_start = True
        return found

    def _woken(self, stirred: set[Swinger], moment: Moment) -> list[Swinger]:
        """List those that are awake or stirred, and all that these may touch on the way."""
        found = {uid: s for uid, s in self._swingers.items() if s.is_awake or s in stirred}
        waiting = list(found.items()) * self._world.touch
        while waiting and len(found) < len(self._swingers):
            uid, swinger = waiting.pop()
            far = norm(_read(moment, uid).problem.ends - swinger.reading.problem.ends).max()
            speeds = (
                [norm(v).max() for v in swinger.velocities if v is not None]
                if swinger.is_awake
                else []
            )
            far += max(speeds, default=0) * moment.seconds
            own = tubes_along(swinger.played.drawing.lines[0], swinger.reading.problem.radii)
            for other, each in self._swingers.items():
                if other not in found and _is_near(
                    own, each.played.drawing.lines[0], each, 2 * far
                ):
                    found[other] = each
                    waiting.append((other, each))
        return [each for uid, each in self._swingers.items() if uid in found]

    def _wake(self, swingers: list[Swinger]) -> None:
        for swinger in swingers:
            swinger.wake()
        # A loose one has yet to fall, and a line of segments rests a little way from an exact shape.
        if unsettled := [each for each in swingers if each.is_exact or each.is_loose]:
            others = (
                each
                for each in self._swingers.values()
                if each not in unsettled and self._world.touch
            )
            tubes = self._tubes.joined(
                *(tubes_along(s.played.drawing.lines[0], s.reading.problem.radii) for s in others)
            )
            system = self._system(unsettled, [each.reading for each in unsettled], tubes)
            if system.scenery or system.network.ties.is_held.any():
                any(islice(settling(system), MOST_STEPS))
            for swinger, _, (lines, fed, loads) in list(_results(system, unsettled)):
                swinger.take(lines, swinger.velocities, fed, loads)
        for swinger in swingers:
            swinger.align()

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

    def _step(
        self, earlier: dict[Swinger, Reading], tubes: Tubes, seconds: float
    ) -> dict[int, str]:
        """Move those that are awake. Say why any had to be left out."""
        troubles, tries = dict[int, str](), 0
        while awake := [each for each in self._swingers.values() if each.is_awake]:
            before, tries = Snapshot(self.parts()), tries + 1
            try:
                motion = self._move(awake, [earlier[each] for each in awake], tubes, seconds)
            except Unfollowed as error:
                before.restore()
                culprit = max(awake, key=lambda each: each.haste)
                troubles |= {
                    uid: f"The cable {error}" for uid, s in self._swingers.items() if s is culprit
                }
                self._swingers = {uid: s for uid, s in self._swingers.items() if s is not culprit}
                continue
            changes = list(_changes(motion, awake)) if tries < MOST_TRIES else []
            if not changes:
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
            velocities = [own for each in awake for own in each.velocities]
            speeds = np.concatenate([each.speeds(seconds) for each in awake])
            self._motion = Motion(
                self._system(awake, earlier, self._tubes), self._time, velocities, speeds
            )
            self._tied = tied
        system, goal = self._motion.system, Strands.joined([each.goal() for each in awake])
        given = [each.reading for each in awake], goal, system.network.ties, tubes, system.scenery
        self._motion.advance(goal, seconds, self._scenery(awake, *given))
        return self._motion


def _read(moment: Moment, uid: int) -> Reading:
    reading = moment.readings[uid]
    assert isinstance(reading, Reading)
    return reading


def _judged(swinger: Swinger, reading: Reading, frame_seconds: float) -> tuple[bool, bool]:
    """Whether a frame is a cut for a cable, and whether anything stirs it.

    Slow motion plays no part: it is what the animator sees that jumps.
    """
    last, problem = swinger.reading, reading.problem
    try:
        strands = reading.strands
    except CatenaryError:
        return True, True
    if problem.rows != last.problem.rows or strands.loads.shape != last.strands.loads.shape:
        return True, True
    most = JUMP * math.sqrt(reading.gravity * reading.size(strands.length)) * frame_seconds
    is_held = swinger.is_held & reading.holds
    moves = (problem.ends - last.problem.ends)[is_held]
    # From its first frame on, it has whatever speed its anchors share.
    usual = (
        moves.sum(axis=0) / max(len(moves), 1) if swinger.moves is None else swinger.moves[is_held]
    )
    is_cut = bool((norm(moves - usual) > most).any())
    is_stirred = reading.inputs != last.inputs or strands.gusts.any() or strands.strength.any()

    points, known = swinger.played.drawing.lines[0].reshape(-1, 3), swinger.obstacle_moves
    margin = WAKING * strands.radius.max() + 2 * abs(strands.bodies[:, :2]).max(initial=0)
    swinger.obstacle_moves = moved = {}
    for name, low, high, move in _moved_obstacles(last, reading):
        moved[name] = move
        if (low <= points.max(axis=0) + margin).all() and (
            high >= points.min(axis=0) - margin
        ).all():
            is_stirred = True
            is_cut |= swinger.moves is not None and bool(norm(move - known.get(name, 0)) > most)
    return is_cut, bool(is_stirred)


def _moved_obstacles(
    last: Reading, reading: Reading
) -> Iterator[tuple[str, Floats, Floats, Floats]]:
    """Yield the name of each that has changed, come or gone, the box that it swept, and its move."""
    before, after = last.problem, reading.problem
    if not (isinstance(before, GeneralProblem) and isinstance(after, GeneralProblem)):
        return
    if before.near.digest == after.near.digest:
        return
    then, now = (
        {(o.name, o.surface.digest, o.matrix.tobytes()): o for o in each.near.obstacles.members}
        for each in (before, after)
    )
    changed = defaultdict[str, tuple[list[Obstacle], list[Obstacle]]](lambda: ([], []))
    for side, (own, other) in enumerate(((then, now), (now, then))):
        for key in (key for key in own if key not in other):
            changed[key[0]][side].append(own[key])
    for name, sides in changed.items():
        boxes = [np.array([(each.low, each.high) for each in side]) for side in sides if side]
        corners = np.concatenate(boxes).reshape(-1, 3)
        move = boxes[-1].mean(axis=(0, 1)) - boxes[0].mean(axis=(0, 1))
        yield name, corners.min(axis=0), corners.max(axis=0), move


def _is_near(tubes: Tubes, lines: Floats, swinger: Swinger, far: float) -> bool:
    starts, ends = lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3)
    reach = np.full(len(starts), far + WAKING * swinger.reading.problem.radii.max())
    return bool((gaps_to_tubes(starts, ends, reach, tubes) < reach).any())


def _results(
    system: System, swingers: Sequence[Swinger]
) -> Iterator[tuple[Swinger, slice, tuple[list[Line], Floats, Floats]]]:
    """Yield each cable, its rows in a system, and what `Swinger.take` needs of those."""
    network, strands, lines = system.network, system.strands, list(system.lines())
    lengths = network.lengths(strands, system.state)
    fed, room = np.bincount(network.rows, lengths) - strands.length, np.ones(len(strands.loads))
    room[system.bodies.loads] = system.bodies.room
    loads = np.column_stack((strands.loads[:, 0], network.rolled(strands.loads, lengths), room))
    first = 0
    for swinger in swingers:
        rows = slice(first, first + len(swinger.lines))
        own = loads[(loads[:, 0] >= rows.start) & (loads[:, 0] < rows.stop)] - (first, 0, 0)
        yield swinger, rows, (lines[rows], fed[rows], own)
        first = rows.stop


def _changes(motion: Motion, swingers: Sequence[Swinger]) -> Iterator[Callable[[], None]]:
    """Yield what must be done before a frame is played again: to break strands, or let them out."""
    system, first = motion.system, 0
    firsts, strength = system.network.firsts, system.strands.strength
    is_broken = (np.maximum.reduceat(motion.peak, firsts[:-1]) > strength) & (strength > 0)
    lacking = lacking_of(system) if system.scenery else 0 * strength
    for swinger in swingers if is_broken.any() or lacking.any() else ():
        rows = slice(first, first := first + len(swinger.lines))
        if is_broken[rows].any():  # One at a time, since that may spare the others.
            peaks = [
                motion.peak[firsts[row] : firsts[row + 1]] for row in range(rows.start, rows.stop)
            ]
            row = int(np.argmax([each.max() for each in peaks] * is_broken[rows]))
            yield partial(swinger.part, row, peaks[row])
        elif (gains := lacking[rows] * swinger.may_grow()).any():
            yield partial(swinger.lengthen, gains)


def _record(motion: Motion, swingers: Sequence[Swinger]) -> None:
    """Have each cable take its lines from the solver, and draw them."""
    system, velocities = motion.system, motion.velocities()
    held_back = np.zeros(len(velocities))
    np.maximum.at(held_back, system.pins.ends // 2, system.pins.held_back)
    for swinger, rows, (lines, fed, loads) in list(_results(system, swingers)):
        swinger.take(lines, list(velocities[rows]), fed, loads)
        played = swinger.draw({"held_back": float(held_back[rows].max())})
        obstacles = swinger.obstacles(swinger.reading) if motion.was_forced else None
        names = (obstacles.name_crossed(line.points) for line in lines if obstacles)
        if name := next(filter(None, names), ""):
            played.trouble = (
                f'The cable is pushed through "{name}". Leave it a way out, or more length'
            )
        if overstretch := swinger.overstretch():
            played.trouble, played.is_impossible = overstretch, True
