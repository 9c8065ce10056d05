"""Weight, steady wind, inertia and damping."""

import numpy as np

from ..rod.given import ODD_WAY
from .network import Network
from .terms import NodeSprings, Step

# Of the weight: a crooked load, without which a straight strand could never buckle.
CROOKED = 1e-4


class Inertia(NodeSprings):
    """Damping acts on the motion relative to the anchors, so a cable on a train hangs still."""

    def __init__(self, network: Network, gravity: float, damping: float) -> None:
        self._gravity, self._damping = gravity, damping
        waves = np.sin(3 * np.pi * network.places.mean(axis=1))
        self._crooks = CROOKED * waves[:, None] * ODD_WAY
        self._rows = network.most_at_nodes(network.rows.astype(float)).astype(int)

    def begin(self, step: Step) -> None:
        network, strands = step.network, step.strands
        crooks = (step.lengths * strands.weight[network.rows] / 2)[:, None] * self._crooks
        wind = (step.lengths / 2)[:, None] * strands.side_load[network.rows]
        weights = (step.weights + step.hung)[:, None]
        masses, resistance = weights / self._gravity, 2 * self._damping * (not step.is_resting)
        self.base, self.springs = (
            step.base,
            masses[:, 0] * (1 / step.reach + resistance) / step.reach,
        )
        self.forces = network.spread(wind + crooks, 1) - weights * strands.up[self._rows]
        self.forces += masses * (step.velocity / step.reach + resistance * step.carried)
