"""The contact penalty, which keeps strands out of obstacles and out of each other."""

import numpy as np

from ..arrays import Floats, Indices
from ..lines import dot, norm, unit
from .pairs import ContactPairs, PairGeometry, meetings_of
from .terms import Equations, Term, TimeStep, combined, outer

# The greatest penetration, in radii. With the pairs' regularisation it stays under a tenth.
MAX_PENETRATION = 0.06
# In radii: a contact that is predicted to stay this deep is stiffened at once, before it reaches
# the core that the line search keeps clear.
TOO_DEEP = 0.35
# In node weights: the force that gives the greatest penetration at the least stiffness. A softer
# penalty converges sooner.
SOFTEST = 3
# The least factor on a node's stiffness from one step to the next.
MIN_STIFFNESS_FACTOR = 0.7
# The greatest such factor. A step that did not converge may leave any forces, and without a bound
# the stiffness would run away.
MAX_STIFFNESS_FACTOR = 2
# In radii: a node that starts within this gap of a face starts in the active set.
HOVERING = 0.5
# The steps after which the broad phase is run again, since a long move leaves many idle pairs.
MAX_PAIR_AGE = 8


class Contact(Term):
    """A quadratic penalty on the penetration of each contact pair.

    The active set of each Newton iteration is the one that the iteration before it predicted.
    """

    pairs: ContactPairs
    geometry: PairGeometry
    """The pairs' gaps and normals at the state that was last linearised."""
    forces: Floats
    """The predicted normal force of each pair."""

    def __init__(
        self, first: TimeStep, tension: Floats, self_collision: bool, max_force: float
    ) -> None:
        """Find the first step's pairs, and guess each node's penalty stiffness.

        No contact is stiffened for a force above `max_force`: the cable is crushed instead.
        """
        given = first.network, first.start, first.lengths, first.radii
        self._meetings = meetings_of(*given) if self_collision else None
        self.small_force = float(np.median(first.weights))
        """A force too small to matter: the median weight of a node."""
        self._min_stiffness = SOFTEST * first.weights / (MAX_PENETRATION * first.node_radii)
        self._max_stiffness = np.maximum(
            max_force / (MAX_PENETRATION * first.node_radii), self._min_stiffness
        )
        # Where the tension changes direction, a contact must supply the difference.
        network = first.network
        turning = norm(
            network.spread(tension[:, None] * unit(network.segment_vectors(first.start)), -1)
        )
        turning[network.end_nodes] = 0
        carried = (first.strands.hung() / first.strands.weight / first.strands.length)[network.rows]
        least = self._min_stiffness * (1 + network.most_at_nodes(carried))
        self._stiffness = np.maximum(least, 2 * turning / (MAX_PENETRATION * first.node_radii))
        self._age, self._step = 0, first
        self._measured: tuple[Floats, PairGeometry] | None = None
        self.pairs = ContactPairs(first, first.start, first.start, self._meetings)
        self.pairs.ease(first.start)
        self.forces, gaps = (
            np.zeros(len(self.pairs.rows.keys)),
            self._narrow_phase(first.start).gaps,
        )
        is_hovering = (gaps > 0) & (gaps < HOVERING * self.pairs.rows.radii)
        self._is_active = self._was_facing = is_hovering & (np.arange(len(gaps)) < self.pairs.faces)

    def begin(self, step: TimeStep) -> None:
        last, self._step, self._age = self._step, step, self._age + 1
        self._measured = None
        assert step.scenery
        is_other = step.scenery is not last.scenery or step.scenery.moves
        if is_other or self._age > MAX_PAIR_AGE or not np.array_equal(step.radii, last.radii):
            self._broad_phase(step.start, step.start if step.is_resting else step.coasted())
        elif self.pairs.is_eased:
            self.pairs.ease(step.start)
        self._set_springs()
        self.geometry = self._narrow_phase(step.start)

    def energy(self, state: Floats) -> float:
        """Return the penalty energy.

        A face that a node was over counts as a whole plane, or the energy would jump at its edge.
        """
        base, faces = self.geometry, self.pairs.faces
        now = base if state is self._state else self._narrow_phase(state)
        depths = np.minimum(now.gaps, 0)
        heights = now.heights * np.copysign(1, base.heights) - self.pairs.rows.distances[:faces]
        depths[:faces] = np.minimum(heights, 0) * base.is_facing[:faces]
        return float(self.springs @ depths**2) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        self._state, self.geometry = state, self._narrow_phase(state)
        gaps, normals, weights, is_facing, *_ = self.geometry
        is_new = is_facing & ~self._was_facing
        self._is_active = np.where(is_new, gaps < 0, self._is_active & is_facing)
        self.forces = np.where(is_new, -self.springs * gaps, self.forces) * self._is_active
        self._was_facing = is_facing
        depths = np.minimum(-gaps, self.forces / self.springs) * ~is_new / self.pairs.rows.radii
        if (is_sinking := depths > TOO_DEEP).any():
            self._raise_stiffness(
                self.springs
                * is_sinking
                * self.pairs.rows.radii
                * MAX_PENETRATION
                * MAX_STIFFNESS_FACTOR
            )
        if not len(rows := np.flatnonzero(self._is_active)):
            return
        points, springs, gaps = self.pairs.rows.points.take(rows, 0), self.springs[rows], gaps[rows]
        normals, weights = normals.take(rows, 0), weights.take(rows, 0)
        if left := 1 - state[-1, 0]:
            ahead = 0 * state
            ahead[-1, 0] = left
            gaps = gaps + dot(normals, combined(self.pairs.moves(ahead), points, weights))
        equations.add_gradient(points, weights, (springs * gaps)[:, None] * normals)
        coupling = outer(springs[:, None] * weights, weights)
        coupling += self.forces[rows, None, None] * self.pairs.rocking(self.geometry, rows)
        equations.add_blocks(points, coupling, outer(normals, normals))

    def safe_fraction(self, state: Floats, goal: Floats) -> float:
        if not self.pairs.covers(goal):
            self._broad_phase(state, goal)
        return self.pairs.safe_fraction(self.geometry, self._narrow_phase(goal))

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        (gaps, normals, weights, is_facing, *_), moves = self.geometry, self.pairs.moves(move)
        rows = np.flatnonzero(self._is_active | (is_facing & (gaps < 2 * norm(moves).max())))
        nearer = combined(moves, self.pairs.rows.points.take(rows, 0), weights.take(rows, 0))
        forces = -self.springs[rows] * (gaps[rows] + dot(normals.take(rows, 0), nearer))
        assumed, true = forces * self._is_active[rows], np.maximum(forces, 0)
        self.forces, self._is_active = np.zeros(len(gaps)), np.zeros(len(gaps), bool)
        self.forces[rows], self._is_active[rows] = np.maximum(assumed, 0), forces > 0
        if (is_reached := (forces > 0) & (assumed == 0) & (gaps[rows] > 0)).any():
            self._keep_first(rows[is_reached], forces[is_reached])
        errors = abs(assumed - true) / (np.maximum(abs(assumed), true) + self.small_force)
        return float(errors.sum()) / max(np.count_nonzero((assumed != 0) | (true > 0)), 1)

    def stiffen(self, state: Floats) -> bool:
        gaps, _, _, is_facing, *_ = self._narrow_phase(state)
        is_deep = is_facing & (gaps < -MAX_PENETRATION * self.pairs.rows.radii)
        if not is_deep.any():
            return False
        before = self.springs[is_deep]
        self._raise_stiffness(-2 * self.springs * gaps * is_facing)
        return bool((self.springs[is_deep] > before).any())

    def end(self, state: Floats) -> None:
        forces = np.minimum(self.forces, -self.springs * self._narrow_phase(state).gaps)
        self._stiffness = self._needed_stiffness(forces).clip(
            MIN_STIFFNESS_FACTOR * self._stiffness, MAX_STIFFNESS_FACTOR * self._stiffness
        )

    def _keep_first(self, rows: Indices, forces: Floats) -> None:
        """Of the new pairs that a node or a segment runs into, activate only the first.

        A fine mesh gives many, and each would pull the node on to its own plane.
        """
        gaps = self.geometry.gaps[rows]
        times = gaps / (gaps + forces / self.springs[rows])
        owners = 2 * self.pairs.rows.points[rows, 0] + (rows < self.pairs.faces)
        first = np.ones(2 * self.pairs.nodes)
        np.minimum.at(first, owners, times)
        self._is_active[rows[times > first[owners]]] = False

    def _needed_stiffness(self, forces: Floats) -> Floats:
        """Return the stiffness at each node with which these forces penetrate half the limit."""
        rows, found = np.flatnonzero(forces > 0), np.zeros(len(self.geometry.points))
        needed = 2 * forces[rows] / (MAX_PENETRATION * self.pairs.rows.radii[rows])
        np.maximum.at(found, self.pairs.rows.points[rows], needed[:, None])
        return found[: len(self._min_stiffness)].clip(self._min_stiffness, self._max_stiffness)

    def _raise_stiffness(self, forces: Floats) -> None:
        """Raise the nodes' penalty stiffness to what these forces need."""
        self._stiffness = np.maximum(self._stiffness, self._needed_stiffness(forces))
        self._set_springs()

    def _set_springs(self) -> None:
        """Give each pair the greatest stiffness of its nodes."""
        own = np.append(self._stiffness, 0).take(self.pairs.rows.points.T, mode="clip")
        self.springs = np.maximum.reduce(own)

    def _narrow_phase(self, state: Floats) -> PairGeometry:
        """Return the pairs' geometry at a state. The last result is cached."""
        if self._measured is None or self._measured[0] is not state:
            self._measured = state, self.pairs.measure(state)
        return self._measured[1]

    def _broad_phase(self, state: Floats, goal: Floats) -> None:
        """Find the pairs for a move from `state` to `goal`, and carry the active set over."""
        last, self._measured, self._age = self.pairs.rows.keys, None, 0
        is_eased, self.pairs = (
            self.pairs.is_eased,
            ContactPairs(self._step, state, goal, self._meetings),
        )
        if is_eased:
            self.pairs.ease(self._step.start)
        self.geometry, keys = self._narrow_phase(state), self.pairs.rows.keys
        rows = matches(keys, last[kept := np.flatnonzero(self._is_active)])
        self.forces, self._is_active = np.append(self.forces[kept], 0)[rows], rows >= 0
        self._was_facing = self._is_active | (self.geometry.is_facing & (self.geometry.gaps >= 0))
        self._set_springs()


def matches(keys: Indices, known: Indices) -> Indices:
    """Return the index of each key among the known ones, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    order = np.argsort(known)
    rows = order.take(np.searchsorted(known, keys, sorter=order), mode="clip")
    return np.where(known[rows] == keys, rows, -1)
