"""Write a centre line into a cable's mesh or curve, read it back, and notice edits to it."""

from typing import Any, Protocol, TypeVar

import numpy as np
from bpy.types import ID, Object

from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..data import record
from . import curve, mesh
from .centre_line import CentreLine

Data = TypeVar("Data", bound=ID)


class Output(Protocol[Data]):
    """The functions that the modules `mesh` and `curve` both have."""

    @property
    def LAYERS(self) -> tuple[str, ...]:
        """The shape key attribute that stores each layer: positions, and a curve's handles."""
        ...

    def new_data(self, name: str) -> Data:
        """Make an empty mesh or curve."""
        ...

    def draw(self, spans: Solution, segments: int) -> Floats:
        """Return the world points to store, as (layers, spans, points, 3)."""
        ...

    def size(self, data: Data) -> tuple[int, ...]:
        """Return counts that change when anything is added to the data or taken from it."""
        ...

    def is_joined_as(self, data: Data, lines: int, points: int) -> bool:
        """Return whether the data holds `lines` lines of `points` points, in order."""
        ...

    def layout(self, data: Data) -> tuple[int, int] | None:
        """Return the number of lines and of points on each, or None if the data was edited."""
        ...

    def checksum(self, data: Data) -> str:
        """Return a digest of everything that `write` sets."""
        ...

    def read(self, data: Data) -> np.ndarray:
        """Return the stored points, as float32 (points, 3)."""
        ...

    def write(self, cable: Object, geometry: CentreLine) -> str:
        """Write a centre line into a cable's data, and return the new `checksum`."""
        ...


OUTPUTS: dict[str, Output[Any]] = {"MESH": mesh, "CURVE": curve}
"""The output for each type of object."""


def why_frozen(cable: Object, last: record.Record) -> str:
    """Return why an update would destroy the user's edits to the geometry, or ""."""
    if getattr(cable.data, "shape_keys", None):
        return (
            "Shape keys override the cable's shape. "
            "Press Apply to keep them. Press Rebuild to drop them"
        )
    output = OUTPUTS[cable.type]
    size = output.size(cable.data)
    is_ours = size == tuple(last.size) and (
        not last.counts or output.is_joined_as(cable.data, last.lines, last.points)
    )
    if is_ours or not any(size):
        return ""
    return (
        "The geometry was joined, applied or edited, so it is left as it is. "
        "Press Apply to keep it. Press Rebuild to drop the edits"
    )


def is_unmoved(cable: Object, last: record.Record) -> bool:
    """Return whether the points are still as they were written.

    Set Origin, sculpting and scripts move them without notice.
    """
    return last.checksum == OUTPUTS[cable.type].checksum(cable.data)
