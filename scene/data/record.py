"""What the last rebuild made of a cable, kept on its mesh or curve.

There it follows the geometry through undo, copies and saves, and the panel can read it for free.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from numpy.typing import NDArray

from ...saved_format import READOUTS, RECORD
from ...solver.arrays import Floats, Indices
from .cables import data_of


class Record(NamedTuple):
    """The outcome of a cable's last rebuild: digests, messages and measurements."""

    digest: str = ""
    """A digest of everything that the geometry was made from."""
    problem: str = ""
    """Why the geometry could not be brought up to date."""
    notice: str = ""
    """Something worth knowing about a cable that is up to date."""
    counts: Mapping[str, float] = {}
    """The settings that decided the number of points, to go back to if a change is refused."""
    size: tuple[int, ...] = ()
    """The element counts of the geometry that was written, to detect an edit by hand."""
    checksum: str = ""
    """A checksum of the points that were written."""
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    spans: int = 0
    length: float = 0.0
    sag: float = 0.0
    lowest_point: tuple[float, ...] = (0.0, 0.0, 0.0)
    status: int = 0
    worst_span: int = 0
    flagged: int = 0
    """How many spans are drawn straight because they are impossible."""
    figures: Mapping[str, Any] = {}
    """Readouts of the physics: tensions, clearance and the like."""

    @property
    def strands(self) -> int:
        """The number of lines in each span. Format 2 had one for every strand."""
        return int(self.counts.get("lines", self.counts["strands"]))

    @property
    def lines(self) -> int:
        """The number of lines in all spans."""
        return self.spans * self.strands

    @property
    def points(self) -> int:
        """The number of points on each line."""
        return int(self.counts["segments"]) + 1


def read(cable: Object) -> Record:
    """Return a cable's record, or an empty one."""
    # Library overrides read every property of every object, those of empties too.
    stored = data_of(cable).get(RECORD) if cable.data else None
    if stored is None:
        return Record()
    values = stored.to_dict()
    if values.keys() - Record._fields:  # From a later version.
        values = {name: values[name] for name in Record._fields if name in values}
    return Record(**values)


def is_flagged(cable: Object) -> bool:
    """Return whether a cable has an impossible span or too little clearance, for the overlay."""
    stored = data_of(cable).get(RECORD, {})
    return bool(stored.get("flagged") or stored.get("figures", {}).get("marks"))


def write(cable: Object, record: Record, last: Record | None = None) -> None:
    """Store a record, unless the data is linked. Given the `last`, write only what differs."""
    data = data_of(cable)
    if last:
        fields = zip(Record._fields, record, last, strict=True)
        data[RECORD].update({name: value for name, value, old in fields if value != old})
    elif not data.library:
        data[RECORD] = {name: value for name, value in record._asdict().items() if value}


def amend(cable: Object, **changes: object) -> None:
    """Change some fields of the record, and write only if that makes a difference."""
    record = read(cable)
    if (amended := record._replace(**changes)) != record:
        write(cable, amended)


class Readouts(NamedTuple):
    """The measurements of each strand of each span, in world space."""

    length: Floats
    sag: Floats
    lowest_point: Floats
    status: NDArray[np.uint8]

    def take(self, rows: slice | Indices) -> "Readouts":
        """Return a copy of some rows."""
        return Readouts._make([each[rows].copy() for each in self])


def write_spans(cable: Object, readouts: Readouts, origin: tuple[float, ...]) -> None:
    """Store each span's readouts, relative to `origin`. A single span's are in the record."""
    if len(readouts.length) > 1 and not data_of(cable).library:
        columns = np.empty((6, len(readouts.length)), np.float32)
        columns[0], columns[1], columns[5] = readouts.length, readouts.sag, readouts.status
        columns[2:5] = readouts.lowest_point.T - np.array(origin)[:, None]
        data_of(cable)[READOUTS] = {"columns": columns.reshape(-1)}


def read_spans(cable: Object) -> Floats:
    """Return a row for each strand: its length, sag, lowest point in the world, and status."""
    last = read(cable)
    if last.lines == 1 or READOUTS not in data_of(cable):
        return np.array([(last.length, last.sag, *last.lowest_point, last.status)])
    rows = np.array(data_of(cable)[READOUTS]["columns"], np.float64).reshape(6, -1).T
    rows[:, 2:5] += last.origin
    return rows
