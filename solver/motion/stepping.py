"""Takes strands from moment to moment by BDF2, and halves a step for those that need it."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..rod.given import ODD_WAY
from ..rod.problem import norm
from . import gusts, newton, touching
from .passage import Encounter, Passage
from .strands import Moment, State, Strands, Unfollowed

STEPS_A_SECOND, MOST_HALVINGS = 72, 5
# The most that a step turns a segment, in radians.
MOST_TURN = 0.5
# How much longer than it is a strand may be pulled, unless it has a stretch of its own.
MOST_STRAIN = 0.005
# Of the weight: a crooked load, without which a straight strand could never buckle.
CROOKED = 1e-4
# Steps in which the nodes find a rest of their own. Each is twice as long as the last, at first.
SETTLING_STEPS = 16


class Conditions(NamedTuple):
    gravity: float
    damping: float
    """A swing dies by the factor e in one over this many seconds."""
    gusts: float
    """Their greatest speed."""


class _Step(NamedTuple):
    start: float
    end: float
    """Both as shares of the way from one moment to the next."""
    seconds: float
    last_seconds: float
    """Of the step before. Infinite where there was none."""
    halvings: int = 0

    def halves(self) -> tuple["_Step", "_Step"]:
        middle, seconds, halvings = (self.start + self.end) / 2, self.seconds / 2, self.halvings + 1
        first = _Step(self.start, middle, seconds, self.last_seconds, halvings)
        return first, _Step(middle, self.end, seconds, seconds, halvings)


class Motion:
    """Strands with as many nodes. Each moves as it would alone. One that has a passage is alone."""

    def __init__(
        self,
        points: Floats,
        tension: Floats,
        is_free: Flags,
        moment: Moment,
        conditions: Conditions,
        passage: Passage | None = None,
    ) -> None:
        """Start from (rows, nodes, 3) at rest, with about this tension in each segment."""
        force = moment.length + moment.weights.sum(axis=1)
        force += 10 * np.minimum(moment.bending_length, 30 * moment.length) ** 3 / moment.length**2
        strands = Strands(np.ones(tension.shape), is_free, force)
        most = np.where(moment.compliance > 0, np.inf, 1000 * force)[:, None]
        tension = np.clip(tension, 0, np.minimum(most, 1e12))
        strain = tension / newton.stiffness_of(strands, moment)[:, None]
        shares = norm(np.diff(points, axis=1)) / (1 + strain) / moment.length[:, None]
        self._strands, self._conditions = strands._replace(shares=shares), conditions
        self._moments, self._passage = (moment, moment), passage
        self._time, self._seconds, self._last_seconds = 0.0, 0.0, math.inf
        self._is_awake = np.full(len(points), conditions.gusts > 0)
        self.entered = ""
        """The first obstacle that a strand was pushed through."""
        self._check_reach(moment, norm(moment.ends[:, 1] - moment.ends[:, 0]) * ~is_free)
        still = np.zeros(points.shape)
        self._state = self._earlier = self._settled(
            State(points, still, tension, still, still, still)
        )

    @property
    def points(self) -> Floats:
        return self._state.points

    def carry(self, velocities: Floats) -> None:
        """Have the strands already move with their anchors, which have (rows, 2, 3) velocities."""
        velocity = self._between_ends(self._strands, velocities)
        self._state = self._earlier = self._state._replace(velocity=velocity)
        self._is_awake |= velocities.any(axis=(1, 2))

    def advance(self, moment: Moment, seconds: float, passage: Passage | None = None) -> None:
        """Go on to the next moment. Raises `Unfollowed` for a strand that cannot."""
        chords = norm(moment.ends[:, 1] - moment.ends[:, 0])
        self._check_reach(moment, chords * ~self._strands.is_free)
        self._moments, self._passage, self._seconds = (self._moments[1], moment), passage, seconds
        for before, after in zip(*self._moments, strict=True):
            self._is_awake |= (before != after).reshape(len(after), -1).any(axis=1)
        self._is_awake |= bool(passage and passage.moves)
        rows, count = np.flatnonzero(self._is_awake), math.ceil(seconds * STEPS_A_SECOND - 1e-6)
        for number in range(count if len(rows) else 0):
            step = _Step(number / count, (number + 1) / count, seconds / count, self._last_seconds)
            found = self._stepped(rows, self._state.take(rows), self._earlier.take(rows), step)
            self._earlier, self._state = self._state, State(*map(np.copy, self._state))
            self._state.put(rows, found)
            self._last_seconds = step.seconds
        self._time, self._last_seconds = self._time + seconds, seconds / max(count, 1)
        self._check_reach(moment, norm(np.diff(self.points, axis=1)).sum(axis=1))

    def _settled(self, state: State) -> State:
        """A line of segments has a rest of its own, a little way from the exact one."""
        length, rows = self._moments[0].length, np.arange(len(state.points))
        for number in range(SETTLING_STEPS):
            seconds = min(2**number / STEPS_A_SECOND / 2, 1)
            last = state.take(rows)
            found = self._stepped(rows, last, last, _Step(0, 1, seconds, math.inf))
            state = State(*map(np.copy, state))
            state.put(rows, found._replace(velocity=0 * found.velocity))
            moved = norm(found.points - last.points).max(axis=1)
            if number > 3 and not len(rows := rows[moved > 1e-7 * length[rows]]):
                break
        return state

    def _stepped(self, rows: Indices, now: State, earlier: State, step: _Step) -> State:
        is_last = step.halvings == MOST_HALVINGS
        turns = norm(np.diff(now.velocity, axis=1)) / norm(np.diff(now.points, axis=1))
        is_good = (turns.max(axis=1) * step.seconds < MOST_TURN) | is_last
        found = State(*map(np.copy, now))
        if is_good.any():
            tried = slice(None) if is_good.all() else is_good.copy()
            with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
                is_good[tried] = False
                given = rows[tried], now.take(tried), earlier.take(tried)
                part, is_good[tried] = self._attempt(*given, step)
                found.put(tried, part)
        if is_good.all():
            return found
        if is_last:
            raise Unfollowed("is moved too violently to follow", rows.item(is_good.argmin()))
        (first, second), rows, now = step.halves(), rows[~is_good], now.take(~is_good)
        halfway = self._stepped(rows, now, earlier.take(~is_good), first)
        found.put(~is_good, self._stepped(rows, halfway, now, second))
        return found

    def _attempt(
        self, rows: Indices, now: State, earlier: State, step: _Step
    ) -> tuple[State, Flags]:
        """Return the state after a step, and for which strands that will do."""
        strands, is_last = self._strands.take(rows), step.halvings == MOST_HALVINGS
        moment = self._moments[0].towards(self._moments[1], step.end).take(rows)
        ratio = step.seconds / step.last_seconds
        lead, reach = ratio**2 / (1 + 2 * ratio), step.seconds * (1 + ratio) / (1 + 2 * ratio)
        base = now.points + lead * (now.points - earlier.points)
        velocity = now.velocity + lead * (now.velocity - earlier.velocity)

        guess = now.points + step.seconds * now.velocity
        guess += self._between_ends(strands, moment.ends - guess[:, [0, -1]])
        guess[:, 0], guess[~strands.is_free, -1] = (
            moment.ends[:, 0],
            moment.ends[~strands.is_free, 1],
        )
        touches, encounter = touching.with_floor(now.points, moment), None
        if self._passage:
            moves = guess[0] - now.points[0]
            encounter = Encounter(self._passage, now.points[0], moves, step[:2])
            if not (encounter.is_short or is_last):
                return now, np.zeros(1, bool)
            touches = touches.joined(encounter.touches(moment.up[0], strands.is_free.item()))

        springs, pulls = self._ties(rows, moment, now, velocity, reach, step)
        goals, rate = base + pulls / springs[..., None], self._conditions.gravity**-0.5 / reach
        forces = newton.forces_of(strands, moment, newton.Ties(springs, goals, base, rate))
        found, is_good = newton.solve(forces, now, guess, touches, strands.force, step.seconds)
        found = found._replace(velocity=(found.points - base) / reach)
        ways, last_ways = (np.diff(each.points, axis=1) for each in (found, now))
        is_good &= (norm(ways - last_ways) / norm(last_ways)).max(axis=1) < 2 * MOST_TURN
        if is_last:
            strain = norm(ways) / forces.lengths - 1 - found.tension * moment.compliance[:, None]
            is_good = np.abs(strain).max(axis=1) < 0.5
        if encounter and is_good.item():
            entered = encounter.entered(found.points[0])
            if is_last:
                self.entered = self.entered or entered
            elif entered or not encounter.has_foreseen(found.points[0]):
                is_good[0] = False
        return found, is_good

    def _ties(
        self, rows: Indices, moment: Moment, now: State, velocity: Floats, reach: float, step: _Step
    ) -> tuple[Floats, Floats]:
        """Return each node's spring from inertia and damping, and the force on it at the base.

        Damping acts on the motion relative to the anchors, so a cable on a train hangs still.
        """
        strands, (gravity, damping, peak) = self._strands.take(rows), self._conditions
        own = newton.at_nodes(strands.shares * moment.length[:, None])
        weights = own + moment.weights
        loads = own[..., None] * moment.side_load[:, None] - weights[..., None] * moment.up[:, None]
        crooks = CROOKED * np.sin(np.linspace(0, 3 * np.pi, own.shape[1]))
        loads += (own * crooks)[..., None] * ODD_WAY
        masses = weights / gravity
        resistance = 2 * damping * masses
        loads += (masses / reach)[..., None] * velocity
        if self._seconds:
            before, after = (each.ends[rows] for each in self._moments)
            carried = self._between_ends(strands, (after - before) / self._seconds)
            loads += resistance[..., None] * carried
        if self._seconds and peak:
            push, of_air = gusts.air_on(now, moment, peak, self._time + step.end * self._seconds)
            loads += own[..., None] * push
            resistance += own * of_air
        return (masses / reach + resistance) / reach, loads

    @staticmethod
    def _between_ends(strands: Strands, at_ends: Floats) -> Floats:
        """Spread (rows, 2, 3) along the strands. A free one has its start's all along."""
        places = np.zeros((len(at_ends), strands.shares.shape[1] + 1))
        places[:, 1:] = strands.shares.cumsum(axis=1)
        places *= ~strands.is_free[:, None] / places[:, -1:]
        return at_ends[:, :1] + places[..., None] * (at_ends[:, 1:] - at_ends[:, :1])

    @staticmethod
    def _check_reach(moment: Moment, needed: Floats) -> None:
        strain = (needed / moment.length - 1) * (moment.compliance == 0)
        if strain.max() > MOST_STRAIN:
            row = int(strain.argmax())
            length = f"{needed[row]:.4g}, and its length is {moment.length[row]:.4g}"
            raise Unfollowed(f"is pulled too far: it would have to reach {length}", row)
