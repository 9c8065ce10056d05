"""Keeps each segment's length, or lets it stretch by its compliance."""

import numpy as np

from ..arrays import Floats
from ..lines import dot, norm
from .network import Network
from .skyline import Entries
from .terms import EYE, Equations, Step, Term, outer

# The most that the penalty lets a segment stretch beyond its compliance, as a share of its length.
MOST_STRAIN = 1e-3
# Likewise on the way to a rest, where each step mends the strain that the last has left. A soft
# penalty lets segments turn much further in one move.
PASSING_STRAIN = 1e-2
# And at the rest itself.
LAST_STRAIN = 2e-4
# A taut strand of weight W resists a change of length with an EA of about 12 T³ / W². The penalty
# is kept at twice that, so that its tension settles within a few steps.
TAUT = 24
# What is left after a step of a penalty that is not needed, on the way to a rest.
FADING = 0.3
# In radii: after a step that moves no node further, the penalty is raised for the last strain.
CALM = 3
# The most that either of those ratios counts for, so that a jam cannot run away with the penalty.
MOST_FACTOR = 30


class Stretch(Term):
    """A penalty, and at rest an augmented Lagrangian, so that a rest has its exact length."""

    def __init__(self, network: Network, tension: Floats, force: Floats) -> None:
        """`force` is about the tension in each strand."""
        self._network, self._prestress = network, tension
        self._force, self.strain = force, 0.0
        self.penalty = self._least()
        """The EA that it adds to each strand."""
        self.tension = tension if tension.any() else force[network.rows] / 4
        """As the last solve foretold it. From the strain it would swing wildly on the way."""
        first, second = network.first, network.second
        self._pairs = (
            np.concatenate((first, second, first)),
            np.concatenate((first, second, second)),
        )

    def begin(self, step: Step) -> None:
        self._step, self._light = step, step.weights.sum()
        self._cut = step.lengths - self._network.fed(step.start)
        self._set_springs()

    def excess(self, state: Floats, lengths: Floats) -> Floats:
        """Return how much longer segments of these lengths are than those with no tension."""
        return lengths - self._slack - self._network.fed(state)

    def energy(self, state: Floats) -> float:
        excess = self.excess(state, norm(self._network.ways(state)))
        return float(self.springs @ excess**2) / 2

    def linearise(self, state: Floats, equations: Equations) -> None:
        ways = self._network.ways(state)
        self._lengths = lengths = np.maximum(norm(ways), 1e-9 * self._step.lengths)
        self.tangents = tangents = ways / lengths[:, None]
        equations.gradient += self._gradient(self.springs * self.excess(state, lengths))
        # Compression would make it indefinite. Without its size, a buckle would have no bound.
        across = (abs(self.tension) / lengths)[:, None]
        blocks = (
            outer((self.springs[:, None] - across) * tangents, tangents) + across[..., None] * EYE
        )
        equations.blocks.append(Entries(*self._pairs, np.concatenate((blocks, blocks, -blocks))))

    def second_order(self, state: Floats, move: Floats) -> Floats:
        """Return the gradient from the length that segments gain as a move turns them."""
        gained = norm(self._network.ways(state + move)) - self._foretold(move)
        return self._gradient(self.springs * gained)

    def predict(self, state: Floats, move: Floats, share: float) -> float:
        whole = self.springs * self.excess(state + move, self._foretold(move))
        assumed, self.tension = abs(self.tension), self.tension + share * (whole - self.tension)
        # Far too great a tension makes it stiff, and a move is then small though it is far off.
        return float(np.maximum(assumed - 2 * abs(whole), 0).sum() / (assumed.sum() + self._light))

    def stiffen(self, state: Floats) -> bool:
        strain = self._most(self.tension - self._prestress) / self.penalty
        strain /= (most := PASSING_STRAIN if self._step.is_resting else MOST_STRAIN)
        if strain.max() <= 1:  # But the last move may have left more than it foretold.
            tension = self.springs * self.excess(state, norm(self._network.ways(state)))
            return bool((self._most(tension - self.tension) > most * self.penalty).any())
        self.penalty = self.penalty * np.where(strain > 1, 2 * strain, 1)
        self._set_springs()
        return True

    def end(self, state: Floats) -> None:
        if not (step := self._step).is_resting:
            return
        network, change = self._network, self.tension - self._prestress
        strains, most = (
            self._most(change) / self.penalty,
            PASSING_STRAIN * self.penalty[network.rows],
        )
        self._prestress, self.strain = self._prestress + change.clip(-most, most), strains.max()
        if (norm(state - step.start)[: network.count] < CALM * step.node_radii).all():
            self.penalty = self.penalty * np.clip(strains / LAST_STRAIN, 1, MOST_FACTOR)
        else:
            self.penalty = FADING * self.penalty
        self.penalty = np.maximum(self.penalty, self._least())

    def relax(self, row: int) -> None:
        """Forget the tension of a strand that has been let out."""
        self._prestress = self._prestress * (self._network.rows != row)

    def _least(self) -> Floats:
        tension = self._most(self._prestress)
        taut = TAUT * tension * np.minimum(tension / self._force, MOST_FACTOR) ** 2
        return np.maximum(np.maximum(self._force, tension) / PASSING_STRAIN, taut)

    def _set_springs(self) -> None:
        step, rows = self._step, self._network.rows
        self.springs = 1 / (step.strands.compliance + 1 / self.penalty)[rows] / step.lengths
        self._slack = self._cut - step.lengths * self._prestress / self.penalty[rows]

    def _foretold(self, move: Floats) -> Floats:
        return self._lengths + dot(self.tangents, self._network.ways(move))

    def _gradient(self, tension: Floats) -> Floats:
        network, found = self._network, np.zeros(self._step.start.shape)
        found[: network.count] = network.spread(tension[:, None] * self.tangents, -1)
        found[network.count : -1, 0] = -tension @ network.feeding
        return found

    def _most(self, values: Floats) -> Floats:
        return np.maximum.reduceat(abs(values), self._network.firsts[:-1])
