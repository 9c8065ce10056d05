"""What is written to a cable's mesh or curve."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Indices


class Geometry(NamedTuple):
    lines: np.ndarray
    """float32 (layers, spans, points, 3) in the cable's space. A curve's layers add its handles."""
    pole_markers: np.ndarray
    """float32 (markers, 3): loose vertices after the lines."""
    point_data: Mapping[str, np.ndarray] = {}
    """Attributes by name, each as (all spans, points or 1), or as vectors."""
    rows: Indices | None = None
    """Which spans `lines` holds, if not all. The others stay as they are."""
    is_alike: bool = False
    """The data is known to have just these lines, and keeps the attributes that are not given."""
