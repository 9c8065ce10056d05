"""What is drawn along the cable: its style, what hangs from it, and how it sways."""

from typing import Any

import bpy
from bpy.types import Menu

from ..scene.edit import presets
from .base import CablePanel

_OF_STYLE = {
    "TUBE": ("sides", "caps", "profile", "roll"),
    "RIBBON": ("ribbon_shape", "roll"),
    "ROPE": ("rope_strands", "lay_length", "sides", "caps"),
    "CHAIN": ("link", "piece_axis", "link_pitch", "sides", "roll"),
    "COIL": ("coil_turns", "coil_radius", "coil_lead", "sides", "caps"),
    "CUSTOM": ("custom_mesh", "custom_fit", "piece_axis", "roll"),
    "ARCH": (
        "arch_form",
        "profile",
        "arch_depth",
        "stones",
        "stone_joint",
        "weighted",
        "foot_ratio",
    ),
    "LINE": (),
}
_OF_HUNG = {
    "BULB": ("bulb_material",),
    "OBJECT": ("hung_object",),
    "COLLECTION": ("hung_collection", "hung_seed"),
}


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

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        unused = set()
        if settings.style == "CHAIN":
            unused.add("sides" if settings.link else "piece_axis")
        if settings.style == "TUBE" and settings.profile:
            unused.add("sides")
        if settings.style == "ARCH":
            unused = _unused_by_arch(settings)
        column = layout.column()
        for name in _OF_STYLE[settings.style]:
            if name not in unused:
                column.prop(settings, name)
        if cable.material_slots and settings.style != "LINE":
            column.prop(cable.material_slots[0], "material", text="Material")
        if settings.style == "LINE":
            column.label(text="A line has no settings")


def _unused_by_arch(settings: Any) -> set[str]:
    is_masonry = settings.arch_form == "VAULT" or (
        settings.arch_form == "ARCH" and not settings.profile
    )
    used = {
        "profile": settings.arch_form == "ARCH",
        "arch_depth": is_masonry,
        "stones": is_masonry,
        "stone_joint": is_masonry and settings.stones,
        "foot_ratio": settings.weighted,
    }
    return {name for name, is_used in used.items() if not is_used}


class CATENARY_PT_hung(CablePanel):
    bl_label = "Hung Objects"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        column = layout.column()
        column.prop(settings, "hung")
        if settings.hung != "NONE":
            for name in _OF_HUNG[settings.hung]:
                column.prop(settings, name)
            spacing = column.column()
            spacing.active = not settings.hung_count
            spacing.prop(settings, "hung_spacing")
            for name in ("hung_count", "hung_margin", "hung_align", "hung_scale"):
                column.prop(settings, name)
        column.separator()
        column.prop(settings, "end_piece")
        if settings.end_piece:
            column.prop(settings, "end_sides")
            column.prop(settings, "end_scale")


class CATENARY_PT_sway(CablePanel):
    bl_label = "Sway and Gravity"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        column = layout.column(align=True)
        column.prop(settings, "sway", text="Sway")
        column.prop(settings, "sway_speed")
        column.prop(settings, "sway_phase")
        layout.prop(settings, "gravity")


def attach() -> None:
    bpy.utils.register_preset_path(str(presets.ROOT))


def detach() -> None:
    bpy.utils.unregister_preset_path(str(presets.ROOT))


CLASSES = (CATENARY_MT_presets, CATENARY_PT_style, CATENARY_PT_hung, CATENARY_PT_sway)
