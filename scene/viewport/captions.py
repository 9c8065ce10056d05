"""What the overlay and the panel show of a solved cable: its figures as text, and its tension."""

import math
from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...solver import Status
from ...styles import style_of
from ..data import modes, record, table
from ..data.cable_settings import settings_of
from ..models.elastic.physics import Physics
from ..sources.structures import is_tied
from .survey import Survey


def of_span(cable: Object, spans: Survey, span: int, scene: Scene) -> list[str]:
    """Return the lines of text that the overlay shows beside a span."""
    height = spans.lowest_point[span] @ table.up_of(settings_of(cable).gravity)
    numbers = {"Length": spans.length[span], "Sag": spans.sag[span], "Lowest": height}
    if style_of(settings_of(cable)).stands:
        numbers = {"Length": spans.length[span], "Height": spans.sag[span]}
    lines = [f"Span {span}"] * (len(spans.sag) > 1)
    if status := spans.status[span]:
        lines.append(modes.IMPOSSIBLE[Status(status)])
    lines += [f"{name} {_distance(value, scene)}" for name, value in numbers.items()]
    if is_tied(settings_of(cable)):
        lines = []  # The figures of one edge of a net are of no use.
    if settings_of(cable).view(Physics).show_tension and (
        ends := record.read(cable).figures.get("tensions")
    ):
        lines.append(f"Blue {_force(ends[0])}, red {_force(ends[1])}")
    return lines


def of_physics(figures: Mapping[str, Any], scene: Scene) -> dict[str, str]:
    """Format a record's tensions, length on the floor and clearance, keyed by their labels."""
    if "tensions" not in figures:
        return {}
    rows = {
        "At the Start": _force(figures["start_tension"]),
        "At the End": _force(figures["end_tension"]),
        "Greatest": _force(figures["tensions"][1]),
    }
    if figures["on_floor"]:
        rows["On the Floor"] = _distance(figures["on_floor"], scene)
    if (gap := figures.get("clearance")) is not None:
        rows["Clearance"] = _distance(gap, scene) if gap < math.inf else "No terrain below"
    return rows


def _force(newtons: float) -> str:
    if newtons == math.inf:
        return "Endless"
    return f"{newtons:.4g} N" if newtons < 1000 else f"{newtons / 1000:,.2f} kN"


def _distance(value: float, scene: Scene) -> str:
    units = scene.unit_settings
    if units.system == "NONE":
        return f"{value:.4g}"
    metres = round(value * units.scale_length, 6)
    return bpy.utils.units.to_string(units.system, "LENGTH", metres, precision=4)
