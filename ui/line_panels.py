"""Sub-panels for lines of many spans: the guide, bundles and overrides."""

from typing import Any

from ..scene.data import modes, record
from ..scene.data.cables import is_tied, settings_of
from ..scene.sources import span_values
from .base import CablePanel, paragraph

MAX_OVERRIDES_SHOWN = 30


class CATENARY_PT_guide(CablePanel):
    bl_label = "Guide and Poles"
    sources = ("GUIDE",)

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        layout.prop(settings, "guide")
        column = layout.column(align=True)
        column.prop(settings, "pole_kind")
        column.prop(
            settings, "pole" if settings.pole_kind == "OBJECT" else "pole_collection", text=" "
        )
        layout.prop(settings, "max_span")
        layout.prop(settings, "terrain")
        if settings.pole or settings.pole_collection:
            layout.operator("catenary.find_docks", icon="FILE_REFRESH")


class CATENARY_PT_bundle(CablePanel):
    bl_label = "Bundle"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        layout.prop(settings, "strands")
        column = layout.column()
        column.active = settings.strands > 1
        for name in ("spread", "slack_variation", "radius_variation", "seed"):
            column.prop(settings, name)


class CATENARY_PT_overrides(CablePanel):
    bl_label = "Single Spans"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cable = context.active_object
        return super().poll(context) and bool(
            (record.read(cable).spans > 1 and not is_tied(settings_of(cable)))
            or settings_of(cable).overrides
        )

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        if stored := span_values.stored_mode(cable):
            label = modes.MODES[stored].label
            text = f"A script gave each span its own {label}. The value above moves them all"
            paragraph(context, layout, text)
        for index, override in enumerate(settings.overrides[:MAX_OVERRIDES_SHOWN]):
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(override, "span")
            row.operator("catenary.remove_override", text="", icon="X").index = index
            column.prop(override, "mode")
            column.prop(override, modes.MODES[override.mode].setting)
        if (hidden := len(settings.overrides) - MAX_OVERRIDES_SHOWN) > 0:
            layout.label(text=f"And {hidden:,} more")
        layout.operator("catenary.add_override", icon="ADD")
        if stored or len(settings.overrides) > 1:
            layout.operator("catenary.remove_override", text="Make All Spans Alike", icon="X")


CLASSES = (CATENARY_PT_guide, CATENARY_PT_bundle, CATENARY_PT_overrides)
