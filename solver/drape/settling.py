"""Brings a span to rest, by damped Newton steps none of which crosses an obstacle."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .boxes import around_line
from .contacts import Neighbours
from .lines import dot, length_of, norm
from .newton import PRESS, STICK, Energy, Model, Step
from .obstacles import Obstacles
from .patch import Patch, Tubes
from .piles import dented
from .span import Contacts, NoRest, Restless, Span, State, TooShort

MAX_STEPS = 250
# Of the length: a step that is as good as none, and a stretch that is too much.
STILL, STRAINED = 3e-4, 5e-4
# The longest step in segments, and the most that one turns a segment, in radians.
STRIDE, MOST_TURN = 3, 0.6
# The forces that friction goes by follow the contacts for so many steps.
GRIPPING = 10
# After so many steps in which it could not get clear, it is wedged.
WEDGED = 20
TRUSTS = (0.0, 0.4, 0.8, 1.0)


class Start(NamedTuple):
    """A state that crosses nothing."""

    span: Span
    state: State
    tubes: Tubes
    exposed: range
    """The segments that are clear of the surfaces at the anchors."""
    is_warm: bool


def settle(
    start: Start, obstacles: Obstacles, steps: int = MAX_STEPS
) -> Generator[None, None, State]:
    """Find the nearest rest. It yields after each step, so that a caller can pause or stop."""
    descent = _Descent(start.span, start.state, start.is_warm)
    patch, gathered_at, margin, tubes = None, start.state.points, 0.0, start.tubes
    for count in range(1, steps + 1):
        points, radius = descent.state.points, descent.span.clearance
        if descent.sunk_steps >= WEDGED and len(tubes.radii):
            tubes, patch, descent.sunk_steps = dented(tubes, points, descent.span), None, 0
        if patch is None or abs(points - gathered_at).max() + descent.reach > margin:
            margin, gathered_at = 2 * descent.reach, points
            patch = _patch_round(points, radius + margin, obstacles, tubes)
        if descent.advance(Neighbours(patch, points, radius, descent.reach, start.exposed), count):
            return descent.finished()
        yield
    if descent.strain > STRAINED:
        raise TooShort("is too short for its route")
    raise Restless(f"does not come to rest in {steps} steps. Try another seed or length")


def _patch_round(points: Floats, margin: float, obstacles: Obstacles, tubes: Tubes) -> Patch:
    boxes = around_line(points, margin)
    return Patch(obstacles.faces_in(*boxes), tubes.within(*boxes))


class _Descent:
    def __init__(self, span: Span, state: State, is_warm: bool) -> None:
        self.span, self.state, self.energy = span, state, Energy(span)
        moved = norm(np.array((span.start, span.end)) - state.points[[0, -1]])[
            self.energy.pins
        ].max()
        self.scale = moved if is_warm else span.step
        """About the size of the next step."""
        self.damping, self.caution = (0.1 if is_warm else 2) / span.length, 1.0
        self.rung = len(TRUSTS) - 1 if is_warm else 0
        self.last_moves, self.strain, self.taut_steps = 0 * state.points, 0.0, 0
        self.sunk_steps, self.is_warm = 0, is_warm

    @property
    def reach(self) -> float:
        """How far the next step may go."""
        return min(max(3 * self.scale, 0.5 * self.span.step), STRIDE * self.span.step)

    def advance(self, neighbours: Neighbours, count: int) -> bool:
        """Take one step, and return whether that was the last."""
        span, state, h = self.span, self.state, self.span.step
        contacts = neighbours.contacts(span.up, span.is_free)
        model = Model(self.energy, state, self.damping)
        step = self._step(model, contacts)
        changes = step.moves[1:] - step.moves[:-1]
        turn = norm(changes - model.tangents * dot(model.tangents, changes)[:, None]).max() / h
        size = norm(step.moves).max() + 1e-300
        share = min(self.caution, MOST_TURN / max(turn, 1e-9), self.reach / size)
        impact = neighbours.first_impact(share * step.moves)
        share *= min(1, 0.7 * impact) if impact <= 1 else 1

        moves, tension = share * step.moves, state.tension.copy()
        tension[:-1] += share * (step.tension - tension[:-1])
        support = self._support(contacts, step.forces, count)
        self.state = State(state.points + moves, state.slip + moves, support, tension)
        sunk = max(-contacts.gaps.min(initial=0), neighbours.itself.depth_after(moves))
        self.sunk_steps = (self.sunk_steps + 1) * (sunk > 0.05 * span.clearance)
        is_still = size < STILL * span.length and size * self.damping < 0.01 and impact > 1
        self._adapt(step.moves, share, turn)
        self.scale = share * size
        if self._gives_way(step, size):
            return False
        stretch = abs(model.excess - step.tension / self.energy.stretch).max() * (1 - share)
        return is_still and not self.sunk_steps and step.is_exact and stretch < 1e-3 * h

    def finished(self) -> State:
        """Return the state with its ends just at the anchors, and what has slid stuck anew."""
        span, (points, slip, support, tension) = self.span, self.state
        points[self.energy.pins] = np.array((span.start, span.end))[self.energy.pins]
        support = support * (norm(support) > 1e-6 * span.step)[:, None]
        normals = support / np.maximum(norm(support), 1e-9 * span.step)[:, None]
        slip = (slip - normals * dot(slip, normals)[:, None]) * normals.any(axis=1, keepdims=True)
        slip /= np.maximum(norm(slip) / (STICK * span.step), 1)[:, None]
        tension[-1] = tension[-2]
        return State(points, slip, support, tension)

    def _step(self, model: Model, contacts: Contacts) -> Step:
        force = max(self.energy.force, abs(self.state.tension).max())
        hardness = PRESS * force / self.span.clearance
        # Near a rest, the contacts that bear are just those that are pressed in.
        margin = 0 if self.is_warm else 0.02 * self.span.clearance + 0.05 * self.scale
        while True:
            try:
                return model.step(contacts, TRUSTS[self.rung], hardness, margin)
            except np.linalg.LinAlgError:
                if not self.rung:
                    raise NoRest("does not come to rest") from None
                self.rung -= 1

    def _support(self, contacts: Contacts, forces: Floats, count: int) -> Floats:
        layout, last = self.energy.layout, self.state.support
        pushes = forces[:, None] * contacts.normals
        later = contacts.shares[:, None] * pushes
        values = np.concatenate((pushes - later, later), axis=1).reshape(-1)
        unknowns = layout.unknowns[contacts.segments].reshape(-1)
        found = np.bincount(unknowns, values, last.size).reshape(-1, 3)
        found = found / np.maximum(norm(found) / self.energy.force, 1)[:, None]
        if count <= GRIPPING:
            return (found + last) / 2
        return last * np.where(found.any(axis=1, keepdims=True), 1, 0.5)

    def _adapt(self, moves: Floats, share: float, turn: float) -> None:
        now, last = moves.reshape(-1), self.last_moves.reshape(-1)
        sizes = np.linalg.norm(now), np.linalg.norm(last)
        if now @ last < -0.5 * sizes[0] * sizes[1] and sizes[0] > 0.5 * sizes[1]:
            self.caution, factor = max(self.caution / 2, 0.02), 3
        else:
            factor = 2 if share < self.caution / 2 else 1 if share < self.caution else 0.4
            self.caution = min(1, 1.3 * self.caution)
        self.damping = min(max(self.damping * self.span.length * factor, 0.01), 300)
        self.damping /= self.span.length
        self.rung = 0 if turn > 2 * MOST_TURN else min(self.rung + 1, len(TRUSTS) - 1)
        self.last_moves = moves

    def _gives_way(self, step: Step, size: float) -> bool:
        """If it is pulled taut, let out more of it or give up."""
        span = self.span
        self.strain = step.tension.mean() / self.energy.stretch / span.step
        self.taut_steps = (self.taut_steps + 1) * (self.strain > STRAINED)
        if self.taut_steps < 3 or (size > 0.1 * span.step and self.taut_steps < 25):
            return bool(self.taut_steps)
        if not span.may_grow:
            raise TooShort("is too short for its route")
        length = 1.002 * max(length_of(self.state.points), span.length * (1 + self.strain))
        self.span, self.taut_steps = span._replace(length=length), 0
        self.energy, self.scale = Energy(self.span), span.step
        self.state.tension[:] = np.minimum(self.state.tension, 10 * self.energy.force)
        return True
