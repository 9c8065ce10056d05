"""Steps an island through time with the general solver.

A cable sleeps at its rest until something disturbs it. Those that are awake form one system, which
is made anew from their lines and velocities whenever one wakes, breaks or is let go.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import accumulate, islice, pairwise

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.obstacles import Obstacle
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.collision.proximity import gaps_to_tubes
from ....solver.collision.scenery import Scenery
from ....solver.general.integrator import Integrator, StepFailure
from ....solver.general.resting import missing_lengths
from ....solver.general.settling import settling
from ....solver.general.strands import Strands, Ties
from ....solver.general.system import System, World
from ....solver.lines import norm
from ....solver.starts import piles
from ...models.general.problem import GeneralProblem
from .dynamic_cable import DynamicCable, SolverResult
from .played import Played
from .readings import FrameReading, Reading

# How often one step may be taken, since each break or lengthening of a strand repeats it.
MOST_TRIES = 6
# The steps that a cable which starts loose has to come to rest, since it may fall for ever.
MOST_STEPS = 200
# In √(g × length). If an anchor's speed changes by more in one frame, that is a cut in the shot.
JUMP = 5
# In the cable's radii: how near something that moves must come to wake it.
WAKING = 3


class Disturbance(Enum):
    """What a frame does to a cable: nothing, wake it, or start it again from its rest."""

    NONE = auto()
    WAKE = auto()
    CUT = auto()


class Snapshot:
    """A shallow copy of some objects' attributes.

    It is only valid for objects that replace their arrays, and never write into them.
    """

    def __init__(self, parts: Iterable[object]) -> None:
        self._fields = [(part, dict(vars(part))) for part in parts]

    def restore(self) -> None:
        """Put each object's attributes back as they were."""
        for part, fields in self._fields:
            vars(part).clear()
            vars(part).update(fields)


