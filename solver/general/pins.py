"""Holds ends at their anchors, up to a force at which they yield."""

import numpy as np

from ..arrays import Floats
from ..lines import norm
from .network import Network
from .skyline import SparseEntries
from .stretch import Stretch
from .terms import Equations, Term, TimeStep

# A pin's stiffness, in that of the segment it holds, so that it gives next to nothing.
FIRMNESS = 100
# In strand lengths: an end that is within this of its anchor has not yielded.
PLAY = 5e-4


class Pins(Term):
    """A stiff spring from each held end to its anchor, with a limit on its force."""

    def __init__(self, network: Network, stretch: Stretch, limits: Floats) -> None:
        """Pin the held ends. `limits` are the forces at which each strand's ends yield."""
        self.ends = np.flatnonzero(network.ties.is_held)
        self.nodes, self.limits = network.end_nodes[self.ends], limits[self.ends // 2]
        self._stretch, self._segments = stretch, network.end_segments[self.ends]
        self.held_back = np.zeros(len(self.ends))
        """Each end's distance from its anchor if it has yielded, and otherwise 0."""

    def begin(self, step: TimeStep) -> None:
        self.goals = step.strands.ends.reshape(-1, 3)[self.ends]
        self._lengths = step.lengths[self._segments]
        self._play = PLAY * step.strands.length[self.ends // 2]
        self.stiffen(step.start)

    def energy(self, state: Floats) -> float:
        distances = norm(state.take(self.nodes, 0) - self.goals)
        forces = np.minimum(self._springs * distances, self.limits)
        return float(forces @ (distances - forces / self._springs / 2))

    def linearise(self, state: Floats, equations: Equations) -> None:
        offsets = state.take(self.nodes, 0) - self.goals
        springs = self._springs / np.maximum(self._springs * norm(offsets) / self.limits, 1)
        np.add.at(equations.gradient, self.nodes, springs[:, None] * offsets)
        equations.springs.append(SparseEntries(self.nodes, self.nodes, springs))

    def stiffen(self, state: Floats) -> bool:
        self._springs = FIRMNESS * self._stretch.penalty[self.ends // 2] / self._lengths
        return False

    def end(self, state: Floats) -> None:
        distances = norm(state.take(self.nodes, 0) - self.goals)
        self.held_back = distances * (distances > self._play)
