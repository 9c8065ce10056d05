"""Groups spans into runs: chains in which each span follows the one before."""

from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats, Indices


class Runs(NamedTuple):
    """Spans sorted into runs. The arrays that its methods take and give are in that order."""

    order: Indices
    """The indices of the spans, run after run."""
    is_first: Flags

    @property
    def numbers(self) -> Indices:
        """The run of each span."""
        return self.is_first.cumsum() - 1

    def total(self, values: np.ndarray, combine: np.ufunc = np.add) -> np.ndarray:
        """Combine values over each run, and give the result to each of its spans."""
        return combine.reduceat(values, np.flatnonzero(self.is_first))[self.numbers]

    def before(self, values: Floats) -> Floats:
        """Return the sum over the earlier spans of each one's run."""
        sums = values.cumsum() - values
        return sums - sums[self.is_first][self.numbers]


def runs_of(following: Indices) -> Runs:
    """Order spans by the one that follows each, or -1. A ring is opened before its lowest span."""
    is_first = np.ones(len(following), bool)
    if not (is_linked := following >= 0).any():
        return Runs(np.arange(len(following)), is_first)
    is_first[following[is_linked]] = False
    after, order, firsts = following.tolist(), dict[int, None](), []
    for span in (*np.flatnonzero(is_first).tolist(), *range(len(after))):
        if span not in order:
            firsts.append(len(order))
        while span >= 0 and span not in order:
            order[span], span = None, after[span]
    return Runs(np.array(list(order)), np.isin(np.arange(len(after)), firsts))
