"""What happens when a user or a script changes a setting."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from bpy.types import Context, Object

from ...solver import CatenaryError
from ..appearance import parts, stack, sync
from ..data import limits, look_definitions, record
from ..data.cables import (
    are_updates_suppressed,
    is_cable,
    locked_reason,
    read_only_reason,
    require_editable,
    settings_of,
    suppress_updates,
)
from ..data.context import EvalContext, with_context
from ..geometry import OUTPUTS
from ..sources import net, structures
from . import dependents, mode_switch, repair, solutions
from .rebuild import rebuild, rebuild_or_raise

Callback = Callable[[Any, Context], None]


def refresh(cable: Object) -> None:
    """Bring a cable up to date after its settings were changed."""
    if not locked_reason(cable):
        sync.fit(cable)
        repair.relink(cable, EvalContext())
        rebuild(dependents.with_dependents([cable]), EvalContext())
        # Our properties do not refresh the evaluated copy by themselves.
        cable.update_tag(refresh={"OBJECT"})


def reset(cable: Object) -> None:
    """Throw a cable's geometry away, whatever was done to it, and make it anew."""
    require_editable(cable)
    look_for_docks(cable)
    with_context(
        lambda context: solutions.read(cable, context)
    )  # Fail here, while nothing has changed.
    repair.own_data(cable)
    cable.shape_key_clear()
    data: Any = cable.data
    if cable.type == "MESH" and data.polygons and not cable.vertex_groups:
        data.clear_geometry()
    record.write(cable, record.Record(size=OUTPUTS[cable.type].size(data)))
    with_context(lambda context: rebuild_or_raise(cable, context))
    for modifier in stack.ours(cable).values():
        modifier.show_viewport = modifier.show_render = True
    refresh(cable)


def rewire(cable: Object) -> None:
    require_editable(cable)
    look_for_docks(cable)
    with_context(lambda context: rebuild_or_raise(cable, context))


def _callback(adjust: Callable[[Any], None]) -> Callback:
    @wraps(adjust)
    def callback(owner: Any, _: Context) -> None:
        cable = owner.id_data
        if not are_updates_suppressed() and is_cable(cable) and not read_only_reason(cable):
            with suppress_updates():
                adjust(owner)
                refresh(cable)

    return callback


@_callback
def changed(_: Any) -> None:
    """For a setting that affects no other."""


@_callback
def style_changed(settings: Any) -> None:
    sync.suit_material(settings.id_data)


@_callback
def gravity_changed(settings: Any) -> None:
    """A net that is turned over gets a shell, unless the user has said otherwise."""
    is_open = settings.source == "NET" and not settings.is_property_set("shell")
    if is_open and net.is_vault(settings.guide, settings.gravity):
        settings.shell = True


@_callback
def structure_changed(settings: Any) -> None:
    if settings.source != "NET":
        structures.suit(settings, EvalContext().metres_per_unit)
        sync.suit_material(settings.id_data)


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
        if getattr(settings, setting) and setting in look_definitions.IMPLIED:
            choice, value = look_definitions.IMPLIED[setting]
            is_arch = (setting, settings.style) == ("profile", "ARCH")
            if getattr(settings, choice) != value and not is_arch:
                setattr(settings, choice, value)
                if choice == "style":
                    sync.suit_material(settings.id_data)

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
            with_context(lambda context: solutions.read(cable, context, plain=True))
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
            with_context(lambda context: mode_switch.keep_shape(settings.id_data, context))
        except CatenaryError:
            settings.held_mode = ""  # There is no shape to keep, and the rebuild says why.
        settings.previous_mode = settings.mode
