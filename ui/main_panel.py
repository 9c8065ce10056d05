"""The top of the sidebar: the button, and the few settings that most cables need."""

import re

from bpy.types import Context, Object, SpaceView3D, UILayout

from .. import fields
from ..scene.appearance import solid_view
from ..scene.data import modes
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.cables import is_cable, is_readable
from ..scene.edit import presets
from ..scene.models import Model, features
from ..scene.sources import source_of
from ..scene.sources.structures import has_knots, structure_of
from ..scene.update import messages, watch
from ..scene.viewport import hang_tool
from ..scene.viewport.window import present
from ..styles import materials, style_of
from ..styles.hung import Hung
from ..styles.kinks import Kinks
from ..styles.paint import Paint
from . import base, output_panel, preset_picker, tool
from .base import SidebarPanel, paragraph, split

MOST_LISTED = 8  # Cables on an anchor.
MENDING_COMMANDS = {
    "Rebuild": "rebuild",
    "Apply": "apply",
    "Bake": "bake",
    "Drop Again": "drop_again",
    "Find Docks": "find_docks",
}
"""The commands that get a button under a warning which says to press them."""


class CATENARY_PT_main(SidebarPanel):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout, cable = split(self.layout), context.active_object
        if context.mode == "EDIT_MESH" and not is_cable(cable):
            layout.operator("catenary.add_between_vertices")
            layout.operator("catenary.add_between_faces")
            layout.operator("catenary.add_net")
            return
        has_anchors = _draw_button(context, layout)
        if not is_cable(cable):
            if tool.is_active(context):
                ending = "" if hang_tool.tool.pairs else ", then press Enter"
                paragraph(context, layout, f"Click from surface to surface{ending}")
            elif cable and (bake := watch.bake_of(cable)):
                kind = "standalone copy" if bake.is_standalone else "bake"
                layout.label(text=f'The {kind} of "{bake.cable_name}"', translate=False)
                if not bake.is_standalone:
                    output_panel.draw_bake(column := layout.column(), cable)
                    column.operator("catenary.to_armature", icon="ARMATURE_DATA")
                _draw_warning(context, layout, bake.warning)
            elif not (cable and _draw_cables_on(layout, cable)) and not has_anchors:
                paragraph(context, layout, "Or select two objects or more to hang a cable from")
            return

        if is_readable(cable):
            _draw_settings(context, layout, settings_of(cable))
        warning = messages.warning(cable, watch.diagnosis_of(cable))
        _draw_warning(context, layout, warning, messages.remedy(cable) if warning else None)
        if not present(context.scene).render.use_lock_interface:
            _draw_lock_offer(context, layout.box())


def _draw_warning(
    context: Context, layout: UILayout, warning: str, remedy: messages.Remedy | None = None
) -> None:
    """Draw a warning, with a button for the value and for each command that it names."""
    if not warning:
        return
    box = layout.box()
    (text := box.column()).alert = True
    paragraph(context, text, warning.removesuffix(f". {remedy.text}" if remedy else ""), "ERROR")
    if remedy:
        button = box.operator("wm.context_set_float", text=remedy.text, translate=False)
        button.data_path, button.value = f"object.catenary.{remedy.path}", remedy.value
    unquoted = re.sub(r'"[^"]*"', "", warning)  # Quotes hold the user's names.
    for label, command in MENDING_COMMANDS.items():
        if re.search(rf"[Pp]ress {label}\b", unquoted):
            box.operator(f"catenary.{command}")


def _draw_button(context: Context, layout: UILayout) -> bool:
    """Draw the button that adds a cable. Return whether the selection has anchors for one."""
    row, selected = layout.row(align=True), context.selected_objects or ()
    row.scale_y = 1.3
    if has_anchors := len(selected) >= 2 and not all(map(is_cable, selected)):
        row.operator("catenary.add", icon="CURVE_DATA")
    else:
        row.operator("catenary.use_tool", icon="GREASEPENCIL", depress=tool.is_active(context))
    row.menu("CATENARY_MT_add_more", text="", icon="DOWNARROW_HLT")
    return has_anchors