class Dynamics:
    """The stepper of an island of cables that swing or settle. Either all collide, or none."""

    def __init__(self, world: World) -> None:
        self._world, self._time, self._tubes = world, 0.0, NO_TUBES
        self._cables: dict[int, DynamicCable] = {}
        self._motion: Integrator | None = None
        self._members: list[tuple[DynamicCable, int]] = []
        """The cables in the system, each with its `changes` at the time that it was made."""

    def parts(self) -> list[object]:
        """List the objects whose state a `Snapshot` must hold."""
        resamplers = filter(None, (each.resampler for each in self._cables.values()))
        motion = [self._motion, *self._motion.system.parts()] if self._motion else []
        return [self, *self._cables.values(), *resamplers, *motion]

    def advance(self, inputs: FrameReading) -> dict[int, Played | str]:
        """Step to the next frame, and return each cable's shape or its message.

        A cable that cannot follow starts again from its rest.
        """
        readings, tubes = inputs.valid_readings(), NO_TUBES.joined(*inputs.neighbours.values())
        disturbances = {
            uid: _disturbance_of(cable, readings[uid], inputs.frame_seconds)
            for uid, cable in self._cables.items()
            if uid in readings
        }
        self._cables = going = {
            n: self._cables[n] for n in disturbances if disturbances[n] != Disturbance.CUT
        }
        disturbed = {uid for uid in going if disturbances[uid] == Disturbance.WAKE}
        if not all(map(np.array_equal, tubes, self._tubes)):
            disturbed.update(uid for uid, each in going.items() if _may_touch(tubes, each))
        self._wake(self._to_wake(disturbed, readings, inputs.seconds))
        earlier = {each: each.reading for each in going.values()}
        for uid, cable in going.items():
            cable.follow(readings[uid], inputs.seconds)
        troubles = self._step(earlier, tubes, inputs.seconds)
        self._time, self._tubes = self._time + inputs.seconds * bool(going), tubes

        found = {uid: each.played for uid, each in self._cables.items()}
        started = self._start([uid for uid in inputs.readings if uid not in found], inputs)
        for uid, trouble in troubles.items():
            if isinstance(played := started[uid], Played):
                played.trouble, played.is_impossible = trouble, True
        return found | started

    def _start(self, uids: list[int], inputs: FrameReading) -> dict[int, Played | str]:
        """Start some cables at their rests, asleep unless an anchor has let go."""
        others = {
            problem.order: each.tubes
            for each in (self._cables.values() if uids and self._world.touch else ())
            if isinstance(problem := each.reading.problem, GeneralProblem)
        }
        found, cables = inputs.rests(uids, others), dict(self._cables)
        readings = inputs.valid_readings()
        for uid, rest in found.items():
            try:
                if isinstance(rest, Played):
                    cables[uid] = DynamicCable(readings[uid], rest)
            except CatenaryError as error:
                found[uid] = str(error)
        self._cables = {uid: cables[uid] for uid in readings if uid in cables}
        loose = [uid for uid in uids if uid in cables and cables[uid].is_loose]
        self._wake([cables[uid] for uid in loose])
        for uid in loose:
            found[uid] = played = cables[uid].draw({})
            played.is_start = True
        return found

    def _to_wake(
        self, disturbed: set[int], readings: dict[int, Reading], seconds: float
    ) -> list[DynamicCable]:
        """List the sleeping cables that are disturbed, or that a moving one may touch."""
        cables = self._cables
        found = disturbed | {uid for uid, each in cables.items() if each.resampler}
        waiting = list(found) * self._world.touch
        while waiting and len(found) < len(cables):
            cable = cables[uid := waiting.pop()]
            moves = [readings[uid].problem.ends - cable.reading.problem.ends]
            moves += (
                [v * seconds for v in cable.velocities if v is not None] if cable.resampler else []
            )
            tubes, far = cable.tubes, 3 * max(norm(each).max() for each in moves)
            near = [
                n for n, each in cables.items() if n not in found and _may_touch(tubes, each, far)
            ]
            found.update(near)
            waiting += near
        return [each for uid, each in cables.items() if uid in found and not each.resampler]

    def _wake(self, cables: list[DynamicCable]) -> None:
        """Wake some cables, and settle those whose lines are not yet in equilibrium."""
        for cable in cables:
            cable.wake()
        # A loose cable has yet to fall, and an exact curve is not quite a polyline's equilibrium.
        if unsettled := [s for s in cables if s.is_loose or (s.resampler and s.resampler.is_exact)]:
            others = [each for each in self._cables.values() if each not in unsettled]
            tubes = self._tubes.joined(*(each.tubes for each in others * self._world.touch))
            system = self._system(unsettled, [each.reading for each in unsettled], tubes)
            if system.scenery or system.network.ties.is_held.any():
                any(islice(settling(system), MOST_STEPS))
            for cable, result in zip(unsettled, _results(system, unsettled), strict=True):
                cable.take(result)
        for cable in cables:
            if cable.resampler and not cable.is_loose:
                cable.resampler.align(cable.lines, cable.reading, cable.is_held)

    def _step(
        self, earlier: dict[DynamicCable, Reading], tubes: Tubes, seconds: float
    ) -> dict[int, str]:
        """Move the cables that are awake. Return the message of each that had to be dropped.

        The step is taken again after a strand breaks or is lengthened. If the solver cannot follow,
        the cable whose anchors moved furthest is dropped.
        """
        troubles, tries = dict[int, str](), 0
        while awake := [each for each in self._cables.values() if each.resampler]:
            before, tries = Snapshot(self.parts()), tries + 1
            try:
                motion = self._move(awake, [earlier[each] for each in awake], tubes, seconds)
            except StepFailure as error:
                before.restore()
                left = dict(self._cables)
                culprit = max(
                    left, key=lambda uid: (bool(left[uid].resampler), left[uid].anchor_step)
                )
                del left[culprit]
                self._cables, troubles[culprit] = left, f"The cable {error}. Slow it down"
                continue
            if not (changes := list(_changes(motion, awake)) if tries < MOST_TRIES else []):
                _record(motion, awake)
                break
            before.restore()
            for change in changes:
                change()
        return troubles

    def _move(
        self, awake: list[DynamicCable], earlier: list[Reading], tubes: Tubes, seconds: float
    ) -> Integrator:
        """Take one time step, making the system anew if its cables or their ties have changed."""
        members = [(each, each.changes) for each in awake]
        if self._motion is None or members != self._members:
            system = self._system(awake, earlier, self._tubes)
            velocities = [own for each in awake for own in each.velocities]
            speeds = np.concatenate([each.speeds(seconds) for each in awake])
            self._motion, self._members = (
                Integrator(system, self._time, velocities, speeds),
                members,
            )
        system, goal = self._motion.system, Strands.joined([each.goal() for each in awake])
        given = [each.reading for each in awake], goal, system.network.ties, tubes, system.scenery
        self._motion.advance(goal, seconds, self._scenery(awake, *given))
        return self._motion

    def _system(
        self, cables: Sequence[DynamicCable], readings: Sequence[Reading], tubes: Tubes
    ) -> System:
        """Join some cables into one system of the solver."""
        strands, ties = zip(*(each.start() for each in cables), strict=True)
        strands, ties = Strands.joined(strands), Ties.joined(ties)
        scenery = self._scenery(cables, readings, strands, ties, tubes, None)
        lines = [line for each in cables for line in each.lines]
        return System(lines, strands, ties, self._world, scenery)

    def _scenery(
        self,
        cables: Sequence[DynamicCable],
        readings: Sequence[Reading],
        strands: Strands,
        ties: Ties,
        tubes: Tubes,
        last: Scenery | None,
    ) -> Scenery | None:
        """Return the obstacles and fixed cables that a system may touch, if there are any."""
        seen = [each.obstacles(reading) for each, reading in zip(cables, readings, strict=True)]
        if not (self._world.touch or any(each.members for each in seen)):
            return None
        radii = np.broadcast_to(strands.radius[:, None], ties.is_held.shape)[ties.is_held]
        return Scenery(seen, piles.clear_of_anchors(tubes, strands.ends[ties.is_held], radii), last)


