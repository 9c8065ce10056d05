"""What is written to a cable's mesh or curve."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Geometry(NamedTuple):
    lines: Any
    """float32 (layers, spans, points, 3) in the cable's space. A curve's layers add its handles."""
    pole_markers: Any
    """float32 (markers, 3): loose vertices after the lines."""
    point_data: Mapping[str, Any] = {}
    """Attributes by name, each as (all spans, points or 1)."""
    rows: Any = None
    """Which spans `lines` holds, if not all. The others stay as they are."""