def _draw_settings(context: Context, layout: UILayout, settings: CableSettings) -> None:
    _draw_look(context, layout, settings)
    column, drape = layout.column(), settings.view(Model)
    if style_of(settings).has_surface:
        _draw_color(context, column, settings.view(Paint))
    settings.show(column, *["radius"] * _uses_radius(settings))
    if drape.settles() and not source_of(settings).has_own_slack():
        _draw_slack(context, column, settings)
    base.show_offered(column, settings, bending_length="stiffness", collide="collision")
    settings.show(column, *["collide_collection"] * (drape.collide == "COLLECTION"))
    settings.show(column, *["seed"] * _uses_seed(settings))


def _uses_seed(settings: CableSettings) -> bool:
    """Return whether anything about a cable is random: its strands, kinks, colors or lie."""
    kinks, paint = settings.view(Kinks), settings.view(Paint)
    return (
        settings.strands > 1
        or bool(kinks.kinks or kinks.curl)
        or (paint.palette_use != "NONE" and paint.palette_order == "RANDOM")
        or (features.lies(settings) and settings.view(Model).settles())
        or "seed" in structure_of(settings).fields()
    )


def _uses_radius(settings: CableSettings) -> bool:
    """Return whether Radius has an effect. On a bare line it only sizes other things."""
    return (
        style_of(settings).has_surface
        or settings.is_packed()
        or settings.view(Hung).is_used()
        or features.lies(settings)
        or any(features.has(settings, each) for each in ("Physics", "inertia", "leads"))
    )


def _draw_look(context: Context, layout: UILayout, settings: CableSettings) -> None:
    halves = layout.split(factor=fields.LABEL_SHARE)
    halves.use_property_split = False
    picker = tool.settings(context)
    halves.template_icon_view(picker, "cable_preset", show_labels=True, scale=3.6, scale_popup=5)
    column, label = halves.column(), preset_picker.label_of_active()
    column.label(text=label, translate=False)
    column.prop(settings.stored, "style", text="")
    row = column.row(align=True)
    row.operator("catenary.add_preset")
    if presets.is_own(label):
        row.operator("catenary.add_preset", text="", icon="X").remove_active = True


def _draw_color(context: Context, layout: UILayout, paint: Paint) -> None:
    """Draw the color, unless the cable's material or a palette decides it."""
    cable = paint.cable
    if not (slots := cable.material_slots):
        return
    if cable.type != "MESH" or not (paint.use_color or materials.can_show_paint(slots[0].material)):
        return
    if paint.palette_use != "STRANDS":  # Those colors are under Style.
        row = fields.labelled(layout, "Color")
        row.prop(paint.stored, "color", text="")
        if paint.use_color:
            row.prop(paint.stored, "use_color", text="", icon="X", emboss=False)
    space = context.space_data
    is_solid = isinstance(space, SpaceView3D) and space.shading.type == "SOLID"
    if is_solid and not solid_view.shows(paint):
        show = fields.labelled(layout, "").operator(
            "wm.context_set_enum", text="Show Colors", icon="SHADING_TEXTURE"
        )
        show.data_path, show.value = "space_data.shading.type", "MATERIAL"


def _draw_slack(context: Context, layout: UILayout, settings: CableSettings) -> None:
    """Draw the chosen mode's input, with the menu of modes beside it."""
    if has_knots(settings):
        settings.show(layout, "length_factor")
        return
    chosen = getattr(CableSettings, modes.MODES[settings.mode].setting)
    is_height = style_of(settings).is_arch and settings.mode == "SAG"
    label = "Height" if is_height else chosen.options["name"]
    row = fields.labelled(layout, label)
    fields.with_suffix(row, settings.stored, chosen.name, chosen.suffix)
    row.prop_menu_enum(settings.stored, "mode", text="", icon="DOWNARROW_HLT")
    if settings.mode_in_effect(settings.mode) != settings.mode:
        text = f"No one value gives this shape, so it is kept until you change {label}"
        paragraph(context, layout, text)


def _draw_lock_offer(context: Context, box: UILayout) -> None:
    text = "Lock Interface is off. Blender can crash if a cable moves while it renders"
    paragraph(context, box, text, "ERROR")
    box.use_property_split = False
    box.prop(present(context.scene).render, "use_lock_interface", toggle=True, icon="LOCKED")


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