def _rows_of(cables: Sequence[DynamicCable]) -> list[slice]:
    """Return the slice of the system's lines that belongs to each cable."""
    firsts = accumulate((len(each.lines) for each in cables), initial=0)
    return [slice(*each) for each in pairwise(firsts)]


def _results(system: System, cables: Sequence[DynamicCable]) -> list[SolverResult]:
    """Split a system's state by cable."""
    network, strands, lines = system.network, system.strands, list(system.lines())
    lengths = network.lengths(strands, system.state)
    slid, room = np.bincount(network.rows, lengths) - strands.length, np.ones(len(strands.loads))
    room[system.bodies.loads] = system.bodies.room
    rows = strands.loads[:, 0]
    weights = np.column_stack((rows, network.rolled(strands.loads, lengths), room))
    return [
        SolverResult(
            lines[own],
            slid[own],
            weights[(own.start <= rows) & (rows < own.stop)] - (own.start, 0, 0),
        )
        for own in _rows_of(cables)
    ]


def _changes(motion: Integrator, cables: Sequence[DynamicCable]) -> Iterator[Callable[[], None]]:
    """Yield the actions to take before a step is repeated: to break or to lengthen strands."""
    system = motion.system
    firsts, strength = system.network.firsts, system.strands.strength
    peaks = np.maximum.reduceat(motion.peak, firsts[:-1])
    breaking = peaks * (peaks > strength) * (strength > 0)
    lacking = missing_lengths(system) if system.scenery else 0 * strength
    for cable, own in zip(cables, _rows_of(cables), strict=True):
        if breaking[own].any():  # One at a time, since that may spare the others.
            row = own.start + int(breaking[own].argmax())
            yield partial(cable.part, row - own.start, motion.peak[firsts[row] : firsts[row + 1]])
        elif lacking[own].any() and (gains := lacking[own] * cable.may_grow()).any():
            yield partial(cable.lengthen, gains)


