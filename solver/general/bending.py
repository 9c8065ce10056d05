"""Resists bending along each strand, across joints and at clamps."""

import numpy as np

from ..arrays import Floats
from .network import Network
from .skyline import Entries
from .terms import Equations, Step, Term, combined, upper_pairs

# In segments: the least bending length. With it, even a limp strand turns over several of them.
LEAST = 0.7
# In lengths of the strand: the greatest. A stiffer one has the same shape, and only more rounding.
MOST = 30
# In seconds: the viscosity of that least stiffness, which calms ripples too short to be drawn.
VISCOSITY = 0.02
# In the radius that it was wound to: the bending length there. A real cable takes a set. Without
# it a stiff one would spring off a post, and the loops of a limp one would hang shut.
SET = 0.4


class Bending(Term):
    """The energy of a bend is EI / (a + b) × |u − t|², for segments a t and b u."""

    def __init__(self, network: Network, tangents: Floats, wound: Floats) -> None:
        """`wound` has for each segment the radius that it was wound to, or zero."""
        inner = np.flatnonzero(network.rows[1:] == network.rows[:-1])
        joints, ends = network.ties.joints, np.arange(len(network.end_nodes))
        self._clamped = ends[tangents.reshape(-1, 3).any(axis=1)]
        beside = network.segments[network.end_segments, 1 - ends % 2]
        # A clamp is a bend whose first segment has no length and a given direction.
        clamps = self._clamped[:, None].repeat(2, axis=1)
        before, after = np.vstack((joints, clamps)).T
        self._nodes = np.vstack(
            (
                np.column_stack((network.segments[inner], network.second[inner + 1])),
                np.column_stack((beside[before], network.end_nodes[before], beside[after])),
            )
        )
        self._before = np.append(inner, network.end_segments[before])
        self._after = np.append(inner + 1, network.end_segments[after])
        self._set = SET * wound[self._after]
        self._is_free = np.arange(len(self._nodes)) < len(self._nodes) - len(clamps)
        own, other = upper_pairs(3)
        self._pairs = self._nodes[:, own].reshape(-1), self._nodes[:, other].reshape(-1)

    def begin(self, step: Step) -> None:
        strands, rows = step.strands, step.network.rows[self._after]
        before, after = step.lengths[self._before], step.lengths[self._after]
        first, spacing = self._is_free / before, (self._is_free * before + after) / 2
        least = np.maximum(LEAST * np.minimum(before, after), strands.radius[rows])
        own = np.minimum(strands.bending_length, MOST * strands.length)[rows]
        own = np.where(self._set > 0, self._set, own)
        scale = strands.weight[rows] / spacing
        elastic = scale * np.maximum(own, least * self._is_free) ** 3
        viscous = scale * least**3 * self._is_free * VISCOSITY / step.seconds
        self._springs = elastic + viscous
        self._weights = np.column_stack((first, -first - 1 / after, 1 / after))
        share = viscous / np.maximum(self._springs, 1e-300)
        self._unbent = share[:, None] * combined(step.start, self._nodes, self._weights)
        inwards = strands.tangents.reshape(-1, 3)[self._clamped]
        self._unbent[~self._is_free] = inwards * (1 - 2 * (self._clamped % 2))[:, None]
        own, other = upper_pairs(3)
        coupling = self._springs[:, None] * self._weights[:, own] * self._weights[:, other]
        self._entries = Entries(*self._pairs, coupling.reshape(-1))

    def energy(self, state: Floats) -> float:
        bends = self._bends(state)
        return float(np.vdot(self._springs[:, None] * bends, bends)) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        equations.add_gradient(
            self._nodes, self._weights, self._springs[:, None] * self._bends(state)
        )
        equations.springs.append(self._entries)

    def _bends(self, state: Floats) -> Floats:
        return combined(state, self._nodes, self._weights) - self._unbent
