"""Holds back the few nodes that cut a move short, so that all the others can make theirs."""

import numpy as np

from ..arrays import Floats
from .skyline import Entries
from .terms import Equations, Step, Term

# A move is cut short if less than this share of it is made.
CUT = 0.6
# In radii: no node is held to less than this.
LEAST_MOVE = 0.3
# The most that a brake is multiplied by after a move that was cut, and what is left of the others.
TIGHTENING = 10
LOOSENING = 0.5
# What is left of each after a whole move.
RELEASE = 0.25
# Of a node's weight: a brake that took less has not changed the move.
IDLE = 0.05


class Brakes(Term):
    """Levenberg and Marquardt's damping, node by node. It adds to the Hessian alone."""

    def begin(self, step: Step) -> None:
        self._step, self._springs = step, np.zeros(step.network.count)

    def energy(self, state: Floats) -> float:
        return 0

    def linearise(self, state: Floats, equations: Equations) -> None:
        nodes = np.flatnonzero(self._springs)
        equations.springs.append(Entries(nodes, nodes, self._springs[nodes]))

    def adapt(self, wanted: Floats, made: float) -> bool:
        """Take how far each node was to go, and the furthest went. Say if any was held back."""
        step, springs = self._step, self._springs
        if made >= CUT * wanted.max():
            self._springs = RELEASE * springs
        else:
            trusted = np.maximum(made, LEAST_MOVE * step.node_radii)
            tighter = (springs + step.weights / trusted) * np.minimum(wanted / trusted, TIGHTENING)
            self._springs = np.where(wanted > trusted, tighter, LOOSENING * springs)
        return bool((springs * wanted > IDLE * step.weights).any())
