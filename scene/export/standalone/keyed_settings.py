"""Turn a cable's keyed settings into custom properties that drive a standalone copy's inputs.

How an input depends on a setting is found by finite differences, so no style has to declare it.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import FCurve, NodesModifier, Object

from ....saved_format import SETTINGS
from ....solver import CatenaryError
from ....styles import groups, versions
from ....styles.style import Inputs
from ...data.cable_settings import settings_of
from ...data.cables import suppress_updates

_PREFIX = f"{SETTINGS}."


class Channel(NamedTuple):
    """A number or one component of a vector: of a setting by data path, or of an input by name."""

    name: str
    index: int
    """The component, or -1 for a number."""


class Formula(NamedTuple):
    """An input as a constant plus a multiple of each of some settings."""

    constant: float
    factors: dict[Channel, float]


def is_keyed(path: str, cable: Object) -> bool:
    """Whether keys or drivers act on a data path, or on anything below it."""
    return any(curve.data_path.startswith(path) for curve in _curves(cable))


def unsupported(cable: Object) -> Iterator[str]:
    """Yield the words for each key or driver that could not play without the extension."""
    for curve in _curves(cable):
        declared, driver = _rna_property(cable, curve.data_path), curve.driver
        if declared.type != "FLOAT":
            yield f"keys on {declared.name}"
        elif driver and driver.type == "SCRIPTED" and not driver.is_simple_expression:
            yield f"the Python driver on {declared.name}"
        elif driver and any(_PREFIX in t.data_path for v in driver.variables for t in v.targets):
            yield f"the driver on {declared.name}, which reads a cable's setting"


def linear_formulas(cable: Object, inputs_of: Callable[[Object], Inputs]) -> dict[Channel, Formula]:
    """Return a formula for each input that keyed settings change. Raise if one is not linear."""
    channels = list(dict.fromkeys(_channel(cable, curve) for curve in _curves(cable)))
    if not channels:
        return {}
    probe = cable.copy()

    def evaluate(values: np.ndarray) -> tuple[np.ndarray, dict[Channel, Any]]:
        taken = [_set_value(probe, *pair) for pair in zip(channels, values.tolist(), strict=True)]
        return np.array(taken), dict(_channels_of(inputs_of(probe)))

    try:
        with suppress_updates():
            probe.animation_data_clear()
            for anchor in settings_of(probe).anchors:
                anchor.point_digits = ""  # The extra digits belong to the present value only.
            now = np.array([_value(cable, channel) or 0.1 for channel in channels])
            base, first = evaluate(now)
            # Vary each setting alone for the slopes, and all together to check linearity.
            trials = [evaluate(base * (1 - step / 2)) for step in np.eye(len(base))]
            checks = [evaluate(base * scale) for scale in (0.7, 1.3)]
    finally:
        bpy.data.objects.remove(probe)

    found = {}
    for target, value in first.items():
        moved = [n for n, (_, each) in enumerate(trials) if each.get(target) != value]
        if not moved:
            continue
        names = " and ".join(_rna_property(cable, channels[n].name).name for n in moved)
        refusal = f"A standalone copy cannot carry keys on {names}. Press Bake instead"
        if not isinstance(value, float):
            raise CatenaryError(refusal)
        slopes = np.array(
            [(trials[n][1][target] - value) / (trials[n][0] - base)[n] for n in moved]
        )
        for values, inputs in checks:
            if not np.isclose(inputs[target], value + slopes @ (values - base)[moved], rtol=1e-4):
                raise CatenaryError(refusal)
        factors = {channels[n]: slope for n, slope in zip(moved, slopes.tolist(), strict=True)}
        constant = float(value - slopes @ base[moved])
        found[target] = Formula(constant * (abs(constant) > 1e-6 * abs(value)), factors)
    return found


def move_to_properties(copy: Any) -> dict[str, str]:
    """Retarget a copy's keys and drivers from its settings to new custom properties.

    Return each property's data path, by that of its setting.
    """
    for strip in versions.strips(copy):
        versions.own_played_action(strip)
    found: dict[str, str] = {}
    for curve in list(_curves(copy)):
        if (path := curve.data_path) not in found:
            name, declared = re.sub(r"\W+", "_", path[len(_PREFIX) :]), _rna_property(copy, path)
            while name in copy:
                name += "_"
            value = copy.path_resolve(path)
            copy[name], found[path] = value[:] if declared.is_array else value, f'["{name}"]'
            limits = {"min": declared.hard_min, "max": declared.hard_max}
            copy.id_properties_ui(name).update(description=declared.description, **limits)
        curve.data_path = found[path]
    return found


def drive(
    modifiers: list[NodesModifier], formulas: dict[Channel, Formula], properties: dict[str, str]
) -> None:
    """Drive the modifiers' inputs by simple expressions, which need no permission for scripts."""
    for modifier in modifiers:
        owner: Any = modifier.id_data
        for (name, index), (constant, factors) in formulas.items():
            if not groups.has_input(modifier, name):
                continue
            path = versions.input_path(modifier, groups.input_identifier(modifier, name))
            driver = owner.driver_add(path, index).driver
            terms = [f"{constant:.9g}"] * bool(constant)
            for number, (setting, factor) in enumerate(factors.items()):
                variable = driver.variables.new()
                variable.name, target = f"setting{number}", variable.targets[0]
                part = f"[{setting.index}]" * (setting.index >= 0)
                target.id, target.data_path = owner, properties[setting.name] + part
                terms.append(f"{factor:.6g} * {variable.name}".removeprefix("1 * "))
            driver.expression = " + ".join(terms)


def _curves(obj: Object) -> Iterator[FCurve]:
    """Yield the F-curves, of keys and of drivers, that act on an object's cable settings."""
    for curve in versions.all_curves(obj):
        if curve.data_path.startswith(_PREFIX) and _is_valid(obj, curve.data_path):
            yield curve


def _is_valid(obj: Object, path: str) -> bool:
    """Return whether a data path resolves. Keys outlive the list entry that they were on."""
    try:
        obj.path_resolve(path)
    except ValueError:
        return False
    return True


def _owner(obj: Object, path: str) -> tuple[Any, str]:
    above, _, name = path.rpartition(".")
    return obj.path_resolve(above), name


def _rna_property(obj: Object, path: str) -> Any:
    owner, name = _owner(obj, path)
    return owner.bl_rna.properties[name]


def _channel(obj: Object, curve: FCurve) -> Channel:
    is_array = _rna_property(obj, curve.data_path).is_array
    return Channel(curve.data_path, curve.array_index if is_array else -1)


def _value(obj: Any, channel: Channel) -> float:
    value = obj.path_resolve(channel.name)
    return value if channel.index < 0 else value[channel.index]


def _set_value(obj: Object, channel: Channel, value: float) -> float:
    """Set a channel, and return the value that it took within the setting's limits."""
    owner, name = _owner(obj, channel.name)
    if channel.index < 0:
        setattr(owner, name, value)
    else:
        getattr(owner, name)[channel.index] = value
    return _value(obj, channel)


def _channels_of(inputs: Inputs) -> Iterator[tuple[Channel, object]]:
    """Yield each input's value, with vectors split into their components."""
    for name, value in inputs.items():
        if isinstance(value, tuple):
            yield from ((Channel(name, n), float(part)) for n, part in enumerate(value))
        else:
            yield Channel(name, -1), value
