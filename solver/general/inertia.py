"""Weight, steady wind, inertia and damping."""

import numpy as np

from ..rod.given import ODD_WAY
from .network import Network
from .strands import Strands
from .terms import NodeSprings, Step

# Of the weight: a crooked load, without which a straight strand could never buckle.
CROOKED = 1e-4
# Of all its tension, for a plumb one with a load that may land, which must buckle within one step.
CROOKED_HOIST = 0.03
# But of its own weight no more than this, so that friction holds it once it lies.
MOST_CROOKED = 0.5


class Inertia(NodeSprings):
    """Damping acts on the motion relative to the anchors, so a cable on a train hangs still."""

    def __init__(self, network: Network, strands: Strands, gravity: float) -> None:
        self._gravity = gravity
        waves = np.sin(3 * np.pi * network.places.mean(axis=1))
        is_hoist = np.zeros(len(strands.length), bool)
        is_hoist[strands.loads[strands.bodies.any(axis=(1, 2)), 0].astype(int)] = True
        is_hoist &= ~network.ties.is_held.all(axis=1)
        shares = CROOKED_HOIST * (0.1 + strands.hung() / strands.weight / strands.length)
        shares = np.where(is_hoist, np.minimum(shares, MOST_CROOKED), CROOKED)
        self._crooks = (shares[network.rows] * waves)[:, None] * ODD_WAY
        self._rows = network.most_at_nodes(network.rows.astype(float)).astype(int)

    def begin(self, step: Step) -> None:
        network, strands, rows = step.network, step.strands, self._rows
        crooks = (step.lengths * strands.weight[network.rows] / 2)[:, None] * self._crooks
        wind = (step.lengths / 2)[:, None] * strands.side_load[network.rows]
        weights = (step.weights + step.hung)[:, None]
        masses, inertia, resistance = weights / self._gravity, 1.0, 0.0
        if not step.is_resting:
            inertia, resistance = strands.inertia[rows, None], 2 * strands.damping[rows, None]
        self.base = step.base
        self.springs = (masses * (inertia / step.reach + resistance))[:, 0] / step.reach
        self.forces = network.spread(wind + crooks, 1) - weights * strands.up[rows]
        self.forces += masses * (inertia * step.velocity / step.reach + resistance * step.carried)
