"""What happens when a user or a script changes a setting."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from bpy.types import Context, Object

from ..solver import CatenaryError
from . import hanging, modes, record, table, upkeep
from .cables import (
    is_cable,
    is_quiet,
    quietly,
    require_editable,
    settings_of,
    why_not_ours,
    why_untouchable,
)
from .outputs import look
from .rebuild import rebuild, rebuild_or_raise
from .world import World, with_world

Callback = Callable[[Any, Context], None]


def refresh(cable: Object) -> None:
    """Bring a cable up to date after its settings were changed."""
    if not why_untouchable(cable):
        look.fit_modifier(cable)
        upkeep.relink(cable)
        rebuild([cable], World())
        # Our properties do not refresh the evaluated copy by themselves.
        cable.update_tag(refresh={"OBJECT"})


def reset(cable: Object) -> None:
    """Throw a cable's geometry away, whatever was done to it, and make it anew."""
    require_editable(cable)
    with_world(lambda world: hanging.read(cable, world))  # Fail here, while nothing has changed.
    upkeep.own_data(cable)
    data: Any = cable.data
    cable.shape_key_clear()
    if cable.type == "MESH":
        data.clear_geometry()
    record.remove(cable)
    refresh(cable)
    with_world(lambda world: rebuild_or_raise(cable, world))


def _callback(adjust: Callable[[Any], None]) -> Callback:
    @wraps(adjust)
    def callback(owner: Any, _: Context) -> None:
        cable = owner.id_data
        if not is_quiet() and is_cable(cable) and not why_not_ours(cable):
            with quietly():
                adjust(owner)
                refresh(cable)

    return callback


@_callback
def changed(_: Any) -> None:
    """For a setting that affects no other."""


@_callback
def anchor_object_changed(anchor: Any) -> None:
    if anchor.object and anchor.kind == "POINT":
        anchor.kind = "OBJECT"


def value_changed(mode: str) -> Callback:
    """Setting a mode's value chooses that mode, so that the change is never without effect."""

    def choose(settings: Any) -> None:
        settings.mode = settings.previous_mode = mode
        settings.held_mode = ""

    return _callback(choose)


@_callback
def mode_changed(settings: Any) -> None:
    if settings.mode != settings.previous_mode:
        try:
            with_world(lambda world: _keep_shape(settings.id_data, world))
        except CatenaryError:
            settings.held_mode = ""  # There is no shape to keep, and the rebuild says why.
        settings.previous_mode = settings.mode


def describe_shape(cable: Object, world: World, mode: str = "") -> dict[str, float]:
    """The value of every mode that has one for the cable's present shape, by setting."""
    current = hanging.read(cable, world, mode)
    spans, up, weight = current.solve(), table.up_of(current.gravity), settings_of(cable).weight
    values = {
        details.setting: modes.describe(spans, name, up, weight, world.metres_per_unit)
        for name, details in modes.MODES.items()
    }
    return {setting: value for setting, value in values.items() if np.isfinite(value)}


def _keep_shape(cable: Object, world: World) -> None:
    settings = settings_of(cable)
    old, new = modes.mode_in_effect(settings, settings.previous_mode), settings.mode
    before = hanging.read(cable, world, settings.previous_mode).solve()
    values = describe_shape(cable, world, settings.previous_mode)
    settings.held_mode, setting = "", modes.MODES[new].setting
    if new == old:
        return
    if setting in values:
        setattr(settings, setting, values[setting])
    after = hanging.read(cable, world).solve()
    if (np.abs(after.at(0.5) - before.at(0.5)).max(axis=1) > 1e-5 * before.length).any():
        settings.held_mode, settings.held_value = old, modes.value_of(settings, new)
