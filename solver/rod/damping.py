"""How much of the compression each Newton step leaves out of the Hessian."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats

# The damping at a cold start. At 1, all compression is left out of the Hessian.
COLD_DAMPING = 0.5
# A step with no more damping than this counts as a pure Newton step.
NEARLY_NONE = 1e-6
# The least damping, which a warm start begins with.
MIN_DAMPING = 1e-7
# The greatest damping.
MAX_DAMPING = 100.0
# In radians: after a shorter step, a rod that has always been stable is tried undamped.
UNDAMPED_BELOW = 0.1


class Damping(NamedTuple):
    """How much of the compression a Newton step leaves out of the Hessian, for each span."""

    amount: Floats
    enough: Floats
    """The last amount that made the Hessian positive definite."""
    has_buckled: Flags

    @classmethod
    def at_first(cls, spans: int, is_warm: bool) -> "Damping":
        """Return the damping for the first step."""
        first = MIN_DAMPING if is_warm else COLD_DAMPING
        return cls(np.full(spans, first), np.full(spans, COLD_DAMPING), np.zeros(spans, bool))

    def after(self, is_stable: Flags, size: Floats, share: Floats) -> "Damping":
        """Return the next damping, after a step of some `size` of which a `share` was taken."""
        amount, enough, has_buckled = self.amount, self.enough, self.has_buckled | ~is_stable
        less = np.minimum(amount / 4, size**2) * (has_buckled | (size > UNDAMPED_BELOW))
        more = np.where(enough > 8 * amount, np.sqrt(amount * enough), 2 * amount)
        more = np.where(is_stable, 3 * amount, np.maximum(more, enough / 4))
        following = np.where(share > 0.2, less, more).clip(MIN_DAMPING, MAX_DAMPING)
        return Damping(following, np.where(is_stable, amount, enough), has_buckled)

    def take(self, rows: Flags) -> "Damping":
        """Return some spans alone."""
        return self._make(each[rows] for each in self)
