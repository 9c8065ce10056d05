"""Whether a cable's geometry is still what was written to it."""

from bpy.types import Object

from ..data import record
from . import OUTPUTS


def why_frozen(cable: Object, last: record.Record) -> str:
    """Say why an update would destroy the user's work on the geometry, if it would."""
    if getattr(cable.data, "shape_keys", None):
        return "Shape keys override the cable's shape. Remove them, or apply it"
    output = OUTPUTS[cable.type]
    size = output.size(cable.data)
    is_ours = size == tuple(last.size) and (
        not last.counts or output.is_joined_as(cable.data, last.lines, last.points)
    )
    if is_ours or not any(size):
        return ""
    return (
        "The geometry was joined, applied or edited, so it is left as it is. "
        "Apply the cable to keep it, or rebuild it"
    )


def is_unmoved(cable: Object, last: record.Record) -> bool:
    """Whether the points are as written. Set Origin, sculpting and scripts give no notice."""
    return last.checksum == OUTPUTS[cable.type].checksum(cable.data)
