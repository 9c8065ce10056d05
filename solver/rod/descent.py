"""Minimises the rods' energy by damped Newton steps with a line search, to a stable rest.

The signs of the pivots tell whether a state is stable. If not, part of the compression is left out
of the Hessian, and a small side load picks the way to buckle. Both fade before the end.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from . import newton
from .problem import MOST_TURN, DiscreteRods, State, closed, dot, is_closed, is_nonzero, norm

# The Newton steps after which a rod counts as unsolved.
MAX_STEPS = 200
# The times that the line search shortens a step before it gives up.
MAX_HALVINGS = 8
# The limit on steps that close a trial state on its anchors.
CLOSING_STEPS = 6
# In radians: a cold solve ends with a smaller step. The error left is about its square.
SETTLED = 1e-3
# The same for a warm solve, which starts near the answer.
SETTLED_WARM = 2e-2
# In radians: a smaller step is taken untested, since rounding would decide the test of energy.
SAFE = 3e-3
# A gain in energy below this fraction of the forces' work counts as none.
LEVEL = 1e-10
# The side load that picks the way to buckle, as a fraction of the compression.
LEAN = 0.05
# From a vector to the matrix that crosses it with a row.
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(3, 9)

# The damping at a cold start. At 1, all compression is left out of the Hessian.
COLD_DAMPING = 0.5
# A step with no more damping than this counts as a pure Newton step.
NEARLY_NONE = 1e-6
# The least damping, which a warm start begins with.
MIN_DAMPING = 1e-7
# The greatest damping.
MAX_DAMPING = 100.0
# In radians: after a shorter step, a rod that has always been stable is tried undamped.
UNDAMPED_BELOW = 0.1


def settle(problem: DiscreteRods, start: State, is_warm: bool) -> tuple[State, Flags, Indices]:
    """Return the state, which spans are at a stable rest, and the steps that each took."""
    spans = len(start.length)
    result, state = start.take(rows := np.arange(spans)), start
    is_settled, steps = np.zeros(spans, bool), np.zeros(spans, np.intp)
    damping = Damping.at_first(spans, is_warm)
    # A rod that does not yet end on its anchors may have to go uphill to get there.
    is_open = problem.over_rods(np.logical_or, ~is_closed(problem, start, problem.gap(start)))
    for _ in range(MAX_STEPS):
        steps[rows] += 1
        leaning, found = _leaning(problem, state, damping.amount)
        step = newton.step(leaning, state, found, damping.amount)
        turn = _size(problem, state, step.change)
        # All angles of a nearly taut span are small, and so must its last step be.
        slack = problem.over_rods(np.minimum, problem.slack(state.length) / state.length)
        size = turn / np.minimum(10 * np.sqrt(slack), 1)
        state, share = _line_search(leaning, state, step, turn, is_open | (size < SAFE))

        is_done = (share == 1) & (damping.amount <= NEARLY_NONE) & (size < SETTLED_WARM)
        if is_done.any() and not is_warm:
            is_done &= (size < SETTLED) | (_is_level(problem, found, step) & ~is_open)
        damping, is_open = damping.after(step.is_stable, size, share), is_open & (share == 0)
        if is_done.any():
            result.put(rows[is_done], state.take(is_done))
            is_settled[rows[is_done]] = True
            if is_done.all():
                break
            problem, state = problem.take(left := ~is_done), state.take(left)
            rows, damping, is_open = rows[left], damping.take(left), is_open[left]
    return result, is_settled, steps


def _is_level(problem: DiscreteRods, found: newton.Forces, step: newton.NewtonStep) -> Flags:
    """Mark the rods whose step gains no energy, as when a plumb rod turns about the vertical."""
    gain = np.abs(dot(found.gradient, step.change.tangents).sum(axis=1))
    is_level = gain < LEVEL * np.abs(found.tautness).sum(axis=1)
    return problem.over_rods(np.logical_and, is_level)


def _leaning(
    problem: DiscreteRods, state: State, damping: Floats
) -> tuple[DiscreteRods, newton.Forces]:
    """Add a side load that fades with the damping, so that rounding never picks the side."""
    found = newton.forces(problem, state)
    if damping.max() <= NEARLY_NONE:
        return problem, found
    compression = -np.minimum(found.tautness, 0).sum(axis=1) / state.length
    size = LEAN * np.minimum(damping, 1) ** 2 * compression
    shear = size[:, None] * problem.beyond * (1 + problem.beyond)  # Uneven, to open a loop too.
    problem = problem._replace(weights=problem.weights + shear[..., None] * problem.side[:, None])
    return problem, newton.forces(problem, state)


def _size(problem: DiscreteRods, state: State, change: State) -> Floats:
    """Return each rod's greatest turn. Sliding counts by the fraction of the slack it takes."""
    turn = np.sqrt(dot(change.tangents, change.tangents).max(axis=1))
    return problem.over_rods(
        np.maximum, np.maximum(turn, np.abs(change.length) / problem.slack(state.length))
    )


