"""What happens when a user or a script changes a setting."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from bpy.types import Context, Object

from ..solver import CatenaryError
from . import hanging, limits, mode_switch, record, riders, upkeep
from .cables import (
    is_cable,
    is_quiet,
    quietly,
    require_editable,
    settings_of,
    why_not_ours,
    why_untouchable,
)
from .look import definitions, dressing, parts, stack
from .nets import structures
from .outputs import OUTPUTS
from .rebuild import rebuild, rebuild_or_raise
from .sources import net
from .world import World, with_world

Callback = Callable[[Any, Context], None]


def refresh(cable: Object) -> None:
    """Bring a cable up to date after its settings were changed."""
    if not why_untouchable(cable):
        dressing.fit(cable)
        upkeep.relink(cable, World())
        rebuild(riders.with_riders([cable]), World())
        # Our properties do not refresh the evaluated copy by themselves.
        cable.update_tag(refresh={"OBJECT"})


def reset(cable: Object) -> None:
    """Throw a cable's geometry away, whatever was done to it, and make it anew."""
    require_editable(cable)
    look_for_docks(cable)
    with_world(lambda world: hanging.read(cable, world))  # Fail here, while nothing has changed.
    upkeep.own_data(cable)
    cable.shape_key_clear()
    data: Any = cable.data
    if cable.type == "MESH" and data.polygons and not cable.vertex_groups:
        data.clear_geometry()
    record.write(cable, record.Record(size=OUTPUTS[cable.type].size(data)))
    with_world(lambda world: rebuild_or_raise(cable, world))
    for modifier in stack.ours(cable).values():
        modifier.show_viewport = modifier.show_render = True
    refresh(cable)


def rewire(cable: Object) -> None:
    require_editable(cable)
    look_for_docks(cable)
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
def style_changed(settings: Any) -> None:
    dressing.suit_material(settings.id_data)


@_callback
def gravity_changed(settings: Any) -> None:
    """A net that is turned over gets a shell, unless the user has said otherwise."""
    is_open = settings.source == "NET" and not settings.is_property_set("shell")
    if is_open and net.is_vault(settings.guide, settings.gravity):
        settings.shell = True


@_callback
def structure_changed(settings: Any) -> None:
    if settings.source != "NET":
        structures.suit(settings, World().metres_per_unit)
        dressing.suit_material(settings.id_data)


@_callback
def physics_changed(owner: Any) -> None:
    """Setting any of these turns Physics on, so that the change is never without effect."""
    settings_of(owner.id_data).physics = True


def floor_chosen(kind: str) -> Callback:
    def choose(settings: Any) -> None:
        if kind == "HEIGHT" or settings.floor_object:
            settings.floor, settings.physics = kind, True
        elif settings.floor == "OBJECT":
            settings.floor = "NONE"

    return _callback(choose)


def part_picked(setting: str) -> Callback:
    def choose(settings: Any) -> None:
        parts.remember(settings, setting)
        if getattr(settings, setting) and setting in definitions.IMPLIED:
            choice, value = definitions.IMPLIED[setting]
            is_arch = (setting, settings.style) == ("profile", "ARCH")
            if getattr(settings, choice) != value and not is_arch:
                setattr(settings, choice, value)
                if choice == "style":
                    dressing.suit_material(settings.id_data)

    return _callback(choose)


@_callback
def anchor_object_changed(anchor: Any) -> None:
    if anchor.object and anchor.kind == "POINT":
        anchor.kind = "OBJECT"
    if anchor.kind in ("OBJECT", "CABLE") and anchor.object:
        anchor.kind = "CABLE" if is_cable(anchor.object) else "OBJECT"
    look_for_docks(anchor.id_data)


@_callback
def rewired(settings: Any) -> None:
    look_for_docks(settings.id_data)


def look_for_docks(cable: Object) -> None:
    """Have the next rebuild find the poles' docks and parts afresh."""
    if settings_of(cable).source != "ANCHORS":
        settings_of(cable).wiring.signature = ""


def pole_picked(kind: str) -> Callback:
    def choose(settings: Any) -> None:
        settings.pole_kind = kind
        look_for_docks(settings.id_data)

    return _callback(choose)


def count_changed(setting: str) -> Callback:
    """A change that would make too many points is taken back, and the cable stays live."""

    def check(settings: Any) -> None:
        cable = settings.id_data
        try:
            with_world(lambda world: hanging.read(cable, world, plain=True))
        except limits.TooLarge as error:
            if setting in (counts := record.read(cable).counts):
                setattr(settings, setting, counts[setting])
                refresh(cable)
                record.amend(cable, notice=f"Change refused. {error}")
        except CatenaryError:
            pass  # The rebuild says why.

    return _callback(check)


@_callback
def override_moved(override: Any) -> None:
    override.span_key = ""


def override_changed(mode: str) -> Callback:
    return _callback(lambda override: setattr(override, "mode", mode))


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
            with_world(lambda world: mode_switch.keep_shape(settings.id_data, world))
        except CatenaryError:
            settings.held_mode = ""  # There is no shape to keep, and the rebuild says why.
        settings.previous_mode = settings.mode