def _record(motion: Integrator, cables: Sequence[DynamicCable]) -> None:
    """Give each cable its result from the solver, draw it, and note any trouble."""
    system, velocities = motion.system, motion.velocities()
    held_back = np.zeros(len(velocities))
    np.maximum.at(held_back, system.pins.ends // 2, system.pins.held_back)
    shares = zip(cables, _rows_of(cables), _results(system, cables), strict=True)
    for cable, own, result in shares:
        cable.take(result)
        cable.velocities = list(velocities[own])
        played = cable.draw({"held_back": float(held_back[own].max())})
        obstacles = cable.obstacles(cable.reading) if motion.was_forced else None
        names = (obstacles.name_crossed(line.points) for line in result.lines if obstacles)
        if name := next(filter(None, names), ""):
            played.trouble = f'The cable is pushed through "{name}". Leave it a way out'
        if overstretch := cable.overstretch():
            played.trouble, played.is_impossible = overstretch, True


def _disturbance_of(cable: DynamicCable, reading: Reading, frame_seconds: float) -> Disturbance:
    """Return what the next frame does to a cable, and note how its obstacles moved.

    A cut is judged in the scene's time, even in a slow-motion bake, since it is what the animator
    sees that jumps.
    """
    last, problem = cable.reading, reading.problem
    try:
        strands = reading.strands
    except CatenaryError:
        return Disturbance.CUT  # Starting it again reports the error.
    if problem.rows != last.problem.rows or strands.loads.shape != last.strands.loads.shape:
        return Disturbance.CUT
    most = JUMP * math.sqrt(reading.gravity * reading.size(strands.length)) * frame_seconds
    is_held, is_first = cable.is_held & reading.holds, cable.moves is None
    moves = (problem.ends - last.problem.ends)[is_held]
    # On its first frame it has whatever speed its anchors share.
    usual = moves.sum(axis=0) / max(len(moves), 1) if cable.moves is None else cable.moves[is_held]
    jumps = norm(moves - usual).tolist()
    is_disturbed = reading.inputs != last.inputs or strands.gusts.any() or strands.strength.any()

    points, known = cable.played.drawing.lines[0].reshape(-1, 3), cable.obstacle_moves
    margin = WAKING * strands.radius.max() + 2 * abs(strands.bodies[:, :2]).max(initial=0)
    own_low, own_high = points.min(axis=0) - margin, points.max(axis=0) + margin
    cable.obstacle_moves = moved = {}
    for name, low, high, move in _moved_obstacles(last, reading):
        moved[name] = move
        if (low <= own_high).all() and (high >= own_low).all():
            is_disturbed = True
            jumps += [] if is_first else [norm(move - known.get(name, 0))]
    return (
        Disturbance.CUT
        if max(jumps, default=0) > most
        else Disturbance.WAKE
        if is_disturbed
        else Disturbance.NONE
    )


def _may_touch(tubes: Tubes, cable: DynamicCable, far: float = 0) -> bool:
    """Return whether some tubes, which move by up to `far`, may come near a cable."""
    starts, ends, radii = cable.tubes
    reach = far + WAKING * radii
    return bool((gaps_to_tubes(starts, ends, reach, tubes) < reach).any())


def _moved_obstacles(last: Reading, now: Reading) -> Iterator[tuple[str, Floats, Floats, Floats]]:
    """Yield the name, swept box and move of each obstacle that changed, came or went."""
    problems = [each.problem for each in (last, now)]
    nears = [each.near for each in problems if isinstance(each, GeneralProblem)]
    if len({each.digest for each in nears}) < 2:
        return
    before, after = (
        {(o.name, o.surface.digest, o.matrix.tobytes()): o for o in each.obstacles.members}
        for each in nears
    )
    changed = defaultdict[str, tuple[list[Obstacle], list[Obstacle]]](lambda: ([], []))
    for side, (own, other) in enumerate(((before, after), (after, before))):
        for key in (key for key in own if key not in other):
            changed[key[0]][side].append(own[key])
    for name, sides in changed.items():
        boxes = [np.array([(each.low, each.high) for each in side]) for side in sides if side]
        corners = np.concatenate(boxes).reshape(-1, 3)
        move = boxes[-1].mean(axis=(0, 1)) - boxes[0].mean(axis=(0, 1))
        yield name, corners.min(axis=0), corners.max(axis=0), move
