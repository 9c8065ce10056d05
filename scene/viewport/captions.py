"""The overlay's words."""

from typing import Any

import bpy
from bpy.types import Object

from ...solver import Status
from .. import messages, table
from ..cables import settings_of
from .survey import Survey


def of_span(cable: Object, survey: Survey, span: int, scene: Any) -> list[str]:
    height = survey.lowest_point[span] @ table.up_of(settings_of(cable).gravity)
    numbers = {"Length": survey.length[span], "Sag": survey.sag[span], "Lowest": height}
    if settings_of(cable).style == "ARCH":
        numbers = {"Length": survey.length[span], "Height": survey.sag[span]}
    lines = [f"Span {span}"] * (len(survey.sag) > 1)
    if status := survey.status[span]:
        lines.append(messages.IMPOSSIBLE[Status(status)])
    return lines + [f"{name} {distance(value, scene)}" for name, value in numbers.items()]


def distance(value: float, scene: Any) -> str:
    units = scene.unit_settings
    if units.system == "NONE":
        return f"{value:.4g}"
    metres = round(value * units.scale_length, 6)
    return bpy.utils.units.to_string(units.system, "LENGTH", metres, precision=4)
