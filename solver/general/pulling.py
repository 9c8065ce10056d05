"""Drags cables by hand, in quasi-static steps."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices
from ..collision.patch import Tubes
from ..lines import norm
from . import resting
from .pins import Pins
from .system import System
from .terms import TimeStep

# The greatest force of the hand, in weights of all the cables that it may move.
STRENGTH = 5
# An anchor holds at least so many times that force, so that a pull cannot tear it out.
GENTLER = 10
# In radii: how far apart the strands in one hand are at most.
GATHERED = 4
# The size of a step: how far a free node would fall in it, in lengths of the longest strand.
FALL = 0.05
# The Newton iterations in a step. The next step, or the final settling, corrects what is left.
MOST_SOLVES = 3


class Hand(Pins):
    """Pins with a low force limit, which hold any nodes at goals that the caller sets."""

    def __init__(self, system: System, nodes: Indices, segments: Indices) -> None:
        self.nodes, self.goals, self._segments = nodes, system.state[nodes], segments
        self.ends, self._stretch = 2 * system.network.rows[segments], system.stretch
        weight = system.strands.weight @ system.strands.length + system.strands.hung().sum()
        most = min(STRENGTH * weight, system.pins.limits.min(initial=np.inf) / GENTLER)
        self.limits = np.full(len(nodes), most)

    def begin(self, step: TimeStep) -> None:
        goals = self.goals
        super().begin(step)
        self.goals = goals


class Pull:
    """One drag: some cables at rest, with a hand on some of their strands."""

    def __init__(
        self, cables: Sequence[resting.Cable], tubes: Tubes, rows: Sequence[int], share: float
    ) -> None:
        """Take hold of the strands in `rows` at a `share` of their length. `tubes` are fixed."""
        self._cables, (self._system, self._starts) = cables, resting.started(cables, tubes)
        network = self._system.network
        # A strand's first node may be an anchor.
        misses = abs(network.places[:, 0] - share) + 2 * (network.places[:, 0] == 0)
        segments = np.array(
            [np.where(network.rows == row, misses, np.inf).argmin() for row in rows]
        )
        self._hand = Hand(self._system, network.first[segments], segments)
        self._system.terms.append(self._hand)
        offsets, most = (
            self._hand.goals - self.position,
            GATHERED * self._system.strands.radius.max(),
        )
        self._offsets = offsets * np.minimum(most / (norm(offsets)[:, None] + 1e-300), 1)
        self.stride = float(self._system.strands.length[rows[0]] / (network.rows == rows[0]).sum())
        """The furthest that the hand goes in one step."""

    @property
    def position(self) -> Floats:
        """Where the hand is."""
        return self._system.state[self._hand.nodes].mean(axis=0)

    def step(self, goal: Floats) -> None:
        """Pull towards a point, by at most a stride."""
        system, way = self._system, goal - self.position
        self._hand.goals = (
            self._offsets + self.position + way * min(self.stride / (norm(way) + 1e-300), 1)
        )
        seconds = math.sqrt(FALL * system.strands.length.max() / system.world.gravity)
        step = system.step_from(system.state, system.strands, seconds, is_resting=True)
        system.take(step, MOST_SOLVES, is_kept=True)

    def rests(self) -> list[resting.Rest]:
        """Return each cable as it lies now."""
        system = self._system
        return resting.rests_of(self._cables, system, self._starts, system.strands.length)
