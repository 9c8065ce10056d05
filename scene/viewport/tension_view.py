"""A cable's segments, sorted by tension into a few colours."""

from typing import Any

import numpy as np
from bpy.types import Object

from ... import saved_format
from ...solver.arrays import Floats
from ..data import mesh_arrays, record
from ..data.cables import mesh_of
from ..data.context import transform

# Tension is not drawn on a cable with more vertices, which would slow every redraw.
MAX_POINTS = 300_000
# The number of colours. Each is one draw call.
STEPS = 16
# The colour ramp, from the least tension to the greatest.
_RAMP = np.array([(0.1, 0.35, 1), (0.1, 0.85, 0.8), (0.95, 0.9, 0.1), (1, 0.15, 0.1)])


def bands(cable: Object) -> list[tuple[Floats, tuple[float, ...]]]:
    """Sort a cable's edges by tension, as pairs of (edges, 2, 3) world points and a colour."""
    if cable.type != "MESH":
        return []
    data, last = mesh_of(cable), record.read(cable)
    attribute: Any = data.attributes.get(saved_format.TENSION)
    has_tension = attribute and "tensions" in last.figures
    if not has_tension or data.is_editmode or len(data.vertices) > MAX_POINTS:
        return []
    tension, edges = np.empty(len(data.vertices), np.float32), mesh_arrays.edges(data)
    attribute.data.foreach_get("value", tension)
    low, high = np.minimum(last.figures["tensions"], 1e30)
    shares = (tension[edges[:, 1]] - low) / max(high - low, 1e-6 * high, 1e-30)
    levels = np.round(shares.clip(0, 1) * (STEPS - 1))
    segments = transform(cable.matrix_world, mesh_arrays.positions(data))[edges]
    stops = np.linspace(0, STEPS - 1, len(_RAMP))
    colours = np.transpose([np.interp(range(STEPS), stops, part) for part in _RAMP.T]).tolist()
    return [(segments[levels == level], (*colour, 1)) for level, colour in enumerate(colours)]
