"""The top of the sidebar: the button, what a first cable needs, and its measurements."""

from bpy.types import Context, Object, UILayout

from ..scene.appearance import review
from ..scene.data import modes, record
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.cables import is_cable, is_readable
from ..scene.data.stiffness import Stiffness
from ..scene.models.drape import Drape
from ..scene.sources import source_of
from ..scene.sources.structures import has_knots, is_tied, structure_of
from ..scene.update import messages, watch
from ..scene.viewport.window import present
from ..styles import style_of
from .base import SidebarPanel, paragraph, split
from .menus import CATENARY_MT_presets

MOST_LISTED = 8


class CATENARY_PT_main(SidebarPanel):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout, cable = split(self.layout), context.active_object
        if context.mode == "EDIT_MESH" and not is_cable(cable):
            layout.operator("catenary.add_between_vertices", text="Hang between Vertices")
            layout.operator("catenary.add_between_faces", text="Hang between Faces")
            layout.operator("catenary.add_net", text="Hang as Net")
            return
        row = layout.row(align=True)
        row.scale_y = 1.3
        button = row.row(align=True)
        button.enabled = len(context.selected_objects or ()) >= 2
        button.operator("catenary.add", icon="CURVE_DATA")
        row.menu("CATENARY_MT_add_more", text="", icon="DOWNARROW_HLT")
        if not is_cable(cable):
            if not (cable and _draw_cables_on(layout, cable)) and not button.enabled:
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
        if not present(context.scene).render.use_lock_interface:
            _draw_lock_offer(context, layout.box())


def _draw_settings(context: Context, layout: UILayout, settings: CableSettings) -> None:
    _draw_presets(layout)
    drape = settings.view(Drape)
    if drape.settles():
        _draw_shape(context, layout, settings)
    _draw_collide(layout, drape)
    settings.show(layout, "style", "radius", "segments", "live")


def _draw_collide(layout: UILayout, settings: Drape) -> None:
    if not settings.collides() and (style_of(settings).stands or structure_of(settings).is_tied):
        return
    column = layout.column()
    column.prop(settings.stored, "collide")
    if settings.collide == "COLLECTION":
        column.prop(settings.stored, "collide_collection")
    if source_of(settings).is_laid():
        column.prop(settings.stored, "settle")
    if settings.collides() and not is_tied(settings) and settings.settles():
        column.prop(settings.stored, "seed")
        column.operator("catenary.drop_again", icon="FILE_REFRESH")


def _draw_shape(context: Context, layout: UILayout, settings: CableSettings) -> None:
    if has_knots(settings):
        column = layout.column(align=True)
        column.prop(settings.stored, "length_factor")
        column.prop(settings.stored, "slack_slider", slider=True)
    else:
        _draw_mode(context, layout, settings)
    if settings.view(Stiffness).is_stiff() or not (is_tied(settings) or style_of(settings).stands):
        column = layout.column(align=True)
        column.prop(settings.stored, "bending_length")
        column.prop(settings.stored, "stiffness_slider", slider=True)


def _draw_mode(context: Context, layout: UILayout, settings: CableSettings) -> None:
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


def _draw_measurements(context: Context, layout: UILayout, cable: Object) -> None:
    settings, spans = settings_of(cable), record.read(cable).spans
    box = layout.box()
    box.emboss = "NONE"
    column = box.column(align=True)
    counts = [f"{spans:,} {'pieces' if is_tied(settings) else 'spans'}"] * (spans > 1)
    if cable.type == "MESH":
        depsgraph = present(context.view_layer).depsgraph
        counts.append(f"{review.triangles(cable, depsgraph):,} triangles")
    if counts:
        column.label(text=", ".join(counts))
    column.prop(settings.stored, "shown_length", text="Total Length" if spans > 1 else "Length")
    sag, lowest = ("Height", "Top") if style_of(settings).stands else ("Sag", "Lowest")
    if not is_tied(settings):
        column.prop(settings.stored, "shown_sag", text=f"Greatest {sag}" if spans > 1 else sag)
    box.column().prop(settings.stored, "shown_lowest_point", text=lowest)


def _draw_lock_offer(context: Context, box: UILayout) -> None:
    text = "Lock Interface is off. Blender can crash if a cable moves while it renders"
    paragraph(context, box, text, "ERROR")
    box.use_property_split = False
    box.prop(present(context.scene).render, "use_lock_interface", toggle=True, icon="LOCKED")


def _draw_presets(layout: UILayout) -> None:
    """Draw the menu of presets, with buttons to save and remove one."""
    row = layout.row(align=True)
    row.menu(CATENARY_MT_presets.__name__, text=CATENARY_MT_presets.bl_label, icon="PRESET")
    row.operator("catenary.add_preset", text="", icon="ADD")
    row.operator("catenary.add_preset", text="", icon="REMOVE").remove_active = True


def _draw_cables_on(layout: UILayout, anchor: Object) -> bool:
    """List the cables on an anchor, and return whether there are any."""
    cables, count = watch.cables_on_active(anchor, MOST_LISTED)
    if not cables:
        return False
    box = layout.box()
    box.use_property_split = False
    box.label(text="Cables on This Anchor")
    for cable in filter(is_readable, cables):
        settings, column = settings_of(cable), box.column(align=True)
        button = column.operator("catenary.select_cables", text=cable.name, translate=False)
        button.name = cable.name
        column.prop(settings.stored, modes.MODES[settings.mode].setting)
    if count > 1:
        box.operator("catenary.select_cables", text=f"Select All {count:,}")
    return True
