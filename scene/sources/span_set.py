"""The spans that a source or a structure gives, as arrays."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Flags, Floats, Indices
from ..data.hash_random import Keys

NO_MARKERS: Floats = np.empty((0, 3))


class Knots(NamedTuple):
    """The graph of a network: the knots at which its spans are tied to each other."""

    points: Floats
    edges: Indices
    """A pair of knots for each span."""
    pinned: Indices
    """The knots that are held in place."""
    stiffness: float = np.inf
    """The axial stiffness EA, as a multiple of the weight of one unit of cable."""
    vertices: Indices | None = None
    """The guide's number for each knot, for messages."""
    of_vertices: Indices | None = None
    """The knot that each of the guide's vertices is welded into, or -1."""
    of_markers: Indices | None = None
    """The knot that each marker goes with, or -1."""
    loads: Floats | None = None
    """A deck's load on each knot, as a multiple of the weight of one unit of cable."""


class SpanAnchors(NamedTuple):
    """The anchor and the dock at each end of each span, as (spans, 2)."""

    anchors: Indices
    """Indices in the list of anchors, or of the guide's points. An added pole has -1."""
    docks: np.ndarray | None = None
    """The docks' names."""


class SpanSet(NamedTuple):
    """All spans of one cable, in world space. It holds no Blender data."""

    starts: Floats
    """The start of each span, as (spans, 3)."""
    ends: Floats
    ids: Callable[[], tuple[Keys, Keys]]
    """Returns ids of the start and end anchors, which stay the same as other spans come and go."""
    directions: Floats | None = None
    """The direction from each anchor into the cable, as (spans, 2, 3). Zero if it turns freely."""
    normals: Floats | None = None
    """The normal of a surface along which a stiff cable runs through each anchor, or zero."""
    sides: Floats | None = None
    """The side to which each span buckles, as (spans, 3), or zero. It turns with the holder."""
    leads: Floats | None = None
    """How far the cable is held straight at each anchor, as inside a plug, as (spans, 2)."""
    slides: Flags | None = None
    """Whether the cable slides through the anchor at each span's end."""
    following: Indices | None = None
    """The span that continues from each one's end, or -1. It is set only if the look needs it."""
    markers: Floats = NO_MARKERS
    """Two points for each pole to be instanced: its foot, and one along its X axis.

    A net's shell and a bridge's deck have their corners here instead.
    """
    pole_ids: Callable[[], Keys] | None = None
    """Returns an id for each pole, which stays the same as others come and go."""
    held: Callable[[], SpanAnchors] | None = None
    """Returns the anchors and the docks at the spans' ends, for scripts."""
    factors: Floats | None = None
    """A length factor for each span, in place of the cable's shape input."""
    slots: Indices | None = None
    """The material slot of each span."""
    notice: str = ""
    """A message for the user, about something that does not stop the cable from being drawn."""
    length_scale: float = 1
    """The factor on a fixed length, from Scale With."""
    is_fixed: bool = False
    """Whether the spans always keep their indices, so that those serve as ids."""
    is_movable: bool = False
    """Whether `Source.moved` can update the spans on a new frame."""
    lengths: Floats | None = None
    """The length of each span of a network, in place of the cable's shape input."""
    radius_scale: Floats | None = None
    """The factor on each span's radius."""
    knots: Knots | None = None
    paths: Sequence[Floats] | None = None
    """The line that each span is laid along."""
    edges: Indices | None = None
    """The number of the guide's edge that each span is on."""
    carried: Mapping[str, tuple[str, np.ndarray]] = {}
    """The guide's own attributes, each as its type and a row for each of the guide's edges."""
    tops: Floats | None = None
    """The up direction in each socket, as (spans, 2, 3), or zero. Set if the look shows it."""
    to_store: Mapping[str, object] = {}
    """Custom properties for a rebuild to store on the mesh or curve, for the next reading."""


def between_knots(knots: Knots, lengths: Floats, numbers: Indices) -> SpanSet:
    """Return the spans of a network. `numbers` are the ids of their ends, as (spans, 2)."""
    starts, ends = knots.points[knots.edges.T]
    first, second = numbers.T.astype(np.uint64)
    return SpanSet(starts, ends, lambda: (first, second), lengths=lengths, knots=knots)
