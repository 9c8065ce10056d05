"""Keeps a cable's modifiers, or its bevel, in step with its settings."""

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Collection, Mesh, Object

from ...saved_format import CUTS, EDIT_LENGTH, EXTENT, EXTENT_RATE, UV
from ...styles import groups, limits, real, smooth
from ...styles.groups import Recipe
from ...styles.preview import Preview
from ...styles.style import Inputs
from ..data import mesh_arrays, record
from ..data.cables import data_of, mesh_of, suppress_updates
from ..data.caches import Cache
from ..data.context import EvalContext
from ..geometry import curve
from ..geometry.lines import Lines
from ..models import features
from . import finishes, review, solid_view, stack
from .inputs import Look


class _Still(NamedTuple):
    """What lets later updates skip a look that depends on no object and not on the line's shape."""

    worn: tuple[object, ...]
    """The cable's `_signature` when its inputs were last set."""
    most_length: float
    """The length up to which the look stays within its limits."""


_still = Cache[int, _Still]()


def sync_inputs(
    cable: Object,
    context: EvalContext,
    reshaped: bool = False,
    has_only_moved: bool = False,
    checked: tuple[Look, review.Review] | None = None,
) -> None:
    """Update a cable's modifiers and their inputs, or a curve's bevel, from its settings.

    Call it once the centre line is as it will be shown. `reshaped` says that an edit has changed
    the line. A new cable passes the look and the review that it has just `checked`.
    """
    if getattr(cable.data, "polygons", None):
        return  # The user has applied the modifiers.
    key = cable.session_uid
    still = _still.get(key) if context.is_playback or has_only_moved else None
    if (
        still
        and cable.type == "MESH"
        and still.worn == _signature(cable, context)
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
            _derive(look, lines, reshaped)
    inputs, verdict = look.inputs(), checked[1] if checked else check(look, lines)
    if context.is_edit:
        # Checked on every edit: Copy Modifiers, reordering and a first key call no callback.
        real = _realize_recipe(look, inputs, verdict.triangles)
        stack.fit(cable, look.live_recipes(lines) | {stack.Stage.REAL: real})
        inputs |= _uv_names(look, inputs) if real else {}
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
    # A look that was `checked` read other `lines`, so `lines.were_read` says nothing about it.
    if not (checked or look.parts.were_read or verdict.problem or verdict.hint):
        most = (
            record.read(cable).length * review.length_headroom(look, lines)
            if lines.were_read
            else math.inf
        )
        _still[key] = _Still(_signature(cable, context), most)


def _signature(cable: Any, context: EvalContext) -> tuple[object, ...]:
    """Return all that a look depends on and that can change with no callback."""
    blocks = [slot.material for slot in cable.material_slots]
    blocks += [getattr(modifier, "node_group", None) for modifier in cable.modifiers]
    lines = len(cable.data.vertices), cable.data.attributes.keys()
    return [each and each.session_uid for each in blocks], lines, context.metres_per_unit


def _needs_no_review(cable: Object, still: _Still, context: EvalContext) -> bool:
    """Whether the stored review still holds after the cable has moved.

    Only the active cable's triangles are recounted on each frame, since only its panel shows.
    """
    if context.is_animated(cable):
        return False
    if context.is_edit:  # An edit stores new vertex counts, and a hint may follow the shape.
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
    """Return the review of a look on a mesh or a curve, without making any group or material."""
    return review.of_mesh(look, lines) if lines else review.of_curve(look)


def _derive(look: Look, lines: Lines, reshaped: bool) -> None:
    """Store what only an edit may change: derived settings, materials and vertex counts."""
    settings, data = look.settings, mesh_of(look.cable)
    with suppress_updates():
        look.style.derive(lines)
        finishes.give_part_materials(look)
        if (look.sways or settings.vertex_colour) and not settings.is_set("sway_phase"):
            look.sway.sway_phase = look.sway.phase()  # Or renaming would change the animation.
    _store_extent(look, lines.joined_if(look.run_inputs(data.attributes)["Joined"]), reshaped)
    _store_lengths(look, lines, reshaped)
    may_bend = look.lies or features.in_effect(settings, ("stiffness", "leads"))
    shows_line = look.style.follows_line and look.style.has_surface
    cuts = smooth.cuts_for(lines.positions) if may_bend and shows_line else 0
    if cuts != look.cuts:
        data[CUTS] = cuts


def _store_lengths(look: Look, lines: Lines, reshaped: bool) -> None:
    """Store each span's length, by which kinks and a packed bundle count their points."""
    data, stored = lines.data, lines.data.attributes.get(EDIT_LENGTH)
    if not (look.packing or look.is_kinked):
        if stored:
            data.attributes.remove(stored)
    elif reshaped or not stored:
        mesh_arrays.set_floats(data, EDIT_LENGTH, np.repeat(lines.lengths, lines.points))
        data.update()


def _store_extent(look: Look, lines: Lines, reshaped: bool) -> None:
    """Store each run's `Style.extent`, by which a rope, hose or custom mesh counts its points."""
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


def _realize_recipe(look: Look, inputs: Inputs, triangles: float) -> Recipe | None:
    """Return the group that realizes instances of so many triangles, or None to keep them."""
    choice = look.settings.view(Preview).instances
    most = {"AUTO": limits.REAL_TRIANGLES, "REAL": limits.MAX_REAL_TRIANGLES, "KEEP": 0}[choice]
    if not 0 < triangles <= most:
        return None
    has_lights = any(obj.type == "LIGHT" for obj in _instanced_objects(look, inputs))
    return real.WITH_LIGHTS if has_lights else real.RECIPE


def _uv_names(look: Look, inputs: Inputs) -> Inputs:
    """Return the names of the models' UV maps, as inputs of the group that realizes them."""
    meshes = (obj.data for obj in _instanced_objects(look, inputs) if isinstance(obj.data, Mesh))
    used = {layer.name for mesh in meshes for layer in mesh.uv_layers if layer.active_render}
    names = sorted(used - {UV}) + [""] * len(real.UV_NAMES)
    return dict(zip(real.UV_NAMES, names, strict=False))


def _instanced_objects(look: Look, inputs: Inputs) -> set[Object]:
    """Return all objects that the groups are given, and those that they instance in turn."""
    given = (each for each in inputs.values() if isinstance(each, Object | Collection))
    roots = (
        o for each in given for o in (each.all_objects if isinstance(each, Collection) else [each])
    )
    needs = (need for root in roots for need in look.context.upstream_of(root, True))
    return {obj for obj, is_shape in needs if is_shape}
