"""The bending energy along each strand, across joints and at clamped ends."""

import numpy as np

from ..arrays import Floats
from .network import Network
from .skyline import SparseEntries
from .terms import Equations, Term, TimeStep, combined, upper_pairs

# The least bending length, in segments. Without it a limp strand would kink at single nodes.
MIN_BENDING_LENGTH = 0.7
# The greatest bending length, in strand lengths. More gives the same shape, with more rounding.
MAX_BENDING_LENGTH = 30
# The relaxation time of that least stiffness, in seconds. It damps ripples too short to draw.
VISCOSITY = 0.02
# The bending length of a wound part, in winding radii. This stands for a real cable's permanent
# set: without it a stiff one would spring off a post, and a limp one's loops would hang shut.
WOUND_BENDING_LENGTH = 0.4


class Bending(Term):
    """A spring at each bend, with energy EI / (a + b) × |u − t|² for segments a·t and b·u."""

    def __init__(self, network: Network, tangents: Floats, wound: Floats) -> None:
        """List the bends. `wound` is each segment's winding radius, or zero."""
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
        self._wound_lengths = WOUND_BENDING_LENGTH * wound[self._after]
        self._is_free = np.arange(len(self._nodes)) < len(self._nodes) - len(clamps)
        own, other = upper_pairs(3)
        self._pairs = self._nodes[:, own].reshape(-1), self._nodes[:, other].reshape(-1)

    def begin(self, step: TimeStep) -> None:
        strands, rows = step.strands, step.network.rows[self._after]
        before, after = step.lengths[self._before], step.lengths[self._after]
        first, spacing = self._is_free / before, (self._is_free * before + after) / 2
        least = np.maximum(MIN_BENDING_LENGTH * np.minimum(before, after), strands.radius[rows])
        own = np.minimum(strands.bending_length, MAX_BENDING_LENGTH * strands.length)[rows]
        own = np.where(self._wound_lengths > 0, self._wound_lengths, own)
        scale = strands.weight[rows] / spacing
        elastic = scale * np.maximum(own, least * self._is_free) ** 3
        viscous = scale * least**3 * self._is_free * VISCOSITY / step.seconds
        self._springs = elastic + viscous
        self._weights = np.column_stack((first, -first - 1 / after, 1 / after))
        share = viscous / np.maximum(self._springs, 1e-300)
        self._rest_bends = share[:, None] * combined(step.start, self._nodes, self._weights)
        inwards = strands.tangents.reshape(-1, 3)[self._clamped]
        self._rest_bends[~self._is_free] = inwards * (1 - 2 * (self._clamped % 2))[:, None]
        own, other = upper_pairs(3)
        coupling = self._springs[:, None] * self._weights[:, own] * self._weights[:, other]
        self._entries = SparseEntries(*self._pairs, coupling.reshape(-1))

    def energy(self, state: Floats) -> float:
        bends = self._bends(state)
        return float(np.vdot(self._springs[:, None] * bends, bends)) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        equations.add_gradient(
            self._nodes, self._weights, self._springs[:, None] * self._bends(state)
        )
        equations.springs.append(self._entries)

    def _bends(self, state: Floats) -> Floats:
        """Return the change of tangent at each bend, less that at which it has no energy."""
        return combined(state, self._nodes, self._weights) - self._rest_bends
