"""Coulomb friction at each active contact pair.

A pair sticks by a spring, whose force is kept from step to step, so nothing creeps. It slips where
that force would pass the coefficient times the normal force.
"""

import numpy as np

from ..arrays import Floats
from ..lines import dot, norm
from .contact import Contact, matches
from .terms import EYE, Equations, Term, TimeStep, combined, outer

# The Newton iterations of a step after which the pairs, normals and friction limits are frozen.
# Each changes the others, and they could otherwise cycle.
FREEZE_AFTER = 16
# In node weights: at rest, a pair with more normal force than this must converge by itself, and not
# just on average.
HEAVY = 100
_NONE = np.zeros((1, 3))


def limited_share(forces: Floats, limits: Floats) -> Floats:
    """Return the factor, at most 1, that brings each force within its limit, as (forces, 1)."""
    # Dividing first would overflow where a great limit meets no force.
    return (limits / np.maximum(norm(forces) + 1e-300, limits))[:, None]


class Friction(Term):
    """An elastic-plastic tangential spring at each pair that `Contact` finds active."""

    def __init__(self, contact: Contact) -> None:
        self._contact, self._keys = contact, np.empty(0, np.intp)
        self._last_forces = self._keys, _NONE
        """The keys of the last step's pairs, and their forces, with a last row of zeros."""
        self._is_first = True
        self._stuck = self._forces = _NONE[:0]
        """Each pair's predicted force if it stuck, and its predicted force with slip."""

    def begin(self, step: TimeStep) -> None:
        self._start, self._solves, self._is_resting = step.start, 0, step.is_resting

    def energy(self, state: Floats) -> float:
        if not len(self._keys):
            return 0
        sizes = norm(self._trial_forces(state))
        forces = np.minimum(sizes, self._limits)
        return float((forces / self._springs) @ (sizes - forces / 2))

    def linearise(self, state: Floats, equations: Equations) -> None:
        """Add the friction forces and their Hessian.

        A slipping pair resists only a change in the direction of its slip.
        """
        self._solves += 1
        if self._solves <= FREEZE_AFTER:
            self._update_pairs(state)
        if not len(self._keys):
            return
        stuck, forces = self._tangential(self._stuck), self._tangential(self._forces)
        sizes = norm(stuck) + 1e-300
        shares = limited_share(stuck, self._limits)
        scale = (shares[:, 0] < 1) / np.maximum(self._limits, norm(forces)) / sizes / 2
        turn = outer(scale[:, None] * forces, stuck)
        plane = EYE - outer(self._normals, self._normals)
        self._jacobians = shares[..., None] * (plane - turn - turn.swapaxes(1, 2))
        self._now = self._trial_forces(state)
        self._assumed = shares * stuck + (self._jacobians @ (self._now - stuck)[..., None])[..., 0]
        equations.add_gradient(self._nodes, self._weights, self._assumed)
        coupling = outer(self._springs[:, None] * self._weights, self._weights)
        equations.add_blocks(self._nodes, coupling, self._jacobians)

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        if not len(self._keys):
            return 0
        self._stuck = self._trial_forces(state + move)
        change = (self._jacobians @ (self._stuck - self._now)[..., None])[..., 0]
        self._forces, limits, contact = self._assumed + change, self._limits, self._contact
        if self._solves < FREEZE_AFTER:
            bearing = np.flatnonzero(contact.forces)
            rows = matches(self._keys, contact.pairs.rows.keys[bearing])
            limits = np.append(contact.forces[bearing], 0)[rows] * self._coefficients
        if self._is_first:
            # A start has no friction forces. Building them up by slipping would make it creep.
            self._last_forces = self._keys, np.vstack((self._clamped(self._stuck, limits), _NONE))
            self._is_first = False
            return 1
        errors = norm(self._clamped(self._stuck, limits) - self._forces)
        normal = np.maximum(limits, self._limits) / self._coefficients
        # Slip spreads along a capstan by a pair in each solve, which the mean would not show.
        worst = (errors / (normal + HEAVY * contact.small_force)).max() * self._is_resting
        return float(max((errors / (normal + contact.small_force)).mean(), worst))

    def end(self, state: Floats) -> None:
        forces = (
            self._clamped(self._trial_forces(state), self._limits) if len(self._keys) else _NONE
        )
        self._last_forces, self._is_first = (self._keys, np.vstack((forces, _NONE))), False

    def _update_pairs(self, state: Floats) -> None:
        """Take over the active pairs, their normals and their normal forces from the contact."""
        contact, pairs, geometry = self._contact, self._contact.pairs, self._contact.geometry
        rows = np.flatnonzero(contact.forces * pairs.rows.friction > 1e-9 * contact.small_force)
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
        held = self._last_forces[1].take(matches(self._keys, self._last_forces[0]), 0)
        self._unmoved = held - self._springs[:, None] * pairs.drift(geometry, rows)
        known, now = matches(self._keys, last), self._trial_forces(state)
        is_new = (known < 0)[:, None]
        self._stuck = np.where(is_new, now, np.vstack((self._stuck, _NONE))[known])
        self._forces = np.where(is_new, now, np.vstack((self._forces, _NONE))[known])

    def _trial_forces(self, state: Floats) -> Floats:
        """Return the friction force that each pair would have if it did not slip."""
        slips = combined(state - self._start, self._nodes, self._weights)
        return self._tangential(self._unmoved + self._springs[:, None] * slips)

    def _tangential(self, vectors: Floats) -> Floats:
        return vectors - dot(vectors, self._normals)[:, None] * self._normals

    @staticmethod
    def _clamped(forces: Floats, limits: Floats) -> Floats:
        """Scale forces down to their Coulomb limits."""
        return forces * limited_share(forces, limits)
