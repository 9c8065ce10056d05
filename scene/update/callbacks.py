"""The update callback of every setting, and the commands that refresh or reset one cable."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

from bpy.types import Mesh, Object, PropertyGroup

from ...settings import Pick, Setting, Use, is_given
from ...solver import CatenaryError
from ...styles import StyleChoice, style_of
from ..appearance import finishes, stack, sync
from ..data import limits, record
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import (
    are_updates_suppressed,
    data_of,
    is_cable,
    locked_reason,
    read_only_reason,
    require_editable,
    suppress_updates,
)
from ..data.context import EvalContext, transform
from ..data.stiffness import Stiffness
from ..geometry import OUTPUTS
from ..sources import places, source_of
from ..sources.structures import StructureChoice
from . import dependents, depsgraph_updates, faults, memory, mode_switch, pending, repair, solutions
from .contexts import evaluated_context, new_context, with_context
from .rebuild import rebuild, rebuild_or_raise


def changed(setting: Setting[Any], stored: PropertyGroup) -> None:
    """Update a cable after a setting was changed, its own or one of an entry in its lists."""
    cable = stored.id_data
    if are_updates_suppressed() or not is_cable(cable) or read_only_reason(cable):
        return
    with suppress_updates():
        adjust(setting, stored)
        refusal = _take_back(settings_of(cable), setting.name) if Use.COUNT in setting.use else ""
        refresh(cable)
        if refusal:
            record.amend(cable, notice=f"Change refused. {refusal}")


def adjust(setting: Setting[Any], stored: PropertyGroup) -> None:
    """Bring the other settings into line with one that was changed. Call it with updates off."""
    owner = setting.owner(stored)
    settings = settings_of(owner.cable)
    style, is_own = style_of(settings), stored == settings.stored
    implied = dict(setting.implies) if is_given(setting.read(owner)) else {}
    if not isinstance(setting, Pick) or setting.name in style.declared():
        implied.pop("style", None)  # Only picking another style's part changes the style.
    owner.assign(implied)
    owner.changed(setting.name)
    if is_own or setting is AnchorSettings.object:
        source_of(settings).changed(setting.name)
    if setting is AnchorSettings.direction and AnchorSettings(stored).has_direction:
        settings.view(Stiffness).stiffen()
    if setting is AnchorSettings.kind:
        _switch_kind(AnchorSettings(stored))
    if isinstance(setting, Pick) and setting.part:
        settings.note_part(setting.name)
    if isinstance(setting, Pick) and settings.models_as_drawn:
        # With no other model to keep as it is, a new one counts as it stands.
        settings.models_as_drawn = bool(repair.models_of(settings) - {setting.read(owner)})
    if setting in (StyleChoice.style, StructureChoice.structure) or "style" in implied:
        finishes.suit_material(settings)
    if is_own and setting.name in ("mode", "free_end"):
        mode_switch.keep_shape(settings)


def refresh(cable: Object) -> None:
    """Bring a cable up to date after its settings were changed."""
    memory.note_edit(cable)
    if not locked_reason(cable):
        cables, context = dependents.with_dependents([cable]), new_context()
        rebuild(cables, context, is_edited=True)
        if context.is_provisional:  # If a new frame comes first, that cannot change modifiers.
            with suppress_updates():
                faults.contained([cable], context, sync.sync_inputs, cable, context)
        depsgraph_updates.note_refreshed(cables, context)
        # Our properties do not refresh the evaluated copy by themselves.
        cable.update_tag(refresh={"OBJECT"})


def catch_up(cable: Object) -> EvalContext:
    """Evaluate the scene, bring a cable fully up to date, and return the context.

    That includes a disabled cable, which the graph leaves out, and one that is behind.
    """
    context = evaluated_context()
    is_behind = pending.is_behind(cable)
    if (is_behind or not context.evaluated(cable).is_evaluated) and not locked_reason(cable):
        rebuild([cable], context, deadline=math.inf if is_behind else None)
    return context


def reset(cable: Object) -> None:
    """Throw a cable's geometry away, whatever was done to it, and make it anew."""
    require_editable(cable)
    with suppress_updates():
        (source := source_of(settings_of(cable))).forget()
        with_context(source.prepare)
    with_context(lambda context: solutions.rest_of(cable, context).spans)  # Fail before any change.
    repair.own_data(cable)
    cable.shape_key_clear()
    data = data_of(cable)
    if isinstance(data, Mesh) and data.polygons and not cable.vertex_groups:
        data.clear_geometry()
    record.write(cable, record.Record(size=OUTPUTS[cable.type].size(data)))
    stack.mend(cable)
    with_context(lambda context: rebuild_or_raise(cable, context))
    refresh(cable)


def rewire(cable: Object) -> None:
    """Search a cable's poles for docks and parts anew, and update it."""
    require_editable(cable)
    source_of(settings_of(cable)).forget()
    with_context(lambda context: rebuild_or_raise(cable, context))


def _switch_kind(anchor: AnchorSettings) -> None:
    """Keep an anchor where it is when it becomes a point, even if its object was deleted."""
    if anchor.kind == "POINT" != anchor.previous_kind and not anchor.is_point_given:
        anchor.kind = anchor.previous_kind
        try:
            with_context(partial(places.as_point, anchor), new_context(trusting=True))
        except CatenaryError:
            _to_drawn_end(anchor)
        anchor.kind = "POINT"
    anchor.previous_kind, anchor.is_point_given = anchor.kind, False


def _to_drawn_end(anchor: AnchorSettings) -> None:
    """Move a point anchor to where the cable's last shape ends, since its object is gone."""
    cable, output = anchor.cable, OUTPUTS[anchor.cable.type]
    with suppress(CatenaryError):
        held = [
            end.anchor and end.anchor.key
            for ends in source_of(settings_of(cable)).holders()
            for end in ends
        ]
        if (
            anchor.key in held
            and (layout := output.layout(data_of(cable)))
            and 2 * layout[0] % len(held) == 0
        ):
            span, end = divmod(held.index(anchor.key), 2)
            lines = output.read(data_of(cable))[: layout[0] * layout[1]].reshape(
                len(held) // 2, -1, layout[1], 3
            )
            anchor.assign(exactly(transform(cable.matrix_world, lines[span, :, -end].mean(axis=0))))


def _take_back(settings: CableSettings, name: str) -> str:
    """Undo a change that would make too many points, and return why, or an empty string."""
    try:
        with_context(lambda context: solutions.bare_problem(settings.cable, context))
    except limits.TooLarge as error:
        if name in (counts := record.read(settings.cable).counts):
            settings.assign({name: counts[name]})
            return str(error)
    except CatenaryError:
        pass  # The rebuild says why.
    return ""
