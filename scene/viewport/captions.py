"""The overlay's words."""

import math
from typing import Any

import bpy
from bpy.types import Object

from ...solver import Status
from ...styles import style_of
from ..data import modes, record, table
from ..data.cable_settings import settings_of
from ..models.elastic.physics import Physics
from ..sources.structures import is_tied
from .survey import Survey


def of_span(cable: Object, survey: Survey, span: int, scene: Any) -> list[str]:
    height = survey.lowest_point[span] @ table.up_of(settings_of(cable).gravity)
    numbers = {"Length": survey.length[span], "Sag": survey.sag[span], "Lowest": height}
    if style_of(settings_of(cable)).stands:
        numbers = {"Length": survey.length[span], "Height": survey.sag[span]}
    lines = [f"Span {span}"] * (len(survey.sag) > 1)
    if status := survey.status[span]:
        lines.append(modes.IMPOSSIBLE[Status(status)])
    lines += [f"{name} {distance(value, scene)}" for name, value in numbers.items()]
    if is_tied(settings_of(cable)):
        lines = []  # One piece among thousands says little.
    if settings_of(cable).view(Physics).show_tension and (
        ends := record.read(cable).figures.get("tensions")
    ):
        lines.append(f"Blue {force(ends[0])}, red {force(ends[1])}")
    return lines


def of_physics(figures: Any, scene: Any) -> dict[str, str]:
    if "tensions" not in figures:
        return {}
    pulls = figures["start_tension"], figures["end_tension"], figures["tensions"][1]
    rows: dict[str, str] = dict(
        zip(("At the Start", "At the End", "Greatest"), map(force, pulls), strict=True)
    )
    if figures["on_floor"]:
        rows["On the Floor"] = distance(figures["on_floor"], scene)
    if (gap := figures.get("clearance")) is not None:
        rows["Clearance"] = distance(gap, scene) if gap < math.inf else "No terrain below"
    return rows


def force(newtons: float) -> str:
    if newtons == math.inf:
        return "Endless"
    return f"{newtons:.4g} N" if newtons < 1000 else f"{newtons / 1000:,.2f} kN"


def distance(value: float, scene: Any) -> str:
    units = scene.unit_settings
    if units.system == "NONE":
        return f"{value:.4g}"
    metres = round(value * units.scale_length, 6)
    return bpy.utils.units.to_string(units.system, "LENGTH", metres, precision=4)
