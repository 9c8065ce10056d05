"""Read the lengths and the topology of a mesh cable's stored centre line."""

import copy
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...saved_format import ORDER, RUN
from ...solver.arrays import Floats, Indices
from ..data import mesh_arrays
from ..data.cable_settings import settings_of
from ..data.cables import mesh_of
from .mesh import first_line_segments


class Lines:
    """A mesh cable's centre line as its node groups see it. Points are read only on demand.

    A run is a series of spans that a style draws as one line. `were_read` tells the caller whether
    a result depends on the points.
    """

    def __init__(self, cable: Object) -> None:
        self.data, settings = mesh_of(cable), settings_of(cable)
        # A paused cable keeps its points whatever its settings say.
        segments = settings.segments if settings.live else first_line_segments(self.data)
        self.points = segments + 1
        self.spans = min(len(self.data.edges) // segments, len(self.data.vertices) // self.points)
        self.were_read, self._strands = False, settings.lines
        self.markers = len(self.data.vertices) - self.spans * self.points

    @cached_property
    def positions(self) -> Floats:
        """The points, as (spans, points, 3)."""
        self.were_read = True
        positions = mesh_arrays.positions(self.data)[: self.spans * self.points]
        return positions.reshape(-1, self.points, 3).astype(np.float64)

    @property
    def lengths(self) -> Floats:
        """The length of each span.

        It wraps `_lengths`, since a cached property does not satisfy the styles' protocol.
        """
        return self._lengths

    @property
    def run_lengths(self) -> Floats:
        """The length of each run of spans that a style draws as one."""
        return np.bincount(self.runs, self.lengths).astype(np.float64)

    @cached_property
    def runs(self) -> Indices:
        """The index of the run that each span is part of."""
        if RUN not in self.data.attributes:
            return np.arange(self.spans)
        numbers = mesh_arrays.floats(self.data, RUN)[:: self.points][: self.spans]
        return np.unique(numbers, return_inverse=True)[1]

    def joined_if(self, is_joined: bool) -> "Lines":
        """Return these lines if `is_joined`, or else a copy in which each span is its own run."""
        if is_joined or RUN not in self.data.attributes:
            return self
        self.were_read, apart = True, copy.copy(self)
        apart.runs = np.arange(self.spans)
        return apart

    def runs_on(self) -> bool:
        """Return whether the U coordinate continues from one line to the next."""
        return ORDER in self.data.attributes

    def loose_ends(self) -> int:
        """Count the ends of spans that no other span of their strand meets."""
        strands = np.arange(self.spans).repeat(2) % self._strands
        ends = np.column_stack((self.positions[:, [0, -1]].reshape(-1, 3), strands))
        return int((np.unique(ends, axis=0, return_counts=True)[1] == 1).sum())

    @cached_property
    def _lengths(self) -> Floats:
        return segment_lengths(self.positions).sum(axis=1)


def segment_lengths(lines: Floats) -> Floats:
    """Return the length of each segment of (..., points, 3) lines."""
    steps = np.diff(lines, axis=-2)
    return np.sqrt(np.einsum("...i,...i->...", steps, steps))
