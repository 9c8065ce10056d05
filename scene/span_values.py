"""Spans that depart from the cable's shape input: by an array from a script, or one by one."""

from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.types import Object

from ..solver.arrays import Floats
from . import modes, table
from .cables import settings_of

if TYPE_CHECKING:
    from .properties import CableSettings

KEY = "_catenary_values"


def store(cable: Object, values: Floats) -> None:
    """Keep one value for each span. The cable's own value must already be their typical one."""
    settings = settings_of(cable)
    cable[KEY] = {
        "mode": settings.mode,
        "reference": modes.value_of(settings, settings.mode),
        "values": np.ascontiguousarray(values),
    }


def stored_mode(cable: Object) -> str:
    return cable[KEY]["mode"] if KEY in cable else ""


def remove(cable: Object) -> None:
    cable.pop(KEY, None)


def values_for(cable: Object, mode: str, value: float, count: int) -> Any:
    """The cable's value moves the stored ones together: heights by as much, the rest in ratio."""
    if stored_mode(cable) != mode:
        return value
    reference, stored = cable[KEY]["reference"], np.asarray(cable[KEY]["values"])[:count]
    values = np.full(count, value)
    by_ratio = mode != "LOWEST" and reference > 0
    values[: len(stored)] = (
        stored * (value / reference) if by_ratio else stored + (value - reference)
    )
    return values


def apply_overrides(spans: Floats, settings: "CableSettings", metres_per_unit: float) -> None:
    for override in settings.overrides:
        if override.span < spans.shape[1]:
            mode, value = override.mode, modes.value_of(override, override.mode)
            spans[table.MODE, override.span] = modes.CODES[mode]
            spans[table.VALUE, override.span] = modes.to_solver(
                mode, value, settings.weight, metres_per_unit
            )
