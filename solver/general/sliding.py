"""Lets a cable slide through anchors, and weights roll along it.

Each such eyelet has one more unknown: the length that has been fed through it. `Stretch` turns
that into tension. This term adds the weight that goes with the length.
"""

import numpy as np

from ..arrays import Floats
from ..lines import dot
from .network import Network
from .stretch import Stretch
from .terms import Equations, Term, TimeStep

# The least length that is left beside an eyelet, as a fraction of the strand, so no segment
# vanishes.
SHORTEST = 0.01
# The greatest fraction by which one move shortens a segment, so that none is inverted.
MOST_TAKEN = 0.5


class Sliding(Term):
    """The potential energy and the inertia of the length that is fed through eyelets."""

    def __init__(self, network: Network, stretch: Stretch, gravity: float) -> None:
        self._network, self._stretch, self._gravity = network, stretch, gravity
        self._feeds = slice(network.count, -1), 0
        self._parts = abs(network.feeding).max(axis=1)
        """Each segment's fraction of the part between eyelets that it is in."""

    def begin(self, step: TimeStep) -> None:
        strands, rows = step.strands, self._network.rows
        self._step = step
        self._loads = (strands.side_load - strands.weight[:, None] * strands.up)[rows]
        self._least = SHORTEST * strands.length[rows] * self._parts
        masses = (strands.weight[rows] * step.lengths) @ abs(self._network.feeding) / self._gravity
        self._springs = masses / step.effective_step**2

    def energy(self, state: Floats) -> float:
        fed, lacking = (state - self._step.start)[self._feeds], self._lacking(state)
        own = fed @ (self._springs / 2 * fed + self._potentials(state))
        return float(own + self._stretch.springs @ lacking**2 / 2)

    def linearise(self, state: Floats, equations: Equations) -> None:
        network, springs, feeding = self._network, self._stretch.springs, self._network.feeding
        fed, lacking = (state - self._step.start)[self._feeds], self._lacking(state)
        own = self._springs * fed + self._potentials(state) - (springs * lacking) @ feeding
        equations.gradient[self._feeds] += own
        gained = (feeding @ fed)[:, None] * self._loads
        equations.gradient[: network.count] -= network.spread(gained / 2, 1)
        np.add.at(equations.gradient, network.eyelets, fed[:, None] * (feeding.T @ self._loads))

        pulls = (springs[:, None] * self._stretch.tangents)[..., None] * feeding[:, None]
        ties = np.zeros((network.count, *pulls.shape[1:]))
        np.add.at(ties, network.first, pulls)
        np.subtract.at(ties, network.second, pulls)
        corner = feeding.T @ ((springs * (1 + (lacking > 0)))[:, None] * feeding)
        equations.border = ties, corner + np.diag(self._springs)

    def safe_fraction(self, state: Floats, goal: Floats) -> float:
        before, after = (self._network.lengths(self._step.strands, each) for each in (state, goal))
        return MOST_TAKEN / max((1 - after / before).max(), MOST_TAKEN)

    def _lacking(self, state: Floats) -> Floats:
        """Return by how much each segment is shorter than its least length."""
        return np.maximum(self._least - self._network.lengths(self._step.strands, state), 0)

    def _potentials(self, state: Floats) -> Floats:
        """Return the potential energy of feeding one unit of length through each eyelet."""
        network = self._network
        middles = (state[network.first] + state[network.second]) / 2
        at_eyelets = dot(network.feeding.T @ self._loads, state[network.eyelets])
        return at_eyelets - dot(self._loads, middles) @ network.feeding
