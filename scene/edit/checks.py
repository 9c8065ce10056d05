"""Checks a script's settings. Blender would clamp a bad value without a word."""

import difflib
import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty, PointerProperty

from ...solver import CatenaryError
from ...solver.arrays import Floats, as_floats
from ..data import physics_definitions as physics
from ..data.context import EvalContext
from ..data.look_definitions import IMPLIED
from ..data.modes import INPUTS, MODES
from ..data.shared_properties import DEFINITIONS
from ..models.elastic import materials

_PHYSICS = frozenset(physics.NAMES)
_IMPLIED = IMPLIED | {"floor_height": ("floor", "HEIGHT"), "floor_object": ("floor", "OBJECT")}


def checked_settings(given: dict[str, Any]) -> tuple[dict[str, Any], Floats | None]:
    """Return the settings as Blender takes them, with the mode that they imply.

    A shape input may have a value for each span. Those come second, and their median stands in.
    """
    settings, per_span = {}, None
    if "material" in given:
        name = checked_choice("material", given["material"], list(materials.MATERIALS))
        given = materials.settings_for(name, EvalContext().metres_per_unit) | given
        del given["material"]
    for name, value in given.items():
        if name == "stiffness" and isinstance(value, float) and value == math.inf:
            value = 0
        if name in INPUTS and isinstance(value, np.ndarray | list | tuple):
            per_span = _checked_values(name, value)
            value = float(np.median(per_span)) or float(per_span.mean())
            per_span = per_span if len(per_span) > 1 else None
        if (value := checked_value(name, value)) is not None:
            settings[name] = value
    for name in [name for name in settings if name in _IMPLIED]:
        settings.setdefault(*_IMPLIED[name])
    if not _PHYSICS.isdisjoint(settings):
        settings.setdefault("physics", True)
    implied = [name for name, mode in MODES.items() if mode.setting in settings]
    if len(implied) > 1:
        names = " and ".join(MODES[name].setting for name in implied)
        raise CatenaryError(f"give one shape input, not {names}")
    if implied and settings.setdefault("mode", implied[0]) != implied[0]:
        raise CatenaryError(f"mode {settings['mode']} does not use {MODES[implied[0]].setting}")
    return settings, per_span


def _checked_values(name: str, value: Any) -> Floats:
    values, options = as_floats(name, value).reshape(-1), DEFINITIONS[name][1]
    if not len(values):
        raise CatenaryError(f"{name} has no values")
    row = int(((values >= options["min"]) & (values <= options["max"])).argmin())
    check_range(name, values[row], f"span {row}: ")
    return values


def checked_value(name: str, value: Any) -> Any:
    if name not in DEFINITIONS:
        close = difflib.get_close_matches(name, DEFINITIONS, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(DEFINITIONS)}"
        raise TypeError(f"a cable has no setting {name!r}. {hint}")
    kind, options = DEFINITIONS[name]
    if kind is EnumProperty:
        return checked_choice(name, value, [item[0] for item in options["items"]])
    if kind is FloatVectorProperty:
        return checked_point(name, value)
    if kind is BoolProperty:
        if not isinstance(value, bool | np.bool_):
            raise CatenaryError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    if kind is PointerProperty:
        return _checked_pointer(name, value, options["type"])
    whole = kind is IntProperty
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        raise CatenaryError(f"{name} must be a {'whole ' * whole}number, not {value!r}")
    check_range(name, value)
    return int(float(value)) if whole else float(value)


def check_range(name: str, value: Any, where: str = "") -> None:
    options = DEFINITIONS[name][1]
    if not options["min"] <= value <= options["max"]:
        if value != value or abs(value) == math.inf:
            cause = "is not finite"
        elif value < 0 <= options["min"]:
            cause = "is negative"
        else:
            cause = f"is outside {options['min']:g} to {options['max']:g}"
        raise CatenaryError(f"{where}{name} {value} {cause}")


def checked_choice(name: str, value: Any, choices: list[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise CatenaryError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def checked_point(name: str, value: Any) -> tuple[float, ...]:
    point = as_floats(name, value)
    if point.shape != (3,) or not np.abs(point).max() < 1e18:
        raise CatenaryError(f"{name} must be three finite numbers, not {value!r}")
    return tuple(point.tolist())


def _checked_pointer(name: str, value: Any, kind: Any) -> Any:
    try:
        if value is None or isinstance(value, kind):
            return value and value.original
    except ReferenceError:
        raise CatenaryError(f"{name} has been deleted") from None
    raise CatenaryError(f"{name} must be a Blender {kind.__name__}, not {value!r}")
