"""Pulls cables by hand, a short way at a time and too slowly for them to gather speed."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices
from ..collision.patch import Tubes
from ..lines import norm
from . import resting
from .pins import Pins
from .system import System
from .terms import Step

# In weights of all that it may move: the most that a hand pulls with.
STRENGTH = 5
# But an anchor holds so many times as much.
GENTLER = 10
# In radii: how far apart the strands in one hand are at most.
GATHERED = 4
# In lengths of the longest strand: how far a free node falls in one step of a pull.
FALL = 0.05
# Solves in one such step. What they leave undone, the next step or the rest at the end makes up.
MOST_SOLVES = 3


class Hand(Pins):
    """Holds some nodes as pins hold the ends, but anywhere and less firmly."""

    def __init__(self, system: System, nodes: Indices, segments: Indices) -> None:
        self.nodes, self.goals, self._segments = nodes, system.state[nodes], segments
        self.ends, self._stretch = 2 * system.network.rows[segments], system.stretch
        weight = system.strands.weight @ system.strands.length + system.strands.hung().sum()
        most = min(STRENGTH * weight, system.pins.limits.min(initial=np.inf) / GENTLER)
        self.limits = np.full(len(nodes), most)

    def begin(self, step: Step) -> None:
        goals = self.goals
        super().begin(step)
        self.goals = goals


class Pull:
    """Some cables that lie at rest, with a hand on some of their strands."""

    def __init__(
        self, cables: Sequence[resting.Cable], tubes: Tubes, rows: Sequence[int], share: float
    ) -> None:
        """Each of `rows` is held at a `share` of its length. The `tubes` do not give way."""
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
