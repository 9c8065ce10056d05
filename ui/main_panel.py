"""The top of the sidebar: the button, what a first cable needs, and its measurements."""

from typing import Any

from ..scene.appearance import review
from ..scene.data import modes, record
from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_cable, is_readable
from ..scene.sources.structures import has_knots, is_tied
from ..scene.update import messages, watch
from ..styles import style_of
from .base import SidebarPanel, paragraph, split
from .look_panels import draw_presets
from .selection_panels import draw_cables_on


class CATENARY_PT_main(SidebarPanel):
    bl_label = "Catenary"

    def draw(self, context: Any) -> None:
        layout, cable = split(self.layout), context.active_object
        if context.mode == "EDIT_MESH" and not is_cable(cable):
            layout.operator("catenary.add_between_vertices", text="Hang between Vertices")
            layout.operator("catenary.add_between_faces", text="Hang between Faces")
            layout.operator("catenary.add_net", text="Hang as Net")
            return
        row = layout.row(align=True)
        row.scale_y = 1.3
        button = row.row(align=True)
        button.enabled = len(context.selected_objects) >= 2
        button.operator("catenary.add", icon="CURVE_DATA")
        row.menu("CATENARY_MT_add_more", text="", icon="DOWNARROW_HLT")
        if not is_cable(cable):
            if not (cable and draw_cables_on(layout, cable)) and not button.enabled:
                text = "Select two empties or more, or click with the Hang Cable tool"
                paragraph(context, layout, text)
            return

        if is_readable(cable):
            _draw_settings(context, layout, settings_of(cable))
        if warning := messages.warning(cable, watch.diagnosis_of(cable)):
            box = layout.box()
            box.alert = True
            paragraph(context, box, warning, "ERROR")
        if is_readable(cable):
            _draw_measurements(context, layout, cable)
        if not context.scene.render.use_lock_interface:
            _draw_lock_offer(context, layout.box())


def _draw_settings(context: Any, layout: Any, settings: Any) -> None:
    draw_presets(layout)
    if has_knots(settings):
        column = layout.column(align=True)
        column.prop(settings.stored, "length_factor")
        column.prop(settings.stored, "slack_slider", slider=True)
    else:
        _draw_mode(context, layout, settings)
    column = layout.column()
    for name in ("style", "radius", "segments", "live"):
        column.prop(settings.stored, name)


def _draw_mode(context: Any, layout: Any, settings: Any) -> None:
    layout.prop(settings.stored, "mode")
    chosen = modes.MODES[settings.mode]
    column = layout.column(align=True)
    is_height = style_of(settings).stands and settings.mode == "SAG"
    column.prop(settings.stored, chosen.setting, text="Height" if is_height else chosen.label)
    if settings.mode == "FACTOR":
        column.prop(settings.stored, "slack_slider", slider=True)
    if settings.mode == "TENSION":
        column.prop(settings.stored, "weight")
    if settings.mode_in_effect(settings.mode) != settings.mode:
        text = f"No one value gives this shape, so it is kept until you change {chosen.label}"
        paragraph(context, layout, text)


def _draw_measurements(context: Any, layout: Any, cable: Any) -> None:
    settings, spans = settings_of(cable), record.read(cable).spans
    box = layout.box()
    box.emboss = "NONE"
    column = box.column(align=True)
    counts = [f"{spans:,} {'pieces' if is_tied(settings) else 'spans'}"] * (spans > 1)
    if cable.type == "MESH":
        counts.append(f"{review.triangles(cable, context.view_layer.depsgraph):,} triangles")
    if counts:
        column.label(text=", ".join(counts))
    column.prop(settings.stored, "shown_length", text="Total Length" if spans > 1 else "Length")
    sag, lowest = ("Height", "Top") if style_of(settings).stands else ("Sag", "Lowest")
    if not is_tied(settings):
        column.prop(settings.stored, "shown_sag", text=f"Greatest {sag}" if spans > 1 else sag)
    box.column().prop(settings.stored, "shown_lowest_point", text=lowest)


def _draw_lock_offer(context: Any, box: Any) -> None:
    text = "Lock Interface is off. Blender can crash if a cable moves while it renders"
    paragraph(context, box, text, "ERROR")
    box.use_property_split = False
    box.prop(context.scene.render, "use_lock_interface", toggle=True, icon="LOCKED")


CLASSES = (CATENARY_PT_main,)
