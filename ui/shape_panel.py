"""The Shape panel: measurements, resting on things, sway and single spans."""

import re
from itertools import islice

import bpy
from bpy.types import Context, UILayout

from ..scene.appearance import review
from ..scene.data import modes, record
from ..scene.data.cable_settings import CableSettings
from ..scene.models import Model, features
from ..scene.models.general import saved
from ..scene.sources import source_of, span_values
from ..scene.sources.structures import has_knots, is_network
from ..scene.viewport.window import present
from ..styles import style_of
from ..styles.sway import Sway
from . import base
from .base import CablePanel, fold, paragraph, section

MAX_OVERRIDES_SHOWN = 30
MAX_SUPPORTS_SHOWN = 8


class CATENARY_PT_shape(CablePanel):
    bl_label = "Shape"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        _draw_measurements(context, layout, settings)
        drape = settings.view(Model)
        _draw_inputs(layout, drape)
        _draw_resting(layout.column(), drape)
        if _can_sway(settings):
            _draw_sway(layout, settings.view(Sway))
        if advanced := fold(layout, "shape", "Advanced"):
            settings.show(advanced, "segments", "live", "gravity")
        has_spans = record.read(settings.cable).spans > 1 and not is_network(settings)
        if settings.overrides or has_spans:
            _draw_overrides(context, section(layout, "Single Spans"), settings)


def _draw_measurements(context: Context, layout: UILayout, settings: CableSettings) -> None:
    cable, box = settings.cable, layout.box()
    box.emboss = "NONE"
    column, spans = box.column(align=True), record.read(cable).spans
    counts = [f"{spans:,} {'pieces' if is_network(settings) else 'spans'}"] * (spans > 1)
    if cable.type == "MESH":
        depsgraph = present(context.view_layer).depsgraph
        counts.append(f"{review.triangles(cable, depsgraph):,} triangles")
    if counts:
        column.label(text=", ".join(counts))
    column.prop(settings.stored, "shown_length")
    is_arch = style_of(settings).is_arch
    if not is_network(settings):
        column.prop(settings.stored, "shown_sag", text="Height" if is_arch else "Greatest Sag")
    box.column().prop(
        settings.stored, "shown_lowest_point", text="Top" if is_arch else "Lowest Point"
    )


def _draw_inputs(layout: UILayout, settings: Model) -> None:
    """Draw what a fixed length or a force needs. With Physics, Engineering has the weight."""
    has_mode = settings.settles() and not (
        source_of(settings).has_own_slack() or has_knots(settings)
    )
    in_use = {settings.mode, *(each.mode for each in settings.overrides)} if has_mode else ()
    has_forces = "TENSION" in in_use or any(map(settings.is_ever_on, ("gusts", "breaking_tension")))
    settings.show(layout, *["scale_object"] * ("LENGTH" in in_use))
    settings.show(layout, *["weight"] * (has_forces and not settings.physics))


def _draw_resting(layout: UILayout, settings: Model) -> None:
    settings.show(layout, *["settle"] * source_of(settings).is_laid())
    base.show_offered(layout, settings, free_end="free end", floor="floor")
    has_floor = settings.physics and settings.floor != "NONE"
    if has_floor:
        settings.show(layout, "floor_height" if settings.floor == "HEIGHT" else "floor_object")
    falls = features.solver_of(settings) == "general"
    if falls and (settings.has("collision") or has_floor):
        settings.show(layout, "friction")
    if falls and settings.has("collision"):
        row = layout.row(align=True)
        for name in ("grab",) if is_network(settings) else ("grab", "wrap", "coil"):
            row.operator(f"catenary.{name}")
    if falls:
        layout.operator("catenary.drop_again", icon="FILE_REFRESH")
    if settings.has("collision"):
        _draw_obstacles(layout.column(align=True), settings)


def _draw_obstacles(layout: UILayout, settings: Model) -> None:
    """List the objects that the cable rests on or that a message blames, each as a checkbox."""
    blamed = re.findall(r'(?:past|inside|through) "(.+)"', record.read(settings.cable).problem)
    passed = [each.name for each in settings.pass_through]
    names = {*saved.supports_of(settings.cable)[:MAX_SUPPORTS_SHOWN], *blamed, *passed}
    if names := sorted(name for name in names if name in bpy.data.objects):
        layout.label(text="Rests On")
    for name in names:
        icon = "CHECKBOX_DEHLT" if name in passed else "CHECKBOX_HLT"
        row = layout.row()
        row.alignment = "LEFT"
        row.operator(
            "catenary.pass_through", text=name, icon=icon, emboss=False, translate=False
        ).name = name


def _can_sway(settings: CableSettings) -> bool:
    is_still = features.barred_by(settings, "sway") or style_of(settings).is_arch
    can_sway = settings.cable.type == "MESH" and not is_still
    return can_sway or bool(settings.view(Sway).sway)


def _draw_sway(layout: UILayout, sway: Sway) -> None:
    is_on = bool(sway.sway) or sway.vertex_colour
    sway.show(layout, "sway", *["sway_speed"] * bool(sway.sway), *["sway_phase"] * is_on)


def _draw_overrides(context: Context, layout: UILayout, settings: CableSettings) -> None:
    if stored := span_values.stored_mode(settings.cable):
        label = modes.MODES[stored].label
        text = f"A script gave each span its own {label}. The cable's value moves them all"
        paragraph(context, layout, text)
    for index, override in enumerate(islice(settings.overrides, MAX_OVERRIDES_SHOWN)):
        column = layout.box().column(align=True)
        row = column.row(align=True)
        row.prop(override.stored, "span")
        row.operator("catenary.remove_override", text="", icon="X").index = index
        override.show(column, "mode", modes.MODES[override.mode].setting, align=True)
    if (hidden := len(settings.overrides) - MAX_OVERRIDES_SHOWN) > 0:
        layout.label(text=f"And {hidden:,} more")
    layout.operator("catenary.add_override", icon="ADD")
    if stored or len(settings.overrides) > 1:
        layout.operator("catenary.remove_override", icon="X")
