"""Brings a system to rest by pseudo-transient continuation: ever longer steps from no speed.

A step's size is given as its fall: about how far a free node would drop in it.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..lines import norm
from .stretch import LAST_STRAIN
from .system import TOLERANCE, System

# The limit on steps. The slowest real case, a capstan that runs out, takes a few hundred.
MAX_STEPS = 1000
# The fall of the first step, in lengths of the longest strand.
FIRST_FALL = 0.5
# The greatest fall, in the same unit. Long steps reach the rest soonest.
LONGEST_FALL = 1.0
# The least fall, at which a step is sure to converge.
SHORTEST_FALL = 1e-3
# The Newton iterations in a step. An unconverged one is kept, since it only changes the path.
MOST_SOLVES = 8
# The factor on the fall after a step that was undone. These four gave the fewest iterations.
UNDONE = 1 / 16
# The factor after a step that did not converge.
INEXACT = 1 / 2
# The factor after one that did.
EXACT = 2
# The factor after one that did so in half of its iterations.
QUICK = 4
# A node that moves by this fraction of the fall is falling. Steps then grow, converged or not.
FALLING = 0.1
# The system slides steadily if the cosine between two successive moves is above this.
STEADY = 0.9
# In strand lengths: after a shorter step, what falls or slides steadily keeps momentum.
SHORT_FALL = 0.02
# The fraction of its speed that it keeps. With none it would take hundreds of steps to land.
MOMENTUM = 0.8
# The residual force that is allowed at rest, in each node's weight.
UNBALANCED = 2e-3


def settling(system: System, gentle: int = 0) -> Iterator[bool]:
    """Take steps, and yield after each whether the system is at rest.

    The first `gentle` steps pass on no momentum.
    """
    count, length = system.network.count, float(system.strands.length.max())
    fall, velocity = FIRST_FALL * length, np.zeros((count, 3))
    moves = velocity
    for number in range(MAX_STEPS):
        before, solves = system.state, system.solves
        seconds = math.sqrt(fall / system.world.gravity)
        step = system.step_from(before, system.strands, seconds, is_resting=True)
        step.velocity = MOMENTUM * velocity
        is_exact = system.take(
            step, MOST_SOLVES, is_kept=True, may_give_up=fall > SHORTEST_FALL * length
        )
        allowed = np.minimum(UNBALANCED * fall, TOLERANCE * step.node_radii)
        last, moves = moves, (system.state - before)[:count]
        is_falling = (moved := norm(moves)).max() > FALLING * fall
        is_steady = np.vdot(moves, last) > STEADY * np.linalg.norm(moves) * np.linalg.norm(last)
        velocity = (
            moves
            / seconds
            * (number >= gentle and fall < SHORT_FALL * length and (is_falling or is_steady))
        )
        yield is_exact and bool((moved < allowed).all() and system.stretch.strain < LAST_STRAIN)
        if is_exact:
            factor = QUICK if system.solves - solves <= MOST_SOLVES / 2 else EXACT
        elif system.state is before:
            factor = UNDONE
        else:
            factor = EXACT if is_falling else INEXACT
        fall = min(max(factor * fall, SHORTEST_FALL * length), LONGEST_FALL * length)
