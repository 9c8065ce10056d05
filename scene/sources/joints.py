"""Where one span runs on into the next: at an anchor that holds just those two."""

import numpy as np

from ...solver.arrays import Flags, Indices
from .span_set import SpanSet


def following(spans: SpanSet) -> Indices:
    """Return the span that starts at each one's end, or -1."""
    count = len(spans.starts)
    partners = _partners(spans)[count:]
    return np.where(partners < count, partners, -1)


def against_the_run(spans: SpanSet) -> Flags:
    """Return which spans must be turned round, so that each line of them runs one way."""
    count, partners = len(spans.starts), _partners(spans).tolist()
    is_turned, is_seen = np.zeros(count, bool), [False] * count
    for first in range(count):
        if is_seen[first]:
            continue
        is_seen[first] = True
        for end in (first, first + count):
            is_ahead = end >= count
            while (met := partners[end]) >= 0 and not is_seen[met % count]:
                is_seen[met % count], is_turned[met % count] = True, (met >= count) == is_ahead
                end = (met + count) % (2 * count)
    return is_turned


def of_strands(following: Indices, strands: int) -> Indices:
    """Return the same for each strand of each span."""
    rows = following[:, None] * strands + np.arange(strands)
    return np.where(following[:, None] < 0, -1, rows).reshape(-1)


def _partners(spans: SpanSet) -> Indices:
    """For all starts and then all ends: the one other at the same anchor, or -1."""
    _, anchors, counts = np.unique(
        np.concatenate(spans.ids()), return_inverse=True, return_counts=True
    )
    shared = np.flatnonzero(counts[anchors] == 2)
    pairs = shared[np.argsort(anchors[shared], kind="stable")].reshape(-1, 2)
    pairs = pairs[pairs[:, 1] - pairs[:, 0] != len(spans.starts)]  # A span that ends at its start.
    partners = np.full(len(anchors), -1)
    partners[pairs] = pairs[:, ::-1]
    return partners
