"""How much of the compression each Newton step leaves out of the Hessian."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats

COLD, NEARLY_NONE, LEAST, MOST = 0.5, 1e-6, 1e-7, 100.0
# After a step this short, a rod that has always been stable is tried undamped.
NEAR = 0.1


class Damping(NamedTuple):
    """A value for each span, alike within a rod."""

    amount: Floats
    enough: Floats
    """The last amount that made the Hessian positive."""
    has_buckled: Flags

    @classmethod
    def at_first(cls, spans: int, is_warm: bool) -> "Damping":
        """Return that of the first step."""
        first = LEAST if is_warm else COLD
        return cls(np.full(spans, first), np.full(spans, COLD), np.zeros(spans, bool))

    def after(self, is_stable: Flags, size: Floats, share: Floats) -> "Damping":
        """Return the next, after a step of this size of which a share was taken."""
        amount, enough, has_buckled = self.amount, self.enough, self.has_buckled | ~is_stable
        less = np.minimum(amount / 4, size**2) * (has_buckled | (size > NEAR))
        more = np.where(enough > 8 * amount, np.sqrt(amount * enough), 2 * amount)
        more = np.where(is_stable, 3 * amount, np.maximum(more, enough / 4))
        following = np.where(share > 0.2, less, more).clip(LEAST, MOST)
        return Damping(following, np.where(is_stable, amount, enough), has_buckled)

    def take(self, rows: Flags) -> "Damping":
        """Return some spans alone."""
        return self._make(each[rows] for each in self)
