"""The forces on each node alone: weight, steady wind, inertia and damping."""

import numpy as np

from ..lines import TIE_BREAKER
from .network import Network
from .strands import Strands
from .terms import NodeSprings, TimeStep

# An uneven side load, as a fraction of the weight. Without it a straight strand cannot buckle.
IMPERFECTION = 1e-4
# The same for a vertical strand whose load may land, as a fraction of its whole tension. That one
# must buckle within one step.
HOIST_IMPERFECTION = 0.03
# The limit of that, as a fraction of the strand's own weight, so that friction can hold it.
MAX_IMPERFECTION = 0.5


class Inertia(NodeSprings):
    """The inertial term of implicit time stepping, with damping and the constant loads.

    Damping acts on the motion relative to the anchors, so a cable on a train hangs still.
    """

    def __init__(self, network: Network, strands: Strands, gravity: float) -> None:
        self._gravity = gravity
        waves = np.sin(3 * np.pi * network.places.mean(axis=1))
        is_hoist = np.zeros(len(strands.length), bool)
        is_hoist[strands.loads[strands.bodies.any(axis=(1, 2)), 0].astype(int)] = True
        is_hoist &= ~network.ties.is_held.all(axis=1)
        shares = HOIST_IMPERFECTION * (0.1 + strands.hung() / strands.weight / strands.length)
        shares = np.where(is_hoist, np.minimum(shares, MAX_IMPERFECTION), IMPERFECTION)
        self._imperfections = (shares[network.rows] * waves)[:, None] * TIE_BREAKER
        self._rows = network.most_at_nodes(network.rows.astype(float)).astype(int)

    def begin(self, step: TimeStep) -> None:
        network, strands, rows = step.network, step.strands, self._rows
        half_weights = step.lengths * strands.weight[network.rows] / 2
        imperfections = half_weights[:, None] * self._imperfections
        wind = (step.lengths / 2)[:, None] * strands.side_load[network.rows]
        weights = (step.weights + step.hung)[:, None]
        masses, inertia, resistance = weights / self._gravity, 1.0, 0.0
        if not step.is_resting:
            inertia, resistance = strands.inertia[rows, None], 2 * strands.damping[rows, None]
        self.base = step.base
        seconds = step.effective_step
        self.springs = (masses * (inertia / seconds + resistance))[:, 0] / seconds
        self.forces = network.spread(wind + imperfections, 1) - weights * strands.up[rows]
        self.forces += masses * (
            inertia * step.velocity / seconds + resistance * step.anchor_velocity
        )