def _line_search(
    problem: DiscreteRods, state: State, step: newton.NewtonStep, size: Floats, are_safe: Flags
) -> tuple[State, Floats]:
    """Return the first state along the step that closes and is lower, and the share taken."""
    result, shares = state.take(np.arange(len(size))), np.zeros(len(size))
    rows = np.flatnonzero(step.is_stable)
    result.pull[rows] += step.change.pull[rows]
    share = np.minimum(MOST_TURN / size[rows], 1)
    for _ in range(MAX_HALVINGS):
        if not len(rows):
            break
        part, before, is_safe = problem.take(rows), result.take(rows), are_safe[rows]
        turns = share[:, None, None] * step.change.tangents[rows]
        if not is_safe.all():
            turns = _curved(part, before.tangents, turns, ~is_safe)
        length = before.length + share * step.change.length[rows]
        moved = State(before.tangents + turns, length, before.pull)
        after, closes = closed(part, moved, step.closers[rows], CLOSING_STEPS)
        is_taken = part.over_rods(np.logical_and, closes)
        if not is_safe.all():
            is_taken &= is_safe | (
                part.over_rods(np.add, part.energy(after) - part.energy(before)) < 0
            )
        result.put(rows[is_taken], after.take(is_taken))
        shares[rows[is_taken]] = share[is_taken]
        rows, share = rows[~is_taken], share[~is_taken] / 2.5
    return result, shares


def _curved(problem: DiscreteRods, tangents: Floats, turns: Floats, wanted: Flags) -> Floats:
    """Follow the step's mean rotation on its circle, since a stiff rod may swing almost freely."""
    weighted = (problem.shares[..., None] * tangents).swapaxes(1, 2)
    inertia = problem.over_rods(np.add, (1 + 1e-9) * np.eye(3) - weighted @ tangents)
    moments = problem.over_rods(np.add, weighted @ turns)
    spin = np.linalg.solve(
        inertia, (moments - moments.swapaxes(1, 2))[:, (1, 2, 0), (2, 0, 1), None]
    )
    is_clipped = problem.over_rods(np.logical_or, is_nonzero(problem.normals.reshape(-1, 6)))
    spin = spin[..., 0] * (wanted & ~is_clipped)[:, None]
    angle = norm(spin)[:, None, None] + 1e-30
    cross = (spin @ _CROSS).reshape(-1, 3, 3) / angle
    angle = np.minimum(angle, 1)
    first, second = (1 - np.cos(angle)) / angle, 1 - np.sin(angle) / angle
    return turns + turns @ (first * cross + second * cross @ cross)


class Damping(NamedTuple):
    """How much of the compression a Newton step leaves out of the Hessian, for each span."""

    amount: Floats
    enough: Floats
    """The last amount that made the Hessian positive definite."""
    has_buckled: Flags

    @classmethod
    def at_first(cls, spans: int, is_warm: bool) -> "Damping":
        """Return the damping for the first step."""
        first = MIN_DAMPING if is_warm else COLD_DAMPING
        return cls(np.full(spans, first), np.full(spans, COLD_DAMPING), np.zeros(spans, bool))

    def after(self, is_stable: Flags, size: Floats, share: Floats) -> "Damping":
        """Return the next damping, after a step of some `size` of which a `share` was taken."""
        amount, enough, has_buckled = self.amount, self.enough, self.has_buckled | ~is_stable
        less = np.minimum(amount / 4, size**2) * (has_buckled | (size > UNDAMPED_BELOW))
        more = np.where(enough > 8 * amount, np.sqrt(amount * enough), 2 * amount)
        more = np.where(is_stable, 3 * amount, np.maximum(more, enough / 4))
        following = np.where(share > 0.2, less, more).clip(MIN_DAMPING, MAX_DAMPING)
        return Damping(following, np.where(is_stable, amount, enough), has_buckled)

    def take(self, rows: Flags) -> "Damping":
        """Return some spans alone."""
        return self._make(each[rows] for each in self)
