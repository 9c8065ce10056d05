"""Newton's method on the edges' tensions, with the knots' places as its multipliers.

The tensions minimise a convex energy while they balance at each knot. No step has to keep an edge
within its length, so a net that cannot stretch needs no special care.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..elastic.pieces import Pieces, dot
from .multifrontal import Factors, SparseSystem

# The Newton steps after which a net counts as unsolved.
MAX_STEPS = 300
# The steps after which a warm start is given up for a cold one.
MAX_WARM_STEPS = 30
# The limit on halvings in the line search.
MAX_HALVINGS = 30
# The relative residual at which to stop. That is about rounding.
CLOSE = 2e-13
# The relative residual that is accepted once the steps stall.
CLOSE_ENOUGH = 1e-9
# In whole loads: a tension this high means that there is no equilibrium.
ENDLESS = 1e9
# In whole loads: above this, the tensions show which edges are too short.
STRAINED = 1e4
# The sideways flexibility that is added to an edge, for each of its lengths that it misses by.
DAMPING = 0.1
# What is always added, so that the flexibility of a taut edge can be inverted.
LEAST_DAMPING = 1e-11
# Below this residual, the last factorisation may be reused.
NEAR = 1e-4
# It is reused for as long as each step divides the residual by this.
GAIN = 12


class TensionProblem(NamedTuple):
    """The edges and loads of a net whose tensions are to be found."""

    edges: Indices
    """(edges, 2): only those with two different knots, of which one at least is free."""
    free: Indices
    natural: Floats
    compliance: Floats
    load: Floats
    """(edges, 3): what the tension gains along each edge."""
    forces: Floats
    """(knots, 3): the loads at the knots."""
    system: SparseSystem

    @property
    def whole_load(self) -> float:
        loads = self.load, self.forces[self.free]
        return float(sum(np.sqrt(dot(each, each)).sum() for each in loads))

    def unbalanced(self, tension: Floats) -> Floats:
        """Return the net force on each free knot."""
        ends, pulls = self.edges.T.reshape(-1), np.concatenate((tension, -(tension + self.load))).T
        sums = np.stack([np.bincount(ends, axis, len(self.forces)) for axis in pulls], axis=1)
        return sums[self.free] + self.forces[self.free]

    def chords(self, points: Floats) -> Floats:
        """Return the vector along each edge."""
        return points[self.edges[:, 1]] - points[self.edges[:, 0]]

    def is_strained(self, tension: Floats) -> bool:
        """Return whether any tension is far beyond the whole load."""
        return dot(tension, tension).max() > (STRAINED * self.whole_load) ** 2

    def is_too_short(self, points: Floats, tension: Floats) -> bool:
        """Return whether these balanced tensions prove that no places of the knots fit the edges.

        Their work along the chords is the same for all places, but for that of the loads. Edges
        that cannot stretch take no more of it than their tensions times their lengths.
        """
        if self.compliance.any():
            return False
        excess = dot(tension, self.chords(points)) - self.natural * np.sqrt(dot(tension, tension))
        return excess.sum() > 4 * self.whole_load * (self.natural.sum() + np.abs(points).max())

    def step(self, points: Floats, tension: Floats, reach: Floats, factors: Factors) -> Floats:
        """Move the points, and return the change of tension that balances every knot."""
        stiffness = factors.stiffness
        pull = np.einsum("eij,ej->ei", stiffness, self.chords(points) - reach)
        moves = np.zeros_like(points)
        moves[self.free] = factors.solve(self.unbalanced(tension + pull))
        points += moves
        return pull + np.einsum("eij,ej->ei", stiffness, self.chords(moves))


class Outcome(NamedTuple):
    """Where the iteration ended, whether or not that is an equilibrium."""

    points: Floats
    tension: Floats
    residuals: Floats
    """Each edge's gap to its knots, as a fraction of its length and the net's size."""
    steps: int
    factors: Factors | None

    @property
    def is_settled(self) -> bool:
        return self.residuals.max() < CLOSE_ENOUGH


def first_guess(net: TensionProblem, points: Floats) -> tuple[Floats, Floats]:
    """Guess points and tensions by force density, as if each edge were a spring of no length."""
    points, tension = points.copy(), -net.load / 2
    # On the taut side: a tension that is too high falls in fewer steps than a low one rises.
    pull = 15 * net.whole_load / np.sqrt(len(tension))
    stiffness = np.eye(3) / (net.natural / pull + net.compliance)[:, None, None]
    return points, tension + net.step(points, tension, 0 * tension, net.system.factorise(stiffness))


def settle(
    net: TensionProblem, points: Floats, tension: Floats, warm: Factors | None = None
) -> Outcome:
    """Iterate to equilibrium. `warm` factors are those with which the tensions were found."""
    points, whole, factors = points.copy(), net.whole_load, warm
    pieces = Pieces(tension, net.load, 1.0)
    reach, last, best, steps, stalls = (
        pieces.reach(net.natural, net.compliance),
        np.inf,
        np.inf,
        0,
        0,
    )
    while True:
        gaps = net.chords(points) - reach
        gaps = np.sqrt(dot(gaps, gaps))
        residuals = gaps / (net.natural + np.sqrt(dot(reach, reach)) + 0.01 * np.abs(points).max())
        worst = max(residuals.max(), 0.1 * np.abs(net.unbalanced(tension)).max() / whole)
        residuals[residuals.argmax()] = worst
        stalls = (stalls + 1) * (best / 2 < worst < CLOSE_ENOUGH)
        is_strained = net.is_strained(tension)
        is_hopeless = (
            steps == (MAX_WARM_STEPS if warm else MAX_STEPS)
            or not pieces.t0.max() < ENDLESS * whole
            or (is_strained and net.is_too_short(points, tension))
        )
        if worst < CLOSE or stalls == 2 or is_hopeless:
            return Outcome(points, tension, residuals, steps, factors)

        if factors is None or (steps and not worst < min(NEAR, last / GAIN)):
            flexibility = _damped_flexibility(net, pieces, net.chords(points), reach)
            factors = net.system.factorise(_inverse(flexibility))
        change = net.step(points, tension, reach, factors)
        if is_strained:  # Rounding has left much of the balance undone.
            change += net.step(points, tension + change, net.chords(points), factors)
        last, best, steps = worst, min(best, worst), steps + 1

        chords = net.chords(points)
        limit = 0.5 * dot(chords - reach, change).sum()
        for _ in range(MAX_HALVINGS):
            pieces = Pieces(tension + change, net.load, 1.0)
            reach = pieces.reach(net.natural, net.compliance)
            if dot(reach - chords, change).sum() <= limit or worst < CLOSE_ENOUGH:
                break
            change, limit = change / 2, limit / 2
        tension = pieces.tension


def _damped_flexibility(
    net: TensionProblem, pieces: Pieces, chords: Floats, reach: Floats
) -> Floats:
    """Return each edge's flexibility, increased by how far it still is from its knots."""
    stretch = net.compliance[:, None] * (pieces.tension + net.load / 2)
    own, asked = ((each - stretch) / net.natural[:, None] for each in (reach, chords))
    gaps = np.sqrt(dot(own - asked, own - asked))
    damping = (np.minimum(gaps, 1) * DAMPING + LEAST_DAMPING)[:, None, None] * np.eye(3)
    # A taut edge whose knots are too near gives so much that one step takes its tension to nothing,
    # and no further: a step that turned a tension round would be cut short for the whole net.
    asked /= np.maximum(np.sqrt(dot(asked, asked)), 1)[:, None]
    spare = np.maximum(dot(own - asked, own), 0)
    damping += spare[:, None, None] * own[:, :, None] * own[:, None, :]
    sideways = (net.natural * pieces.inverse)[:, None, None]
    return pieces.flexibility(net.natural, net.compliance) + sideways * damping


def _inverse(matrices: Floats) -> Floats:
    """Invert symmetric 3 × 3 matrices by their cofactors, in a tenth of numpy's time."""
    (a, b, c), (_, d, e), (_, _, f) = matrices.transpose(1, 2, 0)
    xx, xy, xz = d * f - e * e, c * e - b * f, b * e - c * d
    yy, yz, zz = a * f - c * c, b * c - a * e, a * d - b * b
    cofactors = np.stack((xx, xy, xz, xy, yy, yz, xz, yz, zz), axis=1)
    return (cofactors / (a * xx + b * xy + c * xz)[:, None]).reshape(-1, 3, 3)
