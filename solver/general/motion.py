"""Takes a system from moment to moment by BDF2, and halves a step that does not converge."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices
from ..collision.scenery import Scenery
from ..errors import CatenaryError
from ..lines import norm, on_arc
from .strands import Strands
from .system import System

# At this rate a swing of one second keeps its period to 0.2%. Slow motion shows quicker ones, so
# each moment takes some steps however short it is.
STEPS_A_SECOND = 48
LEAST_STEPS = 2
# In radians: the most that a segment should turn in a step. With more, a whip loses its energy.
STEP_TURN = 0.25
# How many times as many steps it may take for that. Where there is contact they are dear.
FINEST, FINEST_IN_CONTACT = 10, 2
# Of the tolerance, with no inertia. What a step then leaves undone gives no speed, and the next
# one makes it up.
COARSENESS = 3
# Solves in one step, and halvings of one that needs more. The last half is taken as it is.
MOST_SOLVES = 30
MOST_HALVINGS = 4


class Unfollowed(CatenaryError):
    """The strands cannot follow. The message goes on from "The cable"."""


class Motion:
    """A system in motion."""

    def __init__(
        self, system: System, time: float, velocities: Sequence[Floats | None], speeds: Floats
    ) -> None:
        """Start at the `velocities` of each strand's points, or with None, as its anchors move.

        `speeds` are the (rows, 2, 3) velocities of those.
        """
        self.system, self._time, network = system, time, system.network
        carried = network.points_of(self._between_ends(speeds))
        self._velocity = network.of_points(
            [usual if own is None else own for own, usual in zip(velocities, carried, strict=True)]
        )
        self._past: tuple[Floats, Floats, float] | None = None
        """The nodes and their velocities a step ago, and the seconds since."""
        self.was_forced = False
        """Whether a step to the last moment had to be taken though it did not converge."""
        self.peak = system.stretch.tension
        """The greatest tension in each segment on the way to the last moment."""
        self._moments = system.strands, system.strands

    def velocities(self) -> list[Floats]:
        """Return those of each strand's points."""
        return self.system.network.points_of(self._velocity)

    def advance(self, strands: Strands, seconds: float, scenery: Scenery | None = None) -> None:
        """Go on to the next moment."""
        earlier, last = self._moments
        self._earlier_ends, self._moments, self._seconds = earlier.ends, (last, strands), seconds
        self.system.scenery, self.was_forced, self.peak = scenery, False, 0 * self.peak
        self._carried = self._between_ends((strands.ends - last.ends) / seconds)
        count = self._steps_in(seconds)
        for number in range(count):
            self._step(number / count, (number + 1) / count, MOST_HALVINGS)
        self._time += seconds

    def _steps_in(self, seconds: float) -> int:
        """With no inertia there is no swing to keep, and a fold that runs along takes many."""
        network, strands = self.system.network, self.system.strands
        if not strands.inertia.any():
            return 1
        usual = max(math.ceil(seconds * STEPS_A_SECOND - 1e-6), LEAST_STEPS)
        may_whip = strands.inertia * ~network.ties.is_held.all(axis=1)
        rates = (np.diff(network.firsts) * may_whip / strands.length)[network.rows]
        turn = seconds * (norm(network.ways(self._velocity)) * rates).max()
        most = usual * (FINEST_IN_CONTACT if self.system.scenery else FINEST)
        return min(max(math.ceil(turn / STEP_TURN), usual), most)

    def _step(self, start: float, end: float, halvings: int) -> None:
        system, (last, later) = self.system, self._moments
        ends = on_arc(self._earlier_ends, last.ends, later.ends, end)
        strands, seconds = (
            last.towards(later, end)._replace(ends=ends),
            (end - start) * self._seconds,
        )
        step, before = (
            system.step_from(system.state, strands, seconds, is_resting=False),
            system.state,
        )
        step.time, step.shares = self._time + end * self._seconds, (start, end)
        step.coarseness = 1 if strands.inertia.any() else COARSENESS
        points, step.velocity, step.carried = step.base, self._velocity, self._carried
        if self._past:
            ratio = seconds / self._past[2]
            lead, step.reach = ratio**2 / (1 + 2 * ratio), seconds * (1 + ratio) / (1 + 2 * ratio)
            step.base = points + lead * (points - self._past[0])
            step.velocity = self._velocity + lead * (self._velocity - self._past[1])
        self.was_forced |= not (system.take(step, MOST_SOLVES, is_kept=not halvings) or halvings)
        if system.state is not before:
            self._past = points, self._velocity, seconds
            self._velocity = (system.state[: len(points)] - step.base) / step.reach
            if system.bodies in system.terms:
                self._stop(*system.bodies.landed(self._velocity), seconds)
            self.peak = np.maximum(self.peak, system.stretch.tension)
        elif halvings:
            self._step(start, (start + end) / 2, halvings - 1)
            self._step((start + end) / 2, end, halvings - 1)
        else:
            raise Unfollowed("is moved too violently to follow")

    def _stop(self, nodes: Indices, velocity: Floats, seconds: float) -> None:
        """Give some nodes another velocity, as if they had had that in the last step too."""
        assert self._past
        points, earlier = self._past[0].copy(), self._past[1].copy()
        points[nodes] = self.system.state[nodes] - seconds * velocity
        self._velocity[nodes] = earlier[nodes] = velocity
        self._past = points, earlier, seconds

    def _between_ends(self, at_ends: Floats) -> Floats:
        """Spread (rows, 2, 3) over the nodes. An end that is not held has its cable's mean."""
        network = self.system.network
        is_held, cables = network.ties.is_held[..., None], network.ties.cables
        sums = np.zeros((cables.max() + 1, 3))
        np.add.at(sums, cables, (at_ends * is_held).sum(axis=1))
        means = sums / np.maximum(np.bincount(cables, is_held.sum(axis=(1, 2))), 1)[:, None]
        start, end = np.where(is_held, at_ends, means[cables, None])[network.rows].swapaxes(0, 1)
        found = np.empty((network.count, 3))
        found[network.segments] = (
            start[:, None] + network.places[..., None] * (end - start)[:, None]
        )
        return found
