"""Whether a cable's geometry is still what was written to it."""

from bpy.types import Object

from ..data import record
from . import OUTPUTS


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
