"""Keeps strands out of obstacles and out of each other, by a penalty that pushes both ways."""

import numpy as np

from ..arrays import Floats, Indices
from ..lines import dot, norm
from ..solution import unit
from .meetings import meetings_of
from .pairs import Geometry, Pairs
from .terms import Equations, Step, Term, combined, outer

# In radii: the deepest that a contact is pressed in. With the rounding, that stays under a tenth.
DEEPEST = 0.06
# In radii: one that is this deep, and foretold to stay so, is stiffened before it gets to the core.
TOO_DEEP = 0.35
# At its softest, so many times a node's weight press it in that far. Softer converges sooner.
SOFTEST = 3
# The least and the most of its stiffness that a node has after a step. One that did not converge
# may leave any forces, which would otherwise run away.
FADING = 0.7
RISING = 2
# In radii: a start that is no higher above a face is taken to bear on it.
HOVERING = 0.5
# Steps after which the pairs are searched again, since those of a long move are many.
FRESH = 8


class Contact(Term):
    """Which pairs bear in a solve is what the solve before it foretold."""

    pairs: Pairs
    geometry: Geometry
    """At the state that was last linearised."""
    forces: Floats
    """For each pair, as foretold."""

    def __init__(self, first: Step, tension: Floats, with_each_other: bool, most: float) -> None:
        """No contact is stiffened for a greater force than `most`: the cable is then crushed."""
        given = first.network, first.start, first.lengths, first.radii
        self._meetings = meetings_of(*given) if with_each_other else None
        self.light = float(np.median(first.weights))
        """A force that is too small to matter."""
        self._softest = SOFTEST * first.weights / (DEEPEST * first.node_radii)
        self._hardest = np.maximum(most / (DEEPEST * first.node_radii), self._softest)
        # Where the tension turns, something will have to bear that.
        network = first.network
        turning = norm(network.spread(tension[:, None] * unit(network.ways(first.start)), -1))
        turning[network.end_nodes] = 0
        carried = (first.strands.hung() / first.strands.weight / first.strands.length)[network.rows]
        least = self._softest * (1 + network.most_at_nodes(carried))
        self._stiffness = np.maximum(least, 2 * turning / (DEEPEST * first.node_radii))
        self._age, self._step = 0, first
        self._measured: tuple[Floats, Geometry] | None = None
        self.pairs = Pairs(first, first.start, first.start, self._meetings)
        self.pairs.ease(first.start)
        self.forces, gaps = np.zeros(len(self.pairs.rows.keys)), self._measure(first.start).gaps
        is_hovering = (gaps > 0) & (gaps < HOVERING * self.pairs.rows.radii)
        self._is_on = self._was_facing = is_hovering & (np.arange(len(gaps)) < self.pairs.faces)

    def begin(self, step: Step) -> None:
        last, self._step, self._age = self._step, step, self._age + 1
        self._measured = None
        assert step.scenery
        is_other = step.scenery is not last.scenery or step.scenery.moves
        if is_other or self._age > FRESH or not np.array_equal(step.radii, last.radii):
            self._search(step.start, step.start if step.is_resting else step.coasted())
        elif self.pairs.is_eased:
            self.pairs.ease(step.start)
        self._set_springs()
        self.geometry = self._measure(step.start)

    def energy(self, state: Floats) -> float:
        """A face that a node was over counts as a whole plane, or the energy would jump."""
        base, faces = self.geometry, self.pairs.faces
        now = base if state is self._state else self._measure(state)
        depths = np.minimum(now.gaps, 0)
        heights = now.heights * np.copysign(1, base.heights) - self.pairs.rows.distances[:faces]
        depths[:faces] = np.minimum(heights, 0) * base.is_facing[:faces]
        return float(self.springs @ depths**2) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        self._state, self.geometry = state, self._measure(state)
        gaps, normals, weights, is_facing, *_ = self.geometry
        is_new = is_facing & ~self._was_facing
        self._is_on = np.where(is_new, gaps < 0, self._is_on & is_facing)
        self.forces = np.where(is_new, -self.springs * gaps, self.forces) * self._is_on
        self._was_facing = is_facing
        depths = np.minimum(-gaps, self.forces / self.springs) * ~is_new / self.pairs.rows.radii
        if (is_sinking := depths > TOO_DEEP).any():
            self._harden(self.springs * is_sinking * self.pairs.rows.radii * DEEPEST * RISING)
        if not len(rows := np.flatnonzero(self._is_on)):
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

    def safe_share(self, state: Floats, goal: Floats) -> float:
        if not self.pairs.covers(goal):
            self._search(state, goal)
        return self.pairs.safe_share(self.geometry, self._measure(goal))

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        (gaps, normals, weights, is_facing, *_), moves = self.geometry, self.pairs.moves(move)
        rows = np.flatnonzero(self._is_on | (is_facing & (gaps < 2 * norm(moves).max())))
        nearer = combined(moves, self.pairs.rows.points.take(rows, 0), weights.take(rows, 0))
        forces = -self.springs[rows] * (gaps[rows] + dot(normals.take(rows, 0), nearer))
        assumed, true = forces * self._is_on[rows], np.maximum(forces, 0)
        self.forces, self._is_on = np.zeros(len(gaps)), np.zeros(len(gaps), bool)
        self.forces[rows], self._is_on[rows] = np.maximum(assumed, 0), forces > 0
        if (is_met := (forces > 0) & (assumed == 0) & (gaps[rows] > 0)).any():
            self._keep_first(rows[is_met], forces[is_met])
        errors = abs(assumed - true) / (np.maximum(abs(assumed), true) + self.light)
        return float(errors.sum()) / max(np.count_nonzero((assumed != 0) | (true > 0)), 1)

    def stiffen(self, state: Floats) -> bool:
        gaps, _, _, is_facing, *_ = self._measure(state)
        is_deep = is_facing & (gaps < -DEEPEST * self.pairs.rows.radii)
        if not is_deep.any():
            return False
        before = self.springs[is_deep]
        self._harden(-2 * self.springs * gaps * is_facing)
        return bool((self.springs[is_deep] > before).any())

    def end(self, state: Floats) -> None:
        forces = np.minimum(self.forces, -self.springs * self._measure(state).gaps)
        self._stiffness = self._needed(forces).clip(
            FADING * self._stiffness, RISING * self._stiffness
        )

    def _keep_first(self, rows: Indices, forces: Floats) -> None:
        """Of the pairs that a node or a segment runs into, only the first will bear.

        On a fine mesh there are many, which would all pull it to themselves.
        """
        gaps = self.geometry.gaps[rows]
        times = gaps / (gaps + forces / self.springs[rows])
        owners = 2 * self.pairs.rows.points[rows, 0] + (rows < self.pairs.faces)
        first = np.ones(2 * self.pairs.nodes)
        np.minimum.at(first, owners, times)
        self._is_on[rows[times > first[owners]]] = False

    def _needed(self, forces: Floats) -> Floats:
        """The stiffness at each node with which these forces press in by half of what they may."""
        rows, found = np.flatnonzero(forces > 0), np.zeros(len(self.geometry.points))
        needed = 2 * forces[rows] / (DEEPEST * self.pairs.rows.radii[rows])
        np.maximum.at(found, self.pairs.rows.points[rows], needed[:, None])
        return found[: len(self._softest)].clip(self._softest, self._hardest)

    def _harden(self, forces: Floats) -> None:
        self._stiffness = np.maximum(self._stiffness, self._needed(forces))
        self._set_springs()

    def _set_springs(self) -> None:
        own = np.append(self._stiffness, 0).take(self.pairs.rows.points.T, mode="clip")
        self.springs = np.maximum.reduce(own)

    def _measure(self, state: Floats) -> Geometry:
        if self._measured is None or self._measured[0] is not state:
            self._measured = state, self.pairs.measure(state)
        return self._measured[1]

    def _search(self, state: Floats, goal: Floats) -> None:
        last, self._measured, self._age = self.pairs.rows.keys, None, 0
        is_eased, self.pairs = self.pairs.is_eased, Pairs(self._step, state, goal, self._meetings)
        if is_eased:
            self.pairs.ease(self._step.start)
        self.geometry, keys = self._measure(state), self.pairs.rows.keys
        rows = matches(keys, last[kept := np.flatnonzero(self._is_on)])
        self.forces, self._is_on = np.append(self.forces[kept], 0)[rows], rows >= 0
        self._was_facing = self._is_on | (self.geometry.is_facing & (self.geometry.gaps >= 0))
        self._set_springs()


def matches(keys: Indices, known: Indices) -> Indices:
    """Return where each key is among known ones, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    order = np.argsort(known)
    rows = order.take(np.searchsorted(known, keys, sorter=order), mode="clip")
    return np.where(known[rows] == keys, rows, -1)
