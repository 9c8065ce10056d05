"""Brings a system to rest, by ever longer steps in time that each start with next to no speed."""

import math
from collections.abc import Iterator

import numpy as np

from ..lines import norm
from .stretch import LAST_STRAIN
from .system import TOLERANCE, System

# A capstan that runs out takes a few hundred.
MAX_STEPS = 1000
# In lengths of the longest strand: how far a free node falls in the first step, in the longest and
# in the shortest. A long step is quick, and a short one is sure to converge.
FIRST_FALL = 0.5
LONGEST_FALL = 1.0
SHORTEST_FALL = 1e-3
# Solves in one step. An inexact step only takes another way, so it is not done again.
MOST_SOLVES = 8
# What the fall is multiplied by after a step, by how that went. These took the fewest solves.
UNDONE = 1 / 16
INEXACT = 1 / 2
EXACT = 2
QUICK = 4
# Something is falling if it moves by this share of a free fall. Its steps then grow, exact or not.
FALLING = 0.1
# It slides steadily if the cosine between two of its moves is more than this.
STEADY = 0.9
# In either case, after a step that is shorter than so many lengths, it keeps this share of its
# speed. It would otherwise take hundreds of them to land.
SHORT_FALL = 0.02
MOMENTUM = 0.8
# Of each node's weight: the force that may be left over at rest.
UNBALANCED = 2e-3


def settling(system: System, gentle: int = 0) -> Iterator[bool]:
    """Take steps, and yield after each whether the system is at rest.

    In so many `gentle` steps at first, nothing gathers speed.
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
