"""What is written to a cable's mesh or curve."""

from typing import Any, NamedTuple


class Geometry(NamedTuple):
    lines: Any
    """float32 (layers, spans, points, 3) in the cable's space. A curve's layers add its handles."""
    pole_markers: Any
    """float32 (markers, 3): loose vertices after the lines."""
    radius_scale: Any = None
    """One for each of the cable's spans, if they differ."""
    rows: Any = None
    """Which spans `lines` holds, if not all. The others stay as they are."""
