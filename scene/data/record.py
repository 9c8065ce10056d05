"""What the last rebuild made of a cable, kept on its mesh or curve.

There it follows the geometry through undo, copies and saves, and the panel can read it for free.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats

KEY = "_catenary_record"
SPANS_KEY = "_catenary_readouts"


class Record(NamedTuple):
    stamp: str = ""
    """A digest of everything that the geometry was made from."""
    problem: str = ""
    """Why the geometry could not be brought up to date."""
    notice: str = ""
    """Something worth knowing about a cable that is up to date."""
    counts: Mapping[str, float] = {}
    """The settings that decided the number of points, to go back to if a change is refused."""
    size: tuple[int, ...] = ()
    """The counts of what was written, by which an edit by hand shows."""
    checksum: str = ""
    """Of the points that were written."""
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
    """From the model: tensions, clearance and the like."""

    @property
    def lines(self) -> int:
        """One for each strand of each span."""
        return self.spans * int(self.counts["strands"])

    @property
    def points(self) -> int:
        """On each line."""
        return int(self.counts["segments"]) + 1


def read(cable: Object) -> Record:
    # Library overrides read every property of every object, those of empties too.
    stored = _data(cable).get(KEY) if cable.data else None
    if stored is None:
        return Record()
    values = stored.to_dict()
    if values.keys() - Record._fields:  # From a later version.
        values = {name: values[name] for name in Record._fields if name in values}
    return Record(**values)


def is_flagged(cable: Object) -> bool:
    """Whether the overlay has anything to mark on it."""
    stored = _data(cable).get(KEY, {})
    return bool(stored.get("flagged") or stored.get("figures", {}).get("marks"))


def write(cable: Object, record: Record) -> None:
    data = _data(cable)
    if not data.library:
        data[KEY] = {
            name: value for name, value in zip(Record._fields, record, strict=True) if value
        }


def amend(cable: Object, **changes: Any) -> None:
    record = read(cable)
    if (amended := record._replace(**changes)) != record:
        write(cable, amended)


def write_spans(cable: Object, length: Any, sag: Any, lowest_point: Any, status: Any) -> None:
    """The lowest points are relative to the record's origin. A single span needs none of this."""
    if len(length) > 1 and not _data(cable).library:
        columns = np.empty((6, len(length)), np.float32)
        columns[0], columns[1], columns[2:5], columns[5] = length, sag, lowest_point.T, status
        _data(cable)[SPANS_KEY] = {"columns": columns.reshape(-1)}


def read_spans(cable: Object) -> Floats:
    """A row for each strand: its length, sag, lowest point in the world, and status."""
    last = read(cable)
    if last.lines == 1 or SPANS_KEY not in _data(cable):
        return np.array([(last.length, last.sag, *last.lowest_point, last.status)])
    rows = np.array(_data(cable)[SPANS_KEY]["columns"], np.float64).reshape(6, -1).T
    rows[:, 2:5] += last.origin
    return rows


def _data(cable: Object) -> Any:
    return cable.data
