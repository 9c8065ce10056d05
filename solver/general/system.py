"""Strands with all their terms, and Newton's method for one step in time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..collision.scenery import Scenery
from ..lines import norm
from .bending import MOST, Bending
from .bodies import Bodies
from .brakes import Brakes
from .contact import Contact
from .friction import Friction
from .gusts import Gusts
from .inertia import Inertia
from .network import Network
from .pins import Pins
from .skyline import Skyline
from .sliding import Sliding
from .strands import Line, Strands, Ties
from .stretch import Stretch
from .terms import Equations, Step, Term

# In radii: a Newton move that would be as good as none, since it could not be seen.
TOLERANCE = 0.1
# The mean error of the contact and friction forces at which a step is solved, as a share of them.
MISMATCH = 0.03
# In radians: the most that one move turns a segment. The second-order correction holds up to that.
MOST_TURN = 0.7
# In radians: a move that turns none by more gains next to no length, and needs no correction.
STRAIGHT = 0.01
# Halvings of a move before the line search gives it up.
BACKTRACKS = 12
# Of the share that was safe on a straight way: the next that is tried, along the parabola.
MARGIN = 0.9
# A step is far too long once so many of its moves have been cut to less than this share. It would
# fling the strands about, where a short one lets each land on what is beneath it.
HINDERED = 3
SHORT = 0.2
# Where there is contact, an anchor yields at so many times the greatest usual force. That is more
# than a length factor of 0.0001 takes, and little enough that a jam can still be solved.
YIELDING = 50
# Likewise in open air, where only a cable that is too short can jam, and a snap may pull hard.
BREAKING = 10_000


class World(NamedTuple):
    """What all strands of a system have in common."""

    gravity: float
    touch: bool = False
    """Whether the strands collide with each other."""
    period: float = 0
    """The seconds after which gusts repeat, or 0."""


class System:
    """A step goes to the minimum of the sum of the terms."""

    def __init__(
        self,
        lines: Sequence[Line],
        strands: Strands,
        ties: Ties,
        world: World,
        scenery: Scenery | None,
    ) -> None:
        """The lines must cross nothing."""
        self.network = network = Network(lines, ties, strands.loads)
        self.strands, self.world, self.state = strands, world, network.state_of(lines)
        self.scenery, self.solves, self._hindered = scenery, 0, 0
        self._skyline = Skyline(network.most_at_nodes(network.places[:, 0]))
        first = self.step_from(self.state, strands, 1, is_resting=True)
        tension, force = np.concatenate([line.tension for line in lines]), _forces(strands, ties)
        self.stretch = Stretch(network, tension, force)
        # One that stretches may be pulled to twice its length, and any until it breaks.
        limits = np.full(len(force), YIELDING * force.max()) if world.touch else BREAKING * force
        limits += 2 * strands.strength + 1 / np.where(
            strands.compliance > 0, strands.compliance, np.inf
        )
        self.pins = Pins(network, self.stretch, limits)
        self._brakes, self._wound = Brakes(), [line.wound_radii() for line in lines]
        self.terms: list[Term] = [
            self._brakes,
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
            most = 2 * (YIELDING * force + strands.strength).max()
            self.contact = Contact(first, tension, world.touch, most)
            self.terms += [
                self.contact,
                Friction(self.contact),
            ]
            self.terms += [self.bodies] * bool(len(self.bodies.loads))

    def parts(self) -> list[object]:
        """List all that changes from step to step. Each replaces its arrays, as a term does."""
        return [self, self._skyline, *self.terms, *([self.contact.pairs] if self.scenery else ())]

    def step_from(self, state: Floats, strands: Strands, seconds: float, is_resting: bool) -> Step:
        """Return a step from a state, with no speed yet."""
        start = state.copy()
        start[-1] = is_resting or not (self.scenery and self.scenery.moves), 0, 0
        step = Step(self.network, strands, start, seconds, is_resting)
        step.scenery = self.scenery
        return step

    def take(self, step: Step, most_solves: int, is_kept: bool, may_give_up: bool = False) -> bool:
        """Take a step, and return whether it converged. If not, it is undone unless it `is_kept`.

        If it `may_give_up`, it is also undone as soon as it proves far too long.
        """
        before = [dict(vars(term)) for term in self.terms]
        for term in self.terms:
            term.begin(step)
        state, is_done = step.start, False
        if not step.is_resting or step.velocity.any():
            goal = step.coasted()
            goal[self.pins.nodes] += (self.pins.goals - goal[self.pins.nodes]) * self._are_home()
            state = state + min(term.safe_share(state, goal) for term in self.terms) * (
                goal - state
            )
        try:
            self._hindered = 0
            for _ in range(most_solves):
                state, is_done = self._improved(state, step)
                if is_done:
                    break
                if may_give_up and self._hindered >= HINDERED:
                    is_kept = False
                    break
        except np.linalg.LinAlgError:  # Foretold forces have run away, and drowned the masses.
            is_kept = False
        if not (is_done or is_kept):
            for term, fields in zip(self.terms, before, strict=True):
                vars(term).update(fields)
            return False
        for term in self.terms:
            term.end(state)
        self.state, self.strands = state, step.strands
        return is_done

    def lines(self) -> Iterator[Line]:
        """Yield each strand as it lies. An end that has not yielded is just at its anchor."""
        network, pins, state = self.network, self.pins, self.state.copy()
        is_home = self._are_home()[:, 0]
        state[pins.nodes[is_home]] = self.strands.ends.reshape(-1, 3)[pins.ends[is_home]]
        lengths = np.split(network.lengths(self.strands, state), network.firsts[1:-1])
        tensions = np.split(self.stretch.tension, network.firsts[1:-1])
        parts = network.points_of(state), lengths, tensions, self._wound
        for points, own, tension, wound in zip(*parts, strict=True):
            yield Line(points, own / own.sum(), tension, wound)

    def _are_home(self) -> Flags:
        return self.pins.held_back[:, None] == 0

    def _improved(self, state: Floats, step: Step) -> tuple[Floats, bool]:
        """Make one Newton move, and say whether it was the last."""
        network, self.solves = self.network, self.solves + 1
        equations = Equations(state, network.count, self._skyline)
        for term in self.terms:
            term.linearise(state, equations)
        equations.factor()
        move = equations.move_for(equations.gradient)
        move[-1, 0] = 1 - state[-1, 0]
        turn = (norm(network.ways(move)) / step.lengths).max()
        if not np.isfinite(turn):
            raise np.linalg.LinAlgError
        share = MOST_TURN / max(turn, MOST_TURN)
        mismatch = sum(term.predict(state, move, share) for term in self.terms)
        bow = (
            equations.move_for(self.stretch.second_order(state, move))
            if turn > STRAIGHT
            else 0 * move
        )
        if (found := self._line_search(state, move, bow, share)) is state:
            # The forces of the state itself make the next move lead downhill.
            for term in self.terms:
                term.predict(state, 0 * move, 0)
        sizes, made = (norm(each[: network.count]) for each in (move, found - state))
        self._hindered += SHORT * sizes.max() > max(made.max(), SHORT * step.lengths.mean())
        was_braked = self._brakes.adapt(sizes, made.max())
        is_small = not was_braked and (sizes < TOLERANCE * step.coarseness * step.node_radii).all()
        if not (is_small and mismatch < MISMATCH and found[-1, 0] == 1):
            return found, False
        return found, not sum(term.stiffen(found) for term in self.terms)

    def _line_search(self, state: Floats, move: Floats, bow: Floats, share: float) -> Floats:
        """Go along a parabola as far as is safe and downhill. Moving obstacles may lead uphill."""
        energy = None
        for _ in range(BACKTRACKS):
            goal = state + share * move + share**2 * bow
            if (safe := min(term.safe_share(state, goal) for term in self.terms)) < 1:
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


def _forces(strands: Strands, ties: Ties) -> Floats:
    """Return about the force in each strand. Where strands hold each other, any may carry all."""
    own = (strands.weight + norm(strands.side_load)) * strands.length + strands.hung()
    rigidity = strands.weight * np.minimum(strands.bending_length, MOST * strands.length) ** 3
    is_carried = np.bincount(ties.cables, ~ties.is_held.all(axis=1)) > 0
    is_carried[ties.cables[ties.slides[:, 0] // 2]] = True
    shared = np.where(is_carried[ties.cables], np.bincount(ties.cables, own)[ties.cables], own)
    return shared + rigidity * (np.pi / strands.length) ** 2  # That is Euler's buckling load.
