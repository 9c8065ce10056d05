"""What the last rebuild made of a cable, kept on its mesh or curve.

There it follows the geometry through undo, copies and saves, and the panel can read it for free.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bpy.types import Object

KEY = "_catenary_record"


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
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    spans: int = 0
    length: float = 0.0
    sag: float = 0.0
    lowest_point: tuple[float, ...] = (0.0, 0.0, 0.0)
    status: int = 0
    worst_span: int = 0
    flagged: int = 0
    """How many spans are drawn straight because they are impossible."""


def read(cable: Object) -> Record:
    # Library overrides read every property of every object, those of empties too.
    stored = _data(cable).get(KEY) if cable.data else None
    if stored is None:
        return Record()
    values = stored.to_dict()
    if values.keys() - Record._fields:  # From a later version.
        values = {name: values[name] for name in Record._fields if name in values}
    return Record(**values)


def write(cable: Object, record: Record) -> None:
    data = _data(cable)
    if not data.library:
        data[KEY] = record._asdict()


def amend(cable: Object, **changes: Any) -> None:
    record = read(cable)
    if (amended := record._replace(**changes)) != record:
        write(cable, amended)


def _data(cable: Object) -> Any:
    return cable.data
