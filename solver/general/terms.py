"""What a term of the energy is given, and what it adds to."""

from functools import cache, cached_property

import numpy as np

from ..arrays import Floats, Indices
from ..collision.scenery import Scenery
from .network import Network
from .skyline import Entries, Skyline
from .strands import Strands

EYE = np.eye(3)
_AXES = np.arange(3)


class Step:
    """One step in time, from a state."""

    base: Floats
    velocity: Floats
    reach: float
    """A node at x has the speed (x − base) / reach. With no force it would have `velocity`."""
    time = 0.0
    """At its end, in seconds since the motion began."""
    carried: Floats | float = 0
    """The velocity that each node has from its anchors."""
    coarseness = 1.0
    """How many times the usual tolerance it is solved to."""
    scenery: Scenery | None = None
    shares = 1.0, 1.0
    """Its start and end, as shares of the way between the scenery's last two moments."""

    def __init__(
        self, network: Network, strands: Strands, start: Floats, seconds: float, is_resting: bool
    ) -> None:
        self.network, self.strands, self.start = network, strands, start
        self.seconds, self.is_resting = seconds, is_resting
        self.lengths = network.lengths(strands, start)
        self.base, self.reach = start[: network.count], seconds
        self.velocity = 0 * self.base

    def coasted(self) -> Floats:
        """Return the state at its end, if no force acted."""
        found = self.start.copy()
        found[: len(self.base)] += self.seconds * self.velocity
        found[-1, 0] = 1
        return found

    @cached_property
    def hung(self) -> Floats:
        """The force that hangs at each node."""
        loads = self.strands.loads
        return self.network.hung(loads) if len(loads) else np.zeros(self.network.count)

    @cached_property
    def weights(self) -> Floats:
        """Each node's own weight."""
        return self.network.at_nodes(self.lengths * self.strands.weight[self.network.rows])

    @cached_property
    def radii(self) -> Floats:
        """Of each segment."""
        return self.strands.radius[self.network.rows]

    @cached_property
    def node_radii(self) -> Floats:
        return self.network.most_at_nodes(self.radii)


class Equations:
    """The gradient and the Hessian of the energy about one state."""

    def __init__(self, state: Floats, count: int, skyline: Skyline) -> None:
        self._state, self._count, self._skyline = state, count, skyline
        self.gradient = np.zeros(state.shape)
        self.blocks: list[Entries] = []
        self.springs: list[Entries] = []
        self.border: tuple[Floats, Floats] | None = None
        """For the feeds: their ties to the nodes as (nodes, 3, feeds), and to each other."""

    def add_gradient(self, nodes: Indices, weights: Floats, vectors: Floats) -> None:
        """Add each vector to some nodes, times their weights. Other points than nodes take none."""
        places = (3 * nodes)[..., None] + _AXES
        sums = np.bincount(
            places.reshape(-1), (weights[..., None] * vectors[:, None]).reshape(-1), 3 * self._count
        )
        self.gradient[: self._count] += sums[: 3 * self._count].reshape(-1, 3)

    def add_blocks(self, nodes: Indices, coupling: Floats, blocks: Floats) -> None:
        """Add each block between each two of some nodes, times (elements, nodes, nodes) factors."""
        own, other = upper_pairs(nodes.shape[1])
        first, second, factors = nodes[:, own], nodes[:, other], coupling[:, own, other]
        kept = ((factors != 0) & (np.maximum(first, second) < self._count)).nonzero()
        values = factors[kept][:, None, None] * blocks.take(kept[0], 0)
        self.blocks.append(Entries(first[kept], second[kept], values))

    def factor(self) -> None:
        """Get ready to solve. Raises `LinAlgError` if rounding has made that impossible."""
        blocks, springs = (
            Entries(*map(np.concatenate, zip(*each, strict=True)))
            for each in (self.blocks, self.springs)
        )
        self._skyline.factor(blocks, springs, self._state[: self._count])
        if self.border:
            ties, corner = self.border
            self._responses = self._skyline.solve(ties)
            self._schur = corner - np.tensordot(ties, self._responses, ((0, 1), (0, 1)))

    def move_for(self, gradient: Floats) -> Floats:
        """Return the change of state that cancels a gradient."""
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

    def begin(self, step: Step) -> None:
        """Read what stays the same within a step."""

    def energy(self, state: Floats) -> float:
        """Return its energy, but for a constant."""
        raise NotImplementedError

    def linearise(self, state: Floats, equations: Equations) -> None:
        """Add its gradient, and a Hessian that is positive semidefinite."""
        raise NotImplementedError

    def safe_share(self, state: Floats, goal: Floats) -> float:
        """Return how much of a straight move may be made."""
        return 1

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        """Note the forces that a move would leave, and return how far those were misjudged.

        Only a `share` of the move is short enough to be trusted.
        """
        return 0

    def stiffen(self, state: Floats) -> bool:
        """Raise its penalty if a minimum breaks its constraint, and say so."""
        return False

    def end(self, state: Floats) -> None:
        """Keep what the next step needs."""


class NodeSprings(Term):
    """A force on each node, less a spring to the step's base. Subclasses set both in `begin`."""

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
        equations.springs.append(Entries(nodes, nodes, self.springs))


@cache
def upper_pairs(count: int) -> tuple[Indices, Indices]:
    """Return each pair of so many things, one way round, with each thing and itself."""
    first, second = np.triu_indices(count)
    return first, second


def outer(first: Floats, second: Floats) -> Floats:
    """Return the outer product of each two rows."""
    return first[:, :, None] * second[:, None]


def combined(points: Floats, nodes: Indices, weights: Floats) -> Floats:
    """Return the weighted sum of each row's points."""
    return (weights[:, None] @ points.take(nodes, 0))[:, 0]
