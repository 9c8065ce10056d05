"""What is drawn along the cable: its style, what hangs from it, and how it sways."""

from typing import Any

import bpy
from bpy.types import Context, Menu, UILayout

from ..scene.data.cable_settings import CableSettings
from ..scene.edit import presets
from ..styles import style_of
from ..styles.hung import Hung
from .base import CablePanel


class CATENARY_MT_presets(Menu):
    bl_label = "Presets"
    preset_subdir = presets.SUBFOLDER
    preset_operator = "catenary.apply_preset"

    def draw(self, context: Any) -> None:
        self.draw_preset(context)


def draw_presets(layout: Any) -> None:
    row = layout.row(align=True)
    row.menu(CATENARY_MT_presets.__name__, text=CATENARY_MT_presets.bl_label, icon="PRESET")
    row.operator("catenary.add_preset", text="", icon="ADD")
    row.operator("catenary.add_preset", text="", icon="REMOVE").remove_active = True


class CATENARY_PT_style(CablePanel):
    bl_label = "Style"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        (style := style_of(settings)).draw(layout)
        if style.has_surface and (slots := settings.cable.material_slots):
            layout.prop(slots[0], "material", text="Material")


class CATENARY_PT_hung(CablePanel):
    bl_label = "Hung Objects"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        settings.view(Hung).draw(layout)


class CATENARY_PT_sway(CablePanel):
    bl_label = "Sway and Gravity"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column(align=True)
        column.prop(settings.stored, "sway", text="Sway")
        column.prop(settings.stored, "sway_speed")
        column.prop(settings.stored, "sway_phase")
        layout.prop(settings.stored, "gravity")


def attach() -> None:
    bpy.utils.register_preset_path(str(presets.ROOT))


def detach() -> None:
    bpy.utils.unregister_preset_path(str(presets.ROOT))


CLASSES = (CATENARY_MT_presets, CATENARY_PT_style, CATENARY_PT_hung, CATENARY_PT_sway)
