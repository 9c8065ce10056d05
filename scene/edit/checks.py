"""Checks the settings that a script gives, since Blender would clamp a bad value silently."""

import difflib
import math
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np
from bpy.types import Material, Object

from ...settings import (
    Block,
    Choice,
    Entries,
    Objects,
    Pick,
    Picks,
    Point,
    Setting,
    Text,
    Toggle,
    Use,
    Value,
    Vector,
    Whole,
    is_given,
)
from ...solver import CatenaryError
from ...solver.arrays import Floats, as_floats
from ...styles import paint, span_materials
from ..data.context import EvalContext
from ..data.modes import INPUTS
from ..models.elastic import physics
from ..update import registry


def checked_settings(
    given: Mapping[str, object], more: Collection[str] = ()
) -> tuple[dict[str, object], Floats | None]:
    """Return the settings as Blender takes them, with those that they imply.

    A shape input may have a value for each span. Those come second, and their median stands in.
    """
    given, settings, per_span = dict(given), dict[str, object](), None
    if isinstance(given.get("material"), str):
        name = checked_choice("material", given.pop("material"), physics.MATERIALS)
        given = physics.material_settings(name, EvalContext().metres_per_unit) | given
    if "palette" in given:
        given = _palette(given.pop("palette"), given) | given
    for name, value in given.items():
        setting = registry.settings()[name] if name in more else _declared(name)
        if name == "stiffness" and isinstance(value, float) and value == math.inf:
            value = 0
        if name in INPUTS and isinstance(value, np.ndarray | list | tuple):
            per_span = _checked_values(setting, as_floats(name, value).reshape(-1))
            value = float(np.median(per_span)) or float(per_span.mean())
            per_span = per_span if len(per_span) > 1 else None
        if (value := _checked_value(setting, value)) is not None:
            settings[name] = value
    if len(inputs := [name for name in INPUTS if name in settings]) > 1:
        raise CatenaryError(f"give one shape input, not {' and '.join(inputs)}")
    asked = [name for name, value in settings.items() if is_given(value)]
    implied = [pair for name in asked for pair in registry.settings()[name].implies.items()]
    for name, value in implied:
        if settings.setdefault(name, value) != value and name == "mode":
            raise CatenaryError(f"mode {settings['mode']} does not use {inputs[0]}")
    return settings, per_span


def without_materials(given: Mapping[str, object]) -> tuple[dict[str, object], list[Material]]:
    """Split a script's settings into the rest and its Blender materials: one, or one a span."""
    if isinstance(material := given.get("material", ""), str):
        return dict(given), []
    others = {name: value for name, value in given.items() if name != "material"}
    several = (
        material if isinstance(material, list | tuple) else [material] * (material is not None)
    )
    found = [checked_pointer("material", each, Material) for each in several]
    if not all(found) or (material is not None and not found):
        raise CatenaryError(
            "material must be a Blender Material, one for each span, or a conductor"
        )
    if len(set(found)) >= span_materials.MOST:
        raise CatenaryError(f"a cable takes {span_materials.MOST - 1} materials at most")
    return others, [each for each in found if each]


def _palette(colors: object, others: Mapping[str, object]) -> dict[str, object]:
    """Return the settings for a list of colors: on the hung objects if any, else the strands."""
    found = as_floats("palette", colors)
    if found.shape[1:] != (3,) or not 1 <= len(found) <= paint.MOST_COLORS:
        raise CatenaryError(
            f"palette must be 1 to {paint.MOST_COLORS} colors of (red, green, blue)"
        )
    has_hung = (
        others.keys() & {"hung_object", "hung_collection"} or others.get("hung", "NONE") != "NONE"
    )
    swatches = dict(zip(paint.swatch_names(len(found)), found, strict=True))
    return {
        "palette_use": "HUNG" if has_hung else "STRANDS",
        "palette_size": len(found),
        **swatches,
    }


def by_saved_names(given: Mapping[str, object]) -> dict[str, object]:
    """Return a script's keywords under the names of their properties.

    A property that has another keyword is refused by its own name, which is a label of the panel.
    """
    found = dict(given)
    for name, setting in registry.settings(Use.KEYWORD).items():
        if setting.keyword == name:
            continue
        if name in given:
            raise TypeError(
                f"{name!r} could mean two things. {_hint(name)}, and its "
                f"{setting.options['name']} is {setting.keyword!r}"
            )
        if setting.keyword in given:
            found[name] = found.pop(setting.keyword)
    return found


