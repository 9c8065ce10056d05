"""Strands with all their terms, and Newton's method for one step in time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..collision.scenery import Scenery
from ..lines import norm
from .bending import MAX_BENDING_LENGTH, Bending
from .bodies import Bodies
from .contact import Contact
from .friction import Friction
from .gusts import Gusts
from .inertia import Inertia
from .network import Network
from .node_damping import NodeDamping
from .pins import Pins
from .skyline import Skyline
from .sliding import Sliding
from .strands import StrandLine, Strands, Ties
from .stretch import Stretch
from .terms import Equations, Term, TimeStep

# In radii: a step has converged when its Newton move is smaller, and so could not be seen.
TOLERANCE = 0.1
# The mean relative error of the contact and friction forces must also be below this.
MISMATCH = 0.03
# In radians: the most that one move turns a segment. The second-order correction holds up to that.
MOST_TURN = 0.7
# In radians: a move that turns none by more gains next to no length, and needs no correction.
STRAIGHT = 0.01
# Halvings of a move before the line search gives it up.
BACKTRACKS = 12
# The line search retries at this fraction of the collision-free step, since its path is curved.
MARGIN = 0.9
# A step is far too long once so many of its moves have been cut short. It would fling the strands
# about, where a shorter one lets each land on what is beneath it.
HINDERED = 3
# A move counts as cut short for that if less than this fraction of it is made.
SHORT = 0.2
# Where there is contact, an anchor yields at so many times the greatest usual force. That is more
# than a length factor of 0.0001 takes, and little enough that a jam can still be solved.
YIELD_IN_CONTACT = 50
# Likewise in open air, where only a cable that is too short can jam, and a snap may pull hard.
YIELD_IN_AIR = 10_000


class World(NamedTuple):
    """The settings that all strands of a system share."""

    gravity: float
    touch: bool = False
    """Whether the strands collide with each other."""
    period: float = 0
    """The seconds after which gusts repeat, or 0."""


class System:
    """The state of some strands, and the energy terms whose sum each step minimises."""

    def __init__(
        self,
        lines: Sequence[StrandLine],
        strands: Strands,
        ties: Ties,
        world: World,
        scenery: Scenery | None,
    ) -> None:
        """Set up the terms, starting from lines that must not cross anything."""
        self.network = network = Network(lines, ties, strands.loads)
        self.strands, self.world, self.state = strands, world, network.state_of(lines)
        self.scenery, self.solves, self._hindered = scenery, 0, 0
        self._skyline = Skyline(network.most_at_nodes(network.places[:, 0]))
        first = self.step_from(self.state, strands, 1, is_resting=True)
        tension, force = (
            np.concatenate([line.tension for line in lines]),
            _force_scales(strands, ties),
        )
        self.stretch = Stretch(network, tension, force)
        # One that stretches may be pulled to twice its length, and any until it breaks.
        limits = (
            np.full(len(force), YIELD_IN_CONTACT * force.max())
            if world.touch
            else YIELD_IN_AIR * force
        )
        limits += 2 * strands.strength + 1 / np.where(
            strands.compliance > 0, strands.compliance, np.inf
        )
        self.pins = Pins(network, self.stretch, limits)
        self._damping, self._wound = NodeDamping(), [line.wound_radii() for line in lines]
        self.terms: list[Term] = [
            self._damping,
            Inertia(network, strands, world.gravity),
            self.stretch,
            Bending(network, strands.tangents, np.concatenate(self._wound)),
            self.pins,
        ]
        if len(network.eyelets):
            self.terms.append(Sliding(network, self.stretch, world.gravity))
        if strands.drag.any():
            self.terms.append(Gusts(world.gravity, world.period))
        self.bodies = Bodies(strands)
        if scenery:
            most = 2 * (YIELD_IN_CONTACT * force + strands.strength).max()
            self.contact = Contact(first, tension, world.touch, most)
            self.terms += [
                self.contact,
                Friction(self.contact),
            ]
            self.terms += [self.bodies] * bool(len(self.bodies.loads))

    def parts(self) -> list[object]:
        """List the objects that change from step to step, for a snapshot of their fields.

        Each replaces its arrays and never writes into them, so a shallow copy is enough.
        """
        return [self, self._skyline, *self.terms, *([self.contact.pairs] if self.scenery else ())]

    def step_from(
        self, state: Floats, strands: Strands, seconds: float, is_resting: bool
    ) -> TimeStep:
        """Return a time step that starts from a state with zero velocity."""
        start = state.copy()
        start[-1] = is_resting or not (self.scenery and self.scenery.moves), 0, 0
        step = TimeStep(self.network, strands, start, seconds, is_resting)
        step.scenery = self.scenery
        return step

    def take(
        self, step: TimeStep, most_solves: int, is_kept: bool, may_give_up: bool = False
    ) -> bool:
        """Solve a time step by Newton's method, and return whether it converged.

        If it did not, it is undone unless `is_kept`. With `may_give_up`, it is also undone as soon
        as it proves far too long.
        """
        before = [dict(vars(term)) for term in self.terms]
        for term in self.terms:
            term.begin(step)
        state, is_done = step.start, False
        if not step.is_resting or step.velocity.any():
            goal = step.coasted()
            goal[self.pins.nodes] += (self.pins.goals - goal[self.pins.nodes]) * self._are_holding()
            state = state + min(term.safe_fraction(state, goal) for term in self.terms) * (
                goal - state
            )
        try:
            self._hindered = 0
            for _ in range(most_solves):
                state, is_done = self._newton_iteration(state, step)
                if is_done:
                    break
                if may_give_up and self._hindered >= HINDERED:
                    is_kept = False
                    break
        except np.linalg.LinAlgError:  # Predicted forces have run away, and drowned the masses.
            is_kept = False
        if not (is_done or is_kept):
            for term, fields in zip(self.terms, before, strict=True):
                vars(term).update(fields)
            return False
        for term in self.terms:
            term.end(state)
        self.state, self.strands = state, step.strands
        return is_done

    def lines(self) -> Iterator[StrandLine]:
        """Yield each strand's line. An end that has not yielded is put exactly on its anchor."""
        network, pins, state = self.network, self.pins, self.state.copy()
        is_holding = self._are_holding()[:, 0]
        state[pins.nodes[is_holding]] = self.strands.ends.reshape(-1, 3)[pins.ends[is_holding]]
        lengths = np.split(network.lengths(self.strands, state), network.firsts[1:-1])
        tensions = np.split(self.stretch.tension, network.firsts[1:-1])
        parts = network.points_of(state), lengths, tensions, self._wound
        for points, own, tension, wound in zip(*parts, strict=True):
            yield StrandLine(points, own / own.sum(), tension, wound)

    def _are_holding(self) -> Flags:
        """Return (pins, 1): which pins have not yielded."""
        return self.pins.held_back[:, None] == 0

    def _newton_iteration(self, state: Floats, step: TimeStep) -> tuple[Floats, bool]:
        """Do one Newton iteration. Return the new state, and whether the step has converged."""
        network, self.solves = self.network, self.solves + 1
        equations = Equations(state, network.count, self._skyline)
        for term in self.terms:
            term.linearise(state, equations)
        equations.factor()
        move = equations.move_for(equations.gradient)
        move[-1, 0] = 1 - state[-1, 0]
        turn = (norm(network.segment_vectors(move)) / step.lengths).max()
        if not np.isfinite(turn):
            raise np.linalg.LinAlgError
        share = MOST_TURN / max(turn, MOST_TURN)
        mismatch = sum(term.predict(state, move, share) for term in self.terms)
        correction = (
            equations.move_for(self.stretch.second_order(state, move))
            if turn > STRAIGHT
            else 0 * move
        )
        if (found := self._line_search(state, move, correction, share)) is state:
            # The forces of the state itself make the next move lead downhill.
            for term in self.terms:
                term.predict(state, 0 * move, 0)
        sizes, made = (norm(each[: network.count]) for each in (move, found - state))
        self._hindered += SHORT * sizes.max() > max(made.max(), SHORT * step.lengths.mean())
        was_damped = self._damping.adapt(sizes, made.max())
        is_small = (
            not was_damped and (sizes < TOLERANCE * step.tolerance_factor * step.node_radii).all()
        )
        if not (is_small and mismatch < MISMATCH and found[-1, 0] == 1):
            return found, False
        return found, not sum(term.stiffen(found) for term in self.terms)

    def _line_search(self, state: Floats, move: Floats, correction: Floats, share: float) -> Floats:
        """Backtrack along state + t·move + t²·correction to a collision-free, lower state.

        While obstacles have yet to finish their motion, the energy may rise.
        """
        energy = None
        for _ in range(BACKTRACKS):
            goal = state + share * move + share**2 * correction
            if (safe := min(term.safe_fraction(state, goal) for term in self.terms)) < 1:
                share *= max(MARGIN * safe, 1 - MARGIN)
                continue
            if move[-1, 0]:
                goal[-1, 0] = 1 if share == 1 else goal[-1, 0]
                return goal
            energy = energy or sum(term.energy(state) for term in self.terms)
            if sum(term.energy(goal) for term in self.terms) <= energy + 1e-12 * abs(energy):
                return goal
            share /= 2
        return state


def _force_scales(strands: Strands, ties: Ties) -> Floats:
    """Estimate the force in each strand. Where strands hang from each other, any may carry all."""
    own = (strands.weight + norm(strands.side_load)) * strands.length + strands.hung()
    rigidity = (
        strands.weight
        * np.minimum(strands.bending_length, MAX_BENDING_LENGTH * strands.length) ** 3
    )
    is_carried = np.bincount(ties.cables, ~ties.is_held.all(axis=1)) > 0
    is_carried[ties.cables[ties.slides[:, 0] // 2]] = True
    shared = np.where(is_carried[ties.cables], np.bincount(ties.cables, own)[ties.cables], own)
    return shared + rigidity * (np.pi / strands.length) ** 2  # That is Euler's buckling load.
