"""Newton's method on the edges' tensions, with the knots' places as its multipliers.

The tensions minimise a convex energy while they balance at each knot. No step has to keep an edge
within its length, so a net that cannot stretch needs no special care, and no first guess.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..elastic.pieces import Pieces, dot
from .multifrontal import Factors, System

MAX_STEPS, MAX_WARM_STEPS, MAX_HALVINGS = 300, 30, 30
CLOSE, CLOSE_ENOUGH = 2e-13, 1e-9
# A tension this many times the whole load means that no tension will do.
ENDLESS = 1e9
# From so many times the whole load on, the tensions show which edges are too short.
STRAINED = 1e4
DAMPING, LEAST_DAMPING = 0.1, 1e-11
# Below this residual, factors serve again for as long as each step gains this much.
NEAR, GAIN = 1e-4, 12


class Web(NamedTuple):
    edges: Indices
    """Each has a free knot, and two different ones."""
    free: Indices
    natural: Floats
    compliance: Floats
    load: Floats
    """(edges, 3): what the tension gains along each edge."""
    forces: Floats
    """(knots, 3): the loads at the knots."""
    system: System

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
        """Whether a tension is far beyond the whole load."""
        return dot(tension, tension).max() > (STRAINED * self.whole_load) ** 2

    def is_too_short(self, points: Floats, tension: Floats) -> bool:
        """Whether these balanced tensions prove that no places of the knots fit the edges.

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
    points: Floats
    tension: Floats
    residuals: Floats
    """For each edge, as a share of its length and the net's size."""
    steps: int
    factors: Factors | None

    @property
    def is_settled(self) -> bool:
        return self.residuals.max() < CLOSE_ENOUGH


def first_guess(web: Web, points: Floats) -> tuple[Floats, Floats]:
    """Guess points and tensions by force density, as if each edge were a spring of no length."""
    points, tension = points.copy(), -web.load / 2
    # On the taut side: a tension that is too high falls in fewer steps than a low one rises.
    pull = 15 * web.whole_load / np.sqrt(len(tension))
    stiffness = np.eye(3) / (web.natural / pull + web.compliance)[:, None, None]
    return points, tension + web.step(points, tension, 0 * tension, web.system.factorise(stiffness))


def settle(web: Web, points: Floats, tension: Floats, warm: Factors | None = None) -> Outcome:
    """Iterate to equilibrium. `warm` factors are those with which the tensions were found."""
    points, whole, factors = points.copy(), web.whole_load, warm
    pieces = Pieces(tension, web.load, 1.0)
    reach, last, best, steps, stalls = (
        pieces.reach(web.natural, web.compliance),
        np.inf,
        np.inf,
        0,
        0,
    )
    while True:
        gaps = web.chords(points) - reach
        gaps = np.sqrt(dot(gaps, gaps))
        residuals = gaps / (web.natural + np.sqrt(dot(reach, reach)) + 0.01 * np.abs(points).max())
        worst = max(residuals.max(), 0.1 * np.abs(web.unbalanced(tension)).max() / whole)
        residuals[residuals.argmax()] = worst
        stalls = (stalls + 1) * (best / 2 < worst < CLOSE_ENOUGH)
        is_strained = web.is_strained(tension)
        is_hopeless = (
            steps == (MAX_WARM_STEPS if warm else MAX_STEPS)
            or not pieces.t0.max() < ENDLESS * whole
            or (is_strained and web.is_too_short(points, tension))
        )
        if worst < CLOSE or stalls == 2 or is_hopeless:
            return Outcome(points, tension, residuals, steps, factors)

        if factors is None or (steps and not worst < min(NEAR, last / GAIN)):
            flexibility = _damped_flexibility(web, pieces, web.chords(points), reach)
            factors = web.system.factorise(_inverse(flexibility))
        change = web.step(points, tension, reach, factors)
        if is_strained:  # Rounding has left much of the balance undone.
            change += web.step(points, tension + change, web.chords(points), factors)
        last, best, steps = worst, min(best, worst), steps + 1

        chords = web.chords(points)
        limit = 0.5 * dot(chords - reach, change).sum()
        for _ in range(MAX_HALVINGS):
            pieces = Pieces(tension + change, web.load, 1.0)
            reach = pieces.reach(web.natural, web.compliance)
            if dot(reach - chords, change).sum() <= limit or worst < CLOSE_ENOUGH:
                break
            change, limit = change / 2, limit / 2
        tension = pieces.tension


def _damped_flexibility(web: Web, pieces: Pieces, chords: Floats, reach: Floats) -> Floats:
    """An edge that is far from its knots does not trust its own stiffness along its length."""
    stretch = web.compliance[:, None] * (pieces.tension + web.load / 2)
    own, asked = ((each - stretch) / web.natural[:, None] for each in (reach, chords))
    gaps = np.sqrt(dot(own - asked, own - asked))
    damping = (np.minimum(gaps, 1) * DAMPING + LEAST_DAMPING)[:, None, None] * np.eye(3)
    # A taut edge whose knots are too near gives so much that one step takes its tension to nothing,
    # and no further: a step that turned a tension round would be cut short for the whole net.
    asked /= np.maximum(np.sqrt(dot(asked, asked)), 1)[:, None]
    spare = np.maximum(dot(own - asked, own), 0)
    damping += spare[:, None, None] * own[:, :, None] * own[:, None, :]
    sideways = (web.natural * pieces.inverse)[:, None, None]
    return pieces.flexibility(web.natural, web.compliance) + sideways * damping


def _inverse(matrices: Floats) -> Floats:
    """Of symmetric 3 × 3 matrices, by their cofactors. numpy's own takes ten times as long."""
    (a, b, c), (_, d, e), (_, _, f) = matrices.transpose(1, 2, 0)
    xx, xy, xz = d * f - e * e, c * e - b * f, b * e - c * d
    yy, yz, zz = a * f - c * c, b * c - a * e, a * d - b * b
    cofactors = np.stack((xx, xy, xz, xy, yy, yz, xz, yz, zz), axis=1)
    return (cofactors / (a * xx + b * xy + c * xz)[:, None]).reshape(-1, 3, 3)
