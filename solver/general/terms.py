"""The interface of an energy term, with the time step that it reads and the equations it fills."""

from functools import cache, cached_property

import numpy as np

from ..arrays import Floats, Indices
from ..collision.scenery import Scenery
from .network import Network
from .skyline import Skyline, SparseEntries
from .strands import Strands

EYE = np.eye(3)
_AXES = np.arange(3)


class TimeStep:
    """The data of one implicit time step. A settling step is one with `is_resting`."""

    base: Floats
    """The node positions that the BDF formula measures from."""
    velocity: Floats
    """The node velocities at the step's end, if no force acted."""
    effective_step: float
    """The effective step in seconds: a node that ends at x has the velocity (x − base) / this."""
    time = 0.0
    """The time at the step's end, in seconds since the motion began."""
    anchor_velocity: Floats | float = 0
    """The anchors' velocity, interpolated to each node. Damping is relative to it."""
    tolerance_factor = 1.0
    """The factor on the convergence tolerance."""
    scenery: Scenery | None = None
    interval = 1.0, 1.0
    """The step's start and end, as fractions of the time between the scenery's last two poses."""

    def __init__(
        self, network: Network, strands: Strands, start: Floats, seconds: float, is_resting: bool
    ) -> None:
        self.network, self.strands, self.start = network, strands, start
        self.seconds, self.is_resting = seconds, is_resting
        self.lengths = network.lengths(strands, start)
        self.base, self.effective_step = start[: network.count], seconds
        self.velocity = 0 * self.base

    def coasted(self) -> Floats:
        """Return the state at the step's end, if no force acted."""
        found = self.start.copy()
        found[: len(self.base)] += self.seconds * self.velocity
        found[-1, 0] = 1
        return found

    @cached_property
    def hung(self) -> Floats:
        """The point load at each node."""
        loads = self.strands.loads
        return self.network.hung(loads) if len(loads) else np.zeros(self.network.count)

    @cached_property
    def weights(self) -> Floats:
        """Each node's own weight."""
        return self.network.at_nodes(self.lengths * self.strands.weight[self.network.rows])

    @cached_property
    def radii(self) -> Floats:
        """The radius of each segment."""
        return self.strands.radius[self.network.rows]

    @cached_property
    def node_radii(self) -> Floats:
        """The greatest radius of each node's segments."""
        return self.network.most_at_nodes(self.radii)


class Equations:
    """The gradient and the Hessian of the energy about one state."""

    def __init__(self, state: Floats, count: int, skyline: Skyline) -> None:
        self._state, self._count, self._skyline = state, count, skyline
        self.gradient = np.zeros(state.shape)
        self.blocks: list[SparseEntries] = []
        self.springs: list[SparseEntries] = []
        self.border: tuple[Floats, Floats] | None = None
        """The Hessian's rows for the feeds: (nodes, 3, feeds) and (feeds, feeds)."""

    def add_gradient(self, nodes: Indices, weights: Floats, vectors: Floats) -> None:
        """Add each element's vector to its nodes, times their weights.

        Indices beyond the nodes, which are obstacles' points, are ignored.
        """
        places = (3 * nodes)[..., None] + _AXES
        sums = np.bincount(
            places.reshape(-1), (weights[..., None] * vectors[:, None]).reshape(-1), 3 * self._count
        )
        self.gradient[: self._count] += sums[: 3 * self._count].reshape(-1, 3)

    def add_blocks(self, nodes: Indices, coupling: Floats, blocks: Floats) -> None:
        """Add each element's 3 × 3 block to the Hessian, for every pair of its nodes.

        `coupling` is (elements, nodes, nodes), and has the factor for each pair.
        """
        own, other = upper_pairs(nodes.shape[1])
        first, second, factors = nodes[:, own], nodes[:, other], coupling[:, own, other]
        kept = ((factors != 0) & (np.maximum(first, second) < self._count)).nonzero()
        values = factors[kept][:, None, None] * blocks.take(kept[0], 0)
        self.blocks.append(SparseEntries(first[kept], second[kept], values))

    def factor(self) -> None:
        """Factorise the Hessian. Raises `LinAlgError` if rounding has made it indefinite."""
        blocks, springs = (
            SparseEntries(*map(np.concatenate, zip(*each, strict=True)))
            for each in (self.blocks, self.springs)
        )
        self._skyline.factor(blocks, springs, self._state[: self._count])
        if self.border:
            ties, corner = self.border
            self._responses = self._skyline.solve(ties)
            self._schur = corner - np.tensordot(ties, self._responses, ((0, 1), (0, 1)))

    def move_for(self, gradient: Floats) -> Floats:
        """Return the Newton move for a gradient: −H⁻¹ × gradient."""
        found, count = np.zeros(gradient.shape), self._count
        found[:count] = self._skyline.solve(-gradient[:count, :, None])[..., 0]
        if self.border:
            left = -gradient[count:-1, 0] - np.tensordot(found[:count], self.border[0], 2)
            found[count:-1, 0] = feeds = np.linalg.solve(self._schur, left)
            found[:count] -= self._responses @ feeds
        return found


class Term:
    """One part of the energy that a step minimises.

    A term replaces its arrays and never writes into them, so a copy of its fields undoes a step.
    """

    def begin(self, step: TimeStep) -> None:
        """Prepare for a time step, and cache what is constant within it."""

    def energy(self, state: Floats) -> float:
        """Return the energy of a state, up to a constant."""
        raise NotImplementedError

    def linearise(self, state: Floats, equations: Equations) -> None:
        """Add the gradient at a state, and a positive semidefinite Hessian."""
        raise NotImplementedError

    def safe_fraction(self, state: Floats, goal: Floats) -> float:
        """Return the greatest fraction of the straight move to `goal` that the term allows."""
        return 1

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        """Update the term's forces to those after a Newton move, and return their relative error.

        Only a `share` of the move is short enough to be trusted.
        """
        return 0

    def stiffen(self, state: Floats) -> bool:
        """Raise the penalty if a converged state violates the constraint.

        Return whether it does.
        """
        return False

    def end(self, state: Floats) -> None:
        """Accept the step's final state, and keep what the next step needs."""


class NodeSprings(Term):
    """A term made of a constant force on each node, and a spring from it to `base`.

    Subclasses set `base`, `forces` and `springs` in `begin`.
    """

    base: Floats
    forces: Floats
    springs: Floats

    def energy(self, state: Floats) -> float:
        moves = state[: len(self.base)] - self.base
        return float(np.vdot(moves, self.springs[:, None] / 2 * moves - self.forces))

    def linearise(self, state: Floats, equations: Equations) -> None:
        nodes = np.arange(count := len(self.base))
        moves = state[:count] - self.base
        equations.gradient[:count] += self.springs[:, None] * moves - self.forces
        equations.springs.append(SparseEntries(nodes, nodes, self.springs))


@cache
def upper_pairs(count: int) -> tuple[Indices, Indices]:
    """Return the indices of a square matrix's upper triangle, with the diagonal."""
    first, second = np.triu_indices(count)
    return first, second


def outer(first: Floats, second: Floats) -> Floats:
    """Return the row-wise outer products of two arrays of vectors."""
    return first[:, :, None] * second[:, None]


def combined(points: Floats, nodes: Indices, weights: Floats) -> Floats:
    """Return the weighted sum of each row's points."""
    return (weights[:, None] @ points.take(nodes, 0))[:, 0]
