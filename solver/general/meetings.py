"""Where strands must overlap, since they are tied together or held at one place."""

import numpy as np

from ..arrays import Floats, Indices
from ..collision.boxes import BoxTree, around
from ..lines import closest, norm
from .network import Network

# In contact distances: a tied end that starts this near another end may overlap it.
AT_END = 1.05
# The same for an inner segment. One that merely leans on an end is not this near.
AT_SEGMENT = 0.9
# In contact distances: how far from such a place the two may overlap, to have room to part.
MEETING = 3


def meetings_of(network: Network, state: Floats, lengths: Floats, radii: Floats) -> Indices:
    """Return the sorted keys of the pairs of segments that are exempt from collision.

    Strands must overlap where they are tied together or held at one place.
    """
    tips, starts, ways = (
        state[network.end_nodes],
        state[network.first],
        network.segment_vectors(state),
    )
    reach = 2 * MEETING * radii.max()
    tree = BoxTree(*around(starts, starts + ways, reach))
    ends, segments = tree.overlaps(tips, tips)
    apart = norm(closest(tips[ends] - starts[segments], 0 * tips[ends], ways[segments])[2])
    apart /= radii[segments] + radii[network.end_segments[ends]]
    is_near = apart < MEETING
    ends, segments, apart = ends[is_near], segments[is_near], apart[is_near]

    along, last = np.append(0, lengths.cumsum()), network.end_segments[ends]
    between = np.where(
        ends % 2, along[last + 1] - along[segments + 1], along[segments] - along[last]
    )
    is_own = (network.rows[segments] == ends // 2) & (between < 2 * MEETING * radii[segments])
    limits = np.where(np.isin(segments, network.end_segments), AT_END, AT_SEGMENT)
    is_tied = network.ties.is_held.reshape(-1) | (
        np.bincount(network.end_nodes)[network.end_nodes] > 1
    )
    is_met = np.isin(ends, ends[~is_own & (apart < limits)]) & is_tied[ends]
    own, other = np.flatnonzero(is_met & is_own), np.flatnonzero(is_met & ~is_own)
    low, high = (np.searchsorted(ends[other], ends[own], side) for side in ("left", "right"))
    first = segments[own].repeat(high - low)
    second = segments[
        other[np.arange(len(first)) + (high - (high - low).cumsum()).repeat(high - low)]
    ]
    return np.unique(np.minimum(first, second) * len(radii) + np.maximum(first, second))