def _declared(name: str) -> Setting[Any]:
    """Return the setting that a script names, or raise `TypeError` with the likely one."""
    if name not in (known := registry.settings(Use.KEYWORD)):
        raise TypeError(f"a cable has no setting {name!r}. {_hint(name)}")
    return known[name]


def _hint(name: str) -> str:
    """Name the setting that was probably meant by a panel's label or a misspelling."""
    keywords = _by_spelling(registry.settings(Use.KEYWORD).values())
    if setting := keywords.get(name.lower()):
        return f"The panel's {setting.options['name']} is {setting.keyword!r}"
    paths = {"": registry.settings().values()} | {
        f"{each.name}[…].": each.kind.declared().values()
        for each in registry.settings().values()
        if isinstance(each, Entries)
    }
    for path, settings in paths.items():
        if setting := _by_spelling(settings).get(name.lower()):
            return f"It is no keyword: set cable.catenary.{path}{setting.name} afterwards"
    if close := difflib.get_close_matches(name, keywords, n=1, cutoff=0.8):
        return f"Did you mean {keywords[close[0]].keyword!r}?"
    return "help(api.hang) lists the settings"


def _by_spelling(settings: Iterable[Setting[Any]]) -> dict[str, Setting[Any]]:
    """Return the visible settings by their keywords, and by their labels spelt as keywords."""
    shown = [each for each in settings if Use.HIDDEN not in each.use and "get" not in each.options]
    by_label = {re.sub(r"\W+", "_", each.options["name"].lower()): each for each in shown}
    return by_label | {each.keyword: each for each in shown}


def _checked_values(setting: Setting[Value], values: Floats) -> Floats:
    if not len(values):
        raise CatenaryError(f"{setting.name} has no values")
    row = int(((values >= setting.options["min"]) & (values <= setting.options["max"])).argmin())
    _check_range(setting, values[row], f"span {row}: ")
    return values


def _checked_value(setting: Setting[Value], value: object) -> object:
    """Return a value as its property takes it, or raise if it is of another type or range."""
    name = setting.keyword
    if isinstance(setting, Choice):
        return checked_choice(name, value, setting.choices)
    if isinstance(setting, Text):
        if not isinstance(value, str):
            raise CatenaryError(f"{name} must be text, not {value!r}")
        return value
    if isinstance(setting, Vector):
        for part in (point := checked_point(name, value)):
            _check_range(setting, part)
        return point
    if isinstance(setting, Pick):
        return checked_pointer(name, value, setting.kind)
    if isinstance(setting, Picks):
        given = value if isinstance(value, list | tuple) else [value]
        return Objects(filter(None, (checked_pointer(name, each, Object) for each in given)))
    if isinstance(setting, Toggle):
        if not isinstance(value, bool | np.bool_):
            raise CatenaryError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    whole = isinstance(setting, Whole)
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        raise CatenaryError(f"{name} must be a {'whole ' * whole}number, not {value!r}")
    _check_range(setting, value)
    return int(float(value)) if whole else float(value)


def _check_range(setting: Setting[Value], value: Any, where: str = "") -> None:
    least, most = setting.options.get("min", -1e18), setting.options.get("max", 1e18)
    if not least <= value <= most:
        if value != value or abs(value) == math.inf:
            cause = "is not finite"
        else:
            cause = "is negative" if value < 0 <= least else f"is outside {least:g} to {most:g}"
        raise CatenaryError(f"{where}{setting.keyword} {value} {cause}")


def checked_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return the value, or raise if it is not one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise CatenaryError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def check_share(name: str, value: object) -> None:
    """Raise unless the value is a number from 0 to 1."""
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise CatenaryError(f"{name} must be from 0 to 1, not {value!r}")


def checked_point(name: str, value: Any) -> Point:
    """Return the value as a point, or raise if it is not three finite numbers."""
    point = np.empty(0)
    with suppress(CatenaryError):
        point = as_floats(name, value)
    if point.shape != (3,) or not np.abs(point).max() < 1e18:
        raise CatenaryError(f"{name} must be three finite numbers, not {value!r}")
    x, y, z = point.tolist()
    return x, y, z


def checked_pointer(name: str, value: object, kind: type[Block]) -> Block | None:
    """Return the value as an original data-block, or raise if it is not one of this kind."""
    try:
        if isinstance(value, kind) and value.is_embedded_data:
            raise CatenaryError(f"{name} cannot be the scene's own collection")
        if value is None or isinstance(value, kind):
            return value and (value.original or value)
    except ReferenceError:
        raise CatenaryError(f"{name} has been deleted") from None
    raise CatenaryError(f"{name} must be a Blender {kind.__name__}, not {value!r}")
