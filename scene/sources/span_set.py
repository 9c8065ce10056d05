"""What a source hands on."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Flags, Floats, Indices
from ..data.hash_random import Keys

NO_MARKERS: Floats = np.empty((0, 3))


class Knots(NamedTuple):
    """How spans are tied to each other, where that leaves their ends to be solved for."""

    points: Floats
    edges: Indices
    """A pair of knots for each span."""
    pinned: Indices
    stiffness: float = np.inf
    """EA, in weights of one unit of cable."""
    vertices: Indices | None = None
    """The guide's number for each knot, for messages."""
    of_vertices: Indices | None = None
    """The knot that each of the guide's vertices is welded into, or -1."""
    of_markers: Indices | None = None
    """The knot that each marker goes with, or -1."""
    loads: Floats | None = None
    """What a deck puts on each knot, in weights of one unit of cable."""


class Ends(NamedTuple):
    """What holds each span, as (spans, 2)."""

    anchors: Indices
    """Numbers in the list of anchors, or of the guide's points. -1 for a pole between those."""
    docks: np.ndarray | None = None
    """Their names."""


class SpanSet(NamedTuple):
    """Numbers only, in world space."""

    starts: Floats
    """(spans, 3)."""
    ends: Floats
    ids: Callable[[], tuple[Keys, Keys]]
    """Numbers for the start and end anchors that stay the same when other spans come and go."""
    directions: Floats | None = None
    """(spans, 2, 3), from each anchor into the cable. Zero, or None, where it may turn freely."""
    normals: Floats | None = None
    """Likewise, of a surface along which a stiff cable runs through the anchor."""
    sides: Floats | None = None
    """(spans, 3): a way that turns with what holds a span, for it to buckle to. Or zero."""
    leads: Floats | None = None
    """(spans, 2): how far the cable is held straight along each direction, as inside a plug."""
    slides: Flags | None = None
    """Whether the cable slides through the anchor at each span's end."""
    following: Indices | None = None
    """The span that each runs on into, or -1, if the look goes on through anchors."""
    markers: Floats = NO_MARKERS
    """Two points for each pole to be instanced: its foot, and one along its X axis.

    A net's shell and a bridge's deck have their corners here instead.
    """
    pole_ids: Callable[[], Keys] | None = None
    """A number for each pole that stays the same when others come and go."""
    held: Callable[[], Ends] | None = None
    factors: Floats | None = None
    """A length factor for each span, in place of the cable's shape input."""
    slots: Indices | None = None
    """The material slot of each span."""
    notice: str = ""
    length_scale: float = 1
    is_fixed: bool = False
    """Whether the spans always keep their numbers."""
    is_movable: bool = False
    """Whether its source has `moved`."""
    lengths: Floats | None = None
    """Of spans that are tied to each other, and so have no say in their slack."""
    radius_scale: Floats | None = None
    knots: Knots | None = None
    paths: Sequence[Floats] | None = None
    """The line that each span is laid along."""
    edges: Indices | None = None
    """The number of the guide's edge that each span is on."""
    carried: Mapping[str, tuple[str, np.ndarray]] = {}
    """The guide's own attributes, each as its type and a row for each of the guide's edges."""
    tops: Floats | None = None
    """(spans, 2, 3): which way is up in each socket, if the look shows that. Zero for none."""
    to_store: Mapping[str, object] = {}
    """What a rebuild should keep on the mesh or curve for the next reading."""


def between_knots(knots: Knots, lengths: Floats, numbers: Indices) -> SpanSet:
    """Return the spans of a net. `numbers` are (spans, 2) ids of their ends."""
    starts, ends = knots.points[knots.edges.T]
    first, second = numbers.T.astype(np.uint64)
    return SpanSet(starts, ends, lambda: (first, second), lengths=lengths, knots=knots)
