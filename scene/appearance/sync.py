"""Keeps a cable's modifiers, or its bevel, in step with its settings."""

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...saved_format import CUTS, EDIT_LENGTH, EXTENT, EXTENT_RATE
from ...styles import groups, smooth
from ..data import mesh_arrays, record
from ..data.cables import data_of, mesh_of, suppress_updates
from ..data.caches import Cache
from ..data.context import EvalContext
from ..geometry import curve
from ..geometry.lines import Lines
from ..models import features
from . import finishes, realness, review, solid_view, stack
from .inputs import Look


class _Still(NamedTuple):
    """A look whose inputs depend on neither the line's shape nor an object."""

    worn: tuple[object, ...]
    most_length: float
    """Up to this length it stays within the limits."""


_still = Cache[int, _Still]()


def sync_inputs(
    cable: Object,
    context: EvalContext,
    reshaped: bool = False,
    has_only_moved: bool = False,
    checked: tuple[Look, review.Review] | None = None,
) -> None:
    """Pass the settings on. Call it once the centre line is as it will be shown.

    A new cable's look has just been `checked`.
    """
    if getattr(cable.data, "polygons", None):
        return  # The user has applied it.
    key = cable.session_uid
    still = _still.get(key) if context.is_playback or has_only_moved else None
    if (
        still
        and cable.type == "MESH"
        and still.worn == _worn(cable, context)
        and _needs_no_review(cable, still, context)
    ):
        return
    _still.pop(key, None)
    look = checked[0] if checked else Look(cable, context)
    lines = Lines(cable) if cable.type == "MESH" else None
    if context.is_edit:
        with suppress_updates():
            finishes.suit_color(look)
        if lines:
            _fill_in(look, lines, reshaped)
    inputs, verdict = look.inputs(), checked[1] if checked else check(look, lines)
    if context.is_edit:
        # No callback tells of Copy Modifiers, a new order, or a first key on the sway.
        real = realness.recipe(look, inputs, verdict.triangles)
        stack.fit(cable, look.live_recipes(lines) | {stack.Place.REAL: real})
        inputs |= realness.uv_names(look, inputs) if real else {}
    review.write(cable, verdict)
    if lines is None:
        radius = look.settings.radius * (look.style.has_surface and not verdict.problem)
        curve.set_bevel(data_of(cable), radius, look.settings.sides, look.settings.caps)
        return
    inputs["Vertex Limit"] = review.vertex_limit(look, lines)
    for modifier in stack.ours(cable).values():
        groups.set_inputs(modifier, inputs)
    if context.is_edit and look.paint.is_used():
        solid_view.give_tints(look)
    # An earlier check has read other `lines`, so these cannot tell whether the look needs them.
    if not (checked or look.parts.were_read or verdict.problem or verdict.hint):
        most = record.read(cable).length * review.room(look, lines) if lines.were_read else math.inf
        _still[key] = _Still(_worn(cable, context), most)


def _worn(cable: Any, context: EvalContext) -> tuple[object, ...]:
    """All that a look depends on, and that can change with no callback."""
    blocks = [slot.material for slot in cable.material_slots]
    blocks += [getattr(modifier, "node_group", None) for modifier in cable.modifiers]
    lines = len(cable.data.vertices), cable.data.attributes.keys()
    return [each and each.session_uid for each in blocks], lines, context.metres_per_unit


def _needs_no_review(cable: Object, still: _Still, context: EvalContext) -> bool:
    """The panel counts the active cable's triangles. Another's are counted when it is picked."""
    if context.is_animated(cable):
        return False
    if context.is_edit:  # Counts follow the length at an edit, and a hint may follow the shape.
        last = record.read(cable)
        is_ordinary = not (
            last.status or "held_back" in last.figures or "is_off_target" in last.figures
        )
        return still.most_length == math.inf and is_ordinary
    if still.most_length == math.inf:
        return True
    layer = context.depsgraph and context.depsgraph.view_layer
    is_active = layer and layer.objects.active == cable
    return not is_active and record.read(cable).length < still.most_length


def check(look: Look, lines: Lines | None) -> review.Review:
    """Review a look on a mesh's lines, or on a curve. It makes no group and no material."""
    return review.of_mesh(look, lines) if lines else review.of_curve(look)


def _fill_in(look: Look, lines: Lines, reshaped: bool) -> None:
    """Work out what is left until a cable first needs it, or until its next edit."""
    settings, data = look.settings, mesh_of(look.cable)
    with suppress_updates():
        look.style.derive(lines)
        finishes.fill_in(look)
        if (look.sways or settings.vertex_colour) and not settings.is_set("sway_phase"):
            look.sway.sway_phase = look.sway.phase()  # Or a new name would change the animation.
    _store_extent(look, lines.joined_if(look.run_inputs(data.attributes)["Joined"]), reshaped)
    _store_lengths(look, lines, reshaped)
    may_bend = look.lies or features.in_effect(settings, ("stiffness", "leads"))
    shows_line = look.style.follows_line and look.style.has_surface
    cuts = smooth.cuts_for(lines.positions) if may_bend and shows_line else 0
    if cuts != look.cuts:
        data[CUTS] = cuts


def _store_lengths(look: Look, lines: Lines, reshaped: bool) -> None:
    data, stored = lines.data, lines.data.attributes.get(EDIT_LENGTH)
    if not (look.packing or look.is_kinked):
        if stored:
            data.attributes.remove(stored)
    elif reshaped or not stored:
        mesh_arrays.set_floats(data, EDIT_LENGTH, np.repeat(lines.lengths, lines.points))
        data.update()


def _store_extent(look: Look, lines: Lines, reshaped: bool) -> None:
    data, style = lines.data, look.style
    if (of_unit := style.extent(np.ones(1))) is None:
        if reshaped and (stale := data.attributes.get(EXTENT)):
            data.attributes.remove(stale)
        return
    is_outdated = look.cable.override_library and data.get(EXTENT_RATE) != of_unit.item()
    if reshaped or is_outdated or EXTENT not in data.attributes:
        data[EXTENT_RATE] = of_unit.item()
        extent = of_unit * lines.run_lengths
        mesh_arrays.set_floats(data, EXTENT, np.repeat(extent[lines.runs], lines.points))
        data.update()
