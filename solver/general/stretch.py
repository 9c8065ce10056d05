"""Keeps each segment's length, or lets it stretch by its compliance."""

import numpy as np

from ..arrays import Floats
from ..lines import dot, norm
from .network import Network
from .skyline import SparseEntries
from .terms import EYE, Equations, Term, TimeStep, outer

# The greatest strain beyond the cable's own compliance, in motion. It is too small to see.
MOST_STRAIN = 1e-3
# The same while settling, where each step corrects the last one's strain. A soft penalty lets
# segments turn much further in one move.
PASSING_STRAIN = 1e-2
# The same at the final rest.
LAST_STRAIN = 2e-4
# A taut strand of weight W resists a change of length with an EA of about 12 T³ / W². The penalty
# is kept at twice that, so that its tension settles within a few steps.
TAUT = 24
# The factor on the penalty after a settling step with large moves, which need it soft.
FADING = 0.3
# In radii: after a step that moves no node further, the penalty is raised to meet `LAST_STRAIN`.
CALM = 3
# The limit on the ratios by which the penalty is raised, so that a jam cannot make it run away.
MOST_FACTOR = 30


class Stretch(Term):
    """A penalty on each segment's strain, which is an augmented Lagrangian while settling."""

    def __init__(self, network: Network, tension: Floats, force: Floats) -> None:
        """Start from each segment's `tension`. `force` is the scale of each strand's tension."""
        self._network, self._multipliers = network, tension
        self._force, self.strain = force, 0.0
        self.penalty = self._min_penalty()
        """The penalty stiffness of each strand, as an EA in series with its own."""
        self.tension = tension if tension.any() else force[network.rows] / 4
        """Each segment's predicted tension.

        That from the strain swings wildly between iterations.
        """
        first, second = network.first, network.second
        self._pairs = (
            np.concatenate((first, second, first)),
            np.concatenate((first, second, second)),
        )

    def begin(self, step: TimeStep) -> None:
        self._step, self._small_force = step, step.weights.sum()
        self._unfed_lengths = step.lengths - self._network.fed(step.start)
        self._set_springs()

    def excess(self, state: Floats, lengths: Floats) -> Floats:
        """Return each segment's elongation, given its present length."""
        return lengths - self._rest_lengths - self._network.fed(state)

    def energy(self, state: Floats) -> float:
        excess = self.excess(state, norm(self._network.segment_vectors(state)))
        return float(self.springs @ excess**2) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        ways = self._network.segment_vectors(state)
        self._lengths = lengths = np.maximum(norm(ways), 1e-9 * self._step.lengths)
        self.tangents = tangents = ways / lengths[:, None]
        equations.gradient += self._gradient(self.springs * self.excess(state, lengths))
        # Compression would make the Hessian indefinite. Its absolute value bounds a buckling move.
        across = (abs(self.tension) / lengths)[:, None]
        blocks = (
            outer((self.springs[:, None] - across) * tangents, tangents) + across[..., None] * EYE
        )
        equations.blocks.append(
            SparseEntries(*self._pairs, np.concatenate((blocks, blocks, -blocks)))
        )

    def second_order(self, state: Floats, move: Floats) -> Floats:
        """Return the gradient from the length that segments gain as a move turns them."""
        gained = norm(self._network.segment_vectors(state + move)) - self._predicted_lengths(move)
        return self._gradient(self.springs * gained)

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        whole = self.springs * self.excess(state + move, self._predicted_lengths(move))
        assumed, self.tension = abs(self.tension), self.tension + share * (whole - self.tension)
        # Too great an assumed tension makes moves small even far from the minimum.
        return float(
            np.maximum(assumed - 2 * abs(whole), 0).sum() / (assumed.sum() + self._small_force)
        )

    def stiffen(self, state: Floats) -> bool:
        strain = self._max_by_strand(self.tension - self._multipliers) / self.penalty
        strain /= (most := PASSING_STRAIN if self._step.is_resting else MOST_STRAIN)
        if strain.max() <= 1:  # But the last move may have left more than it predicted.
            tension = self.springs * self.excess(state, norm(self._network.segment_vectors(state)))
            return bool((self._max_by_strand(tension - self.tension) > most * self.penalty).any())
        self.penalty = self.penalty * np.where(strain > 1, 2 * strain, 1)
        self._set_springs()
        return True

    def end(self, state: Floats) -> None:
        if not (step := self._step).is_resting:
            return
        network, change = self._network, self.tension - self._multipliers
        strains, most = (
            self._max_by_strand(change) / self.penalty,
            PASSING_STRAIN * self.penalty[network.rows],
        )
        self._multipliers, self.strain = self._multipliers + change.clip(-most, most), strains.max()
        if (norm(state - step.start)[: network.count] < CALM * step.node_radii).all():
            self.penalty = self.penalty * np.clip(strains / LAST_STRAIN, 1, MOST_FACTOR)
        else:
            self.penalty = FADING * self.penalty
        self.penalty = np.maximum(self.penalty, self._min_penalty())

    def relax(self, row: int) -> None:
        """Reset the multipliers of a strand that has been lengthened."""
        self._multipliers = self._multipliers * (self._network.rows != row)

    def _min_penalty(self) -> Floats:
        """Return the least penalty stiffness for each strand."""
        tension = self._max_by_strand(self._multipliers)
        taut = TAUT * tension * np.minimum(tension / self._force, MOST_FACTOR) ** 2
        return np.maximum(np.maximum(self._force, tension) / PASSING_STRAIN, taut)

    def _set_springs(self) -> None:
        step, rows = self._step, self._network.rows
        self.springs = 1 / (step.strands.compliance + 1 / self.penalty)[rows] / step.lengths
        self._rest_lengths = (
            self._unfed_lengths - step.lengths * self._multipliers / self.penalty[rows]
        )

    def _predicted_lengths(self, move: Floats) -> Floats:
        """Return the segments' lengths after a move, to first order."""
        return self._lengths + dot(self.tangents, self._network.segment_vectors(move))

    def _gradient(self, tension: Floats) -> Floats:
        """Return the energy's gradient for these tensions."""
        network, found = self._network, np.zeros(self._step.start.shape)
        found[: network.count] = network.spread(tension[:, None] * self.tangents, -1)
        found[network.count : -1, 0] = -tension @ network.feeding
        return found

    def _max_by_strand(self, values: Floats) -> Floats:
        """Return the greatest absolute value in each strand."""
        return np.maximum.reduceat(abs(values), self._network.firsts[:-1])
