"""The Anchors panel, which a cable's source and its structure fill."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..scene.data.cable_settings import CableSettings
from ..scene.sources import source_of
from ..scene.sources.anchors import ListSource
from ..scene.sources.structures import sheet_of, structure_of
from ..styles import style_of
from .base import CablePanel


class CATENARY_UL_anchors(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _data: object,
        item: Any,
        _icon: int,
        _active: object,
        _name: str,
        index: int,
    ) -> None:
        row = layout.split(factor=0.15)  # The number leaves a place to click that selects the row.
        row.label(text=str(index))
        if item.kind == "POINT":
            row.label(text="Point", icon="WORLD")
        else:
            row.prop(item, "object", text="")


class CATENARY_PT_anchors(CablePanel):
    bl_label = "Anchors"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        (source := source_of(settings)).draw(layout)
        if isinstance(source, ListSource) and settings.active_anchor < len(settings.anchors):
            anchor = settings.anchors[settings.active_anchor]
            # An arch or a structure cannot be let go. A switch that is off stays, to be put back.
            can_fall = not (style_of(settings).is_arch or structure_of(settings).is_network)
            anchor.show(layout, *["holds"] * (can_fall or not anchor.holds))
        if not source.is_network:
            layout.separator(factor=0.6, type="LINE")
            settings.show(layout, "structure")
            structure = structure_of(settings)
            # The Seed is at the top of the sidebar, since much else goes by it.
            structure.show(layout, *(name for name in structure.fields() if name != "seed"))
            if sheet_of(settings) and settings.cable.type == "MESH":
                settings.show(layout, "face_material")
