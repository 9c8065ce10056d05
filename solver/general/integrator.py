"""Time integration by BDF2, which halves any step that does not converge."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices
from ..collision.scenery import Scenery
from ..errors import CatenaryError
from ..lines import norm, on_arc
from .strands import Strands
from .system import System

# At this rate a swing of one second keeps its period to 0.2%.
STEPS_A_SECOND = 48
# The least steps in a frame, however short, since slow motion shows quicker swings.
LEAST_STEPS = 2
# In radians: the most that a segment should turn in a step. With more, a whip loses its energy.
STEP_TURN = 0.25
# The greatest factor on the number of steps, to keep within that turn.
FINEST = 10
# The same with contact, where steps cost much more.
FINEST_IN_CONTACT = 2
# The factor on the tolerance of a cable with no inertia. Its error gives it no speed, and the next
# step corrects it.
LOOSE_TOLERANCE = 3
# The Newton iterations after which a step is given up and halved.
MOST_SOLVES = 30
# After so many halvings a step is accepted, converged or not.
MOST_HALVINGS = 4


class StepFailure(CatenaryError):
    """A time step failed at every size. The message continues a sentence from "The cable"."""


class Integrator:
    """Advances a system from frame to frame, and keeps its velocities."""

    def __init__(
        self, system: System, time: float, velocities: Sequence[Floats | None], speeds: Floats
    ) -> None:
        """Start at a time, with the velocities of each strand's points.

        A strand with None moves as its anchors do, whose (rows, 2, 3) velocities are `speeds`.
        """
        self.system, self._time, network = system, time, system.network
        carried = network.points_of(self._between_ends(speeds))
        self._velocity = network.of_points(
            [usual if own is None else own for own, usual in zip(velocities, carried, strict=True)]
        )
        self._past: tuple[Floats, Floats, float] | None = None
        """The nodes and their velocities a step ago, and the seconds since."""
        self.was_forced = False
        """Whether the last `advance` had to accept a step that did not converge."""
        self.peak = system.stretch.tension
        """The greatest tension in each segment during the last `advance`."""
        self._moments = system.strands, system.strands

    def velocities(self) -> list[Floats]:
        """Return the velocities of each strand's points."""
        return self.system.network.points_of(self._velocity)

    def advance(self, strands: Strands, seconds: float, scenery: Scenery | None = None) -> None:
        """Advance by some seconds, at the end of which the strands and scenery are as given."""
        earlier, last = self._moments
        self._earlier_ends, self._moments, self._seconds = earlier.ends, (last, strands), seconds
        self.system.scenery, self.was_forced, self.peak = scenery, False, 0 * self.peak
        self._anchor_velocity = self._between_ends((strands.ends - last.ends) / seconds)
        count = self._steps_in(seconds)
        for number in range(count):
            self._step(number / count, (number + 1) / count, MOST_HALVINGS)
        self._time += seconds

    def _steps_in(self, seconds: float) -> int:
        """Return how many steps to take in so many seconds.

        With no inertia one is enough. A whip along a loose strand takes many.
        """
        network, strands = self.system.network, self.system.strands
        if not strands.inertia.any():
            return 1
        usual = max(math.ceil(seconds * STEPS_A_SECOND - 1e-6), LEAST_STEPS)
        may_whip = strands.inertia * ~network.ties.is_held.all(axis=1)
        rates = (np.diff(network.firsts) * may_whip / strands.length)[network.rows]
        turn = seconds * (norm(network.segment_vectors(self._velocity)) * rates).max()
        most = usual * (FINEST_IN_CONTACT if self.system.scenery else FINEST)
        return min(max(math.ceil(turn / STEP_TURN), usual), most)

    def _step(self, start: float, end: float, halvings: int) -> None:
        """Take one BDF2 step between two fractions of the frame, in halves if it fails."""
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
        step.time, step.interval = self._time + end * self._seconds, (start, end)
        step.tolerance_factor = 1 if strands.inertia.any() else LOOSE_TOLERANCE
        points, step.velocity, step.anchor_velocity = (
            step.base,
            self._velocity,
            self._anchor_velocity,
        )
        if self._past:
            ratio = seconds / self._past[2]
            lead, step.effective_step = (
                ratio**2 / (1 + 2 * ratio),
                seconds * (1 + ratio) / (1 + 2 * ratio),
            )
            step.base = points + lead * (points - self._past[0])
            step.velocity = self._velocity + lead * (self._velocity - self._past[1])
        self.was_forced |= not (system.take(step, MOST_SOLVES, is_kept=not halvings) or halvings)
        if system.state is not before:
            self._past = points, self._velocity, seconds
            self._velocity = (system.state[: len(points)] - step.base) / step.effective_step
            if system.bodies in system.terms:
                self._set_velocity(*system.bodies.landed(self._velocity), seconds)
            self.peak = np.maximum(self.peak, system.stretch.tension)
        elif halvings:
            self._step(start, (start + end) / 2, halvings - 1)
            self._step((start + end) / 2, end, halvings - 1)
        else:
            raise StepFailure("is moved too violently to follow")

    def _set_velocity(self, nodes: Indices, velocity: Floats, seconds: float) -> None:
        """Set some nodes' velocity, and rewrite their history so that BDF2 gives no bounce."""
        assert self._past
        points, earlier = self._past[0].copy(), self._past[1].copy()
        points[nodes] = self.system.state[nodes] - seconds * velocity
        self._velocity[nodes] = earlier[nodes] = velocity
        self._past = points, earlier, seconds

    def _between_ends(self, at_ends: Floats) -> Floats:
        """Interpolate (rows, 2, 3) vectors at the ends to the nodes.

        An end that is not held takes the mean of its cable's held ends.
        """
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
