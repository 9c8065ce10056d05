"""Coulomb's friction at each pair that bears.

A pair sticks by a spring, whose force is kept from step to step, so nothing creeps. It slips where
that force would pass the coefficient times the normal force.
"""

import numpy as np

from ..arrays import Floats
from ..lines import dot, norm
from .contact import Contact, matches
from .terms import EYE, Equations, Step, Term, combined, outer

# Solves of one step after which the pairs, their normals and their limits stay as they are. Each
# changes the others, and could go round in a circle.
FOLLOWING = 16
# In weights of a node: a pair with more normal force than this must have its own friction right.
HEAVY = 100
_NONE = np.zeros((1, 3))


class Friction(Term):
    def __init__(self, contact: Contact) -> None:
        self._contact, self._keys = contact, np.empty(0, np.intp)
        self._held = self._keys, _NONE
        """The keys of the last step's pairs, and their forces with a last row for any other."""
        self._is_first = True
        self._stuck = self._forces = _NONE[:0]
        """As foretold: the force if a pair stuck, and the one that it has."""

    def begin(self, step: Step) -> None:
        self._start, self._solves, self._is_resting = step.start, 0, step.is_resting

    def energy(self, state: Floats) -> float:
        if not len(self._keys):
            return 0
        sizes = norm(self._if_stuck(state))
        forces = np.minimum(sizes, self._limits)
        return float((forces / self._springs) @ (sizes - forces / 2))

    def linearise(self, state: Floats, equations: Equations) -> None:
        """A slipping pair resists only a turn of its slip, as far as its force is along that."""
        self._solves += 1
        if self._solves <= FOLLOWING:
            self._follow(state)
        if not len(self._keys):
            return
        stuck, forces = self._along_surface(self._stuck), self._along_surface(self._forces)
        sizes = norm(stuck) + 1e-300
        shares = np.minimum(self._limits / sizes, 1)[:, None]
        scale = (shares[:, 0] < 1) / np.maximum(self._limits, norm(forces)) / sizes / 2
        turn = outer(scale[:, None] * forces, stuck)
        plane = EYE - outer(self._normals, self._normals)
        self._slopes = shares[..., None] * (plane - turn - turn.swapaxes(1, 2))
        self._now = self._if_stuck(state)
        self._assumed = shares * stuck + (self._slopes @ (self._now - stuck)[..., None])[..., 0]
        equations.add_gradient(self._nodes, self._weights, self._assumed)
        coupling = outer(self._springs[:, None] * self._weights, self._weights)
        equations.add_blocks(self._nodes, coupling, self._slopes)

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        if not len(self._keys):
            return 0
        self._stuck = self._if_stuck(state + move)
        change = (self._slopes @ (self._stuck - self._now)[..., None])[..., 0]
        self._forces, limits, contact = self._assumed + change, self._limits, self._contact
        if self._solves < FOLLOWING:
            bearing = np.flatnonzero(contact.forces)
            rows = matches(self._keys, contact.pairs.rows.keys[bearing])
            limits = np.append(contact.forces[bearing], 0)[rows] * self._coefficients
        if self._is_first:
            # A start does not say what friction held it. Found anew by slipping, it would creep.
            self._held = self._keys, np.vstack((self._limited(self._stuck, limits), _NONE))
            self._is_first = False
            return 1
        errors = norm(self._limited(self._stuck, limits) - self._forces)
        normal = np.maximum(limits, self._limits) / self._coefficients
        # Slip spreads along a capstan by a pair in each solve, which the mean would not show.
        worst = (errors / (normal + HEAVY * contact.light)).max() * self._is_resting
        return float(max((errors / (normal + contact.light)).mean(), worst))

    def end(self, state: Floats) -> None:
        forces = self._limited(self._if_stuck(state), self._limits) if len(self._keys) else _NONE
        self._held, self._is_first = (self._keys, np.vstack((forces, _NONE))), False

    def _follow(self, state: Floats) -> None:
        contact, pairs, geometry = self._contact, self._contact.pairs, self._contact.geometry
        rows = np.flatnonzero(contact.forces * pairs.rows.friction > 1e-9 * contact.light)
        last, self._keys = self._keys, pairs.rows.keys[rows]
        if not len(rows):
            return
        points, count = pairs.rows.points.take(rows, 0), len(state) - 1
        is_node = points < pairs.nodes
        self._nodes = np.where(is_node, points, count)
        self._weights = geometry.weights.take(rows, 0) * is_node
        self._normals, self._springs = geometry.normals.take(rows, 0), contact.springs[rows]
        self._coefficients = pairs.rows.friction[rows]
        self._limits = self._coefficients * contact.forces[rows]
        held = self._held[1].take(matches(self._keys, self._held[0]), 0)
        self._unmoved = held - self._springs[:, None] * pairs.drift(geometry, rows)
        known, now = matches(self._keys, last), self._if_stuck(state)
        is_new = (known < 0)[:, None]
        self._stuck = np.where(is_new, now, np.vstack((self._stuck, _NONE))[known])
        self._forces = np.where(is_new, now, np.vstack((self._forces, _NONE))[known])

    def _if_stuck(self, state: Floats) -> Floats:
        slips = combined(state - self._start, self._nodes, self._weights)
        return self._along_surface(self._unmoved + self._springs[:, None] * slips)

    def _along_surface(self, vectors: Floats) -> Floats:
        return vectors - dot(vectors, self._normals)[:, None] * self._normals

    @staticmethod
    def _limited(forces: Floats, limits: Floats) -> Floats:
        return forces * np.minimum(limits / (norm(forces) + 1e-300), 1)[:, None]
