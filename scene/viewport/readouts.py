"""What the overlay and the panel show of a solved cable: its figures as text, and its tension."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Object

from ... import saved_format
from ...fields import length_text
from ...solver import Status
from ...solver.arrays import Floats
from ...styles import style_of
from ..data import mesh_arrays, modes, record, table
from ..data.cable_settings import settings_of
from ..data.cables import mesh_of
from ..data.context import transform
from ..models.elastic.physics import Physics
from ..sources.structures import is_network
from .drawn_spans import DrawnSpans


def span_caption(cable: Object, spans: DrawnSpans, span: int) -> list[str]:
    """Return the lines of text that the overlay shows beside a span."""
    height = spans.lowest_point[span] @ table.up_of(settings_of(cable).gravity)
    numbers = {"Length": spans.length[span], "Sag": spans.sag[span], "Lowest": height}
    if style_of(settings_of(cable)).is_arch:
        numbers = {"Length": spans.length[span], "Height": spans.sag[span]}
    lines = [f"Span {span}"] * (len(spans.sag) > 1)
    if status := spans.status[span]:
        lines.append(modes.IMPOSSIBLE[Status(status)])
    lines += [f"{name} {length_text(value)}" for name, value in numbers.items()]
    if is_network(settings_of(cable)):
        lines = []  # The figures of one edge of a net are of no use.
    if settings_of(cable).view(Physics).show_tension and (
        ends := record.read(cable).figures.get("tensions")
    ):
        lines.append(f"Blue {_force(ends[0])}, red {_force(ends[1])}")
    return lines


def physics_rows(figures: Mapping[str, Any]) -> dict[str, str]:
    """Format a record's tensions, length on the floor and clearance, keyed by their labels."""
    if "tensions" not in figures:
        return {}
    rows = {
        "At the Start": _force(figures["start_tension"]),
        "At the End": _force(figures["end_tension"]),
        "Greatest": _force(figures["tensions"][1]),
    }
    if figures["on_floor"]:
        rows["On the Floor"] = length_text(figures["on_floor"])
    if (gap := figures.get("clearance")) is not None:
        rows["Clearance"] = length_text(gap) if gap < math.inf else "No terrain below"
    return rows


def _force(newtons: float) -> str:
    if newtons == math.inf:
        return "Endless"
    return f"{newtons:.4g} N" if newtons < 1000 else f"{newtons / 1000:,.2f} kN"


# Tension is not drawn on a cable with more vertices, which would slow every redraw.
MAX_TENSION_POINTS = 300_000
# The number of colours. Each is one draw call.
TENSION_COLOURS = 16
# The colour ramp, from the least tension to the greatest.
_RAMP = np.array([(0.1, 0.35, 1), (0.1, 0.85, 0.8), (0.95, 0.9, 0.1), (1, 0.15, 0.1)])


def tension_bands(cable: Object) -> list[tuple[Floats, tuple[float, ...]]]:
    """Sort a cable's edges by tension, as pairs of (edges, 2, 3) world points and a colour."""
    if cable.type != "MESH":
        return []
    data, last = mesh_of(cable), record.read(cable)
    attribute: Any = data.attributes.get(saved_format.TENSION)
    has_tension = attribute and "tensions" in last.figures
    if not has_tension or data.is_editmode or len(data.vertices) > MAX_TENSION_POINTS:
        return []
    tension, edges = np.empty(len(data.vertices), np.float32), mesh_arrays.edges(data)
    attribute.data.foreach_get("value", tension)
    low, high = np.minimum(last.figures["tensions"], 1e30)
    shares = (tension[edges[:, 1]] - low) / max(high - low, 1e-6 * high, 1e-30)
    levels = np.round(shares.clip(0, 1) * (TENSION_COLOURS - 1))
    segments = transform(cable.matrix_world, mesh_arrays.positions(data))[edges]
    stops = np.linspace(0, TENSION_COLOURS - 1, len(_RAMP))
    colours = np.transpose(
        [np.interp(range(TENSION_COLOURS), stops, part) for part in _RAMP.T]
    ).tolist()
    return [(segments[levels == level], (*colour, 1)) for level, colour in enumerate(colours)]
