"""A centre line as Blender stores it, and the conversion from world to local space."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Indices


class Geometry(NamedTuple):
    """The points and attributes to write into a cable's mesh or curve."""

    lines: np.ndarray
    """float32 (layers, spans, points, 3) in the cable's space. A curve's layers add its handles."""
    pole_markers: np.ndarray
    """float32 (markers, 3): loose vertices after the lines."""
    point_data: Mapping[str, np.ndarray] = {}
    """Attributes by name, each as (all spans, points or 1), or as vectors."""
    rows: Indices | None = None
    """The indices of the spans in `lines`, for a partial write. The others stay as they are."""
    is_alike: bool = False
    """Whether the topology is known to be unchanged. Attributes that are not given then stay."""
