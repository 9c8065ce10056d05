"""Damps the few nodes that cut a Newton move short, so that the others can make theirs in full."""

import numpy as np

from ..arrays import Floats
from .skyline import SparseEntries
from .terms import Equations, Term, TimeStep

# A move counts as cut short if the line search takes less than this fraction of it.
CUT = 0.6
# The least trust radius of a node, in cable radii, so that none is frozen.
LEAST_MOVE = 0.3
# The greatest factor on the damping of a node that went beyond its trust radius in a cut move.
TIGHTENING = 10
# The factor on the damping of the other nodes after such a move.
LOOSENING = 0.5
# The factor on all damping after a move that was not cut short.
RELEASE = 0.25
# In node weights: a smaller damping force has not changed the move.
IDLE = 0.05


class NodeDamping(Term):
    """Levenberg–Marquardt damping, node by node. It adds to the Hessian alone."""

    def begin(self, step: TimeStep) -> None:
        self._step, self._springs = step, np.zeros(step.network.count)

    def energy(self, state: Floats) -> float:
        return 0

    def linearise(self, state: Floats, equations: Equations) -> None:
        nodes = np.flatnonzero(self._springs)
        equations.springs.append(SparseEntries(nodes, nodes, self._springs[nodes]))

    def adapt(self, wanted: Floats, made: float) -> bool:
        """Update the damping after a line search, and return whether it held any node back.

        `wanted` is the length of each node's Newton move, and `made` that of the longest move made.
        """
        step, springs = self._step, self._springs
        if made >= CUT * wanted.max():
            self._springs = RELEASE * springs
        else:
            trusted = np.maximum(made, LEAST_MOVE * step.node_radii)
            tighter = (springs + step.weights / trusted) * np.minimum(wanted / trusted, TIGHTENING)
            self._springs = np.where(wanted > trusted, tighter, LOOSENING * springs)
        return bool((springs * wanted > IDLE * step.weights).any())
