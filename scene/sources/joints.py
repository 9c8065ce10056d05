"""Finds where one span continues into the next: at an anchor that holds just those two.

Spans that are joined so form a run.
"""

import numpy as np

from ...solver.arrays import Flags, Floats, Indices
from ...solver.runs import runs_of
from ..data import mesh_arrays
from ..data.caches import Cache
from .span_set import SpanSet

_orders = Cache[str, Floats | None](max_bytes=50e6)


def following(spans: SpanSet) -> Indices:
    """Return for each span the one that continues from its end, or -1."""
    count = len(spans.starts)
    partners = _partners(spans)[count:]
    return np.where(partners < count, partners, -1)


def reversed_spans(spans: SpanSet) -> Flags:
    """Return which spans must be reversed, so that all spans of each run point one way."""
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


def order(spans: SpanSet) -> Floats | None:
    """Return `saved_format.ORDER` for each span, or None if no span continues into another."""
    key = mesh_arrays.checksum(*spans.ids())
    if key not in _orders:
        _orders.put(key, _order(spans), 8 * len(spans.starts) + 200)
    return _orders.get(key)


def _order(spans: SpanSet) -> Floats | None:
    if not (_partners(spans) >= 0).any():
        return None
    is_turned, (first, second) = reversed_spans(spans), spans.ids()
    ids = np.where(is_turned, second, first), np.where(is_turned, first, second)
    runs, ranks = runs_of(following(spans._replace(ids=lambda: ids))), np.empty(len(first))
    ranks[runs.order] = np.arange(1, len(ranks) + 1) + 0.5 * runs.is_first
    return np.where(is_turned, -ranks, ranks)


def of_strands(following: Indices, strands: int) -> Indices:
    """Turn `following` for spans into the same for each strand of each span."""
    rows = following[:, None] * strands + np.arange(strands)
    return np.where(following[:, None] < 0, -1, rows).reshape(-1)


def _partners(spans: SpanSet) -> Indices:
    """Return for each span end the only other end at its anchor, or -1.

    The ends are numbered with all starts first.
    """
    _, anchors, counts = np.unique(
        np.concatenate(spans.ids()), return_inverse=True, return_counts=True
    )
    shared = np.flatnonzero(counts[anchors] == 2)
    pairs = shared[np.argsort(anchors[shared], kind="stable")].reshape(-1, 2)
    pairs = pairs[pairs[:, 1] - pairs[:, 0] != len(spans.starts)]  # A span that ends at its start.
    partners = np.full(len(anchors), -1)
    partners[pairs] = pairs[:, ::-1]
    return partners
