"""Sub-panels for lines of many spans: bundles and overrides."""

from itertools import islice

from bpy.types import Context, UILayout

from ..scene.data import modes, record
from ..scene.data.cable_settings import CableSettings
from ..scene.sources import span_values
from ..scene.sources.structures import is_tied
from .base import CablePanel, paragraph

MAX_OVERRIDES_SHOWN = 30


class CATENARY_PT_bundle(CablePanel):
    bl_label = "Bundle"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        layout.prop(settings.stored, "strands")
        column = layout.column()
        column.active = settings.strands > 1
        for name in ("spread", "slack_variation", "radius_variation", "seed"):
            column.prop(settings.stored, name)


class CATENARY_PT_overrides(CablePanel):
    bl_label = "Single Spans"

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return bool(settings.overrides) or (
            record.read(settings.cable).spans > 1 and not is_tied(settings)
        )

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        if stored := span_values.stored_mode(settings.cable):
            label = modes.MODES[stored].label
            text = f"A script gave each span its own {label}. The value above moves them all"
            paragraph(context, layout, text)
        for index, override in enumerate(islice(settings.overrides, MAX_OVERRIDES_SHOWN)):
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(override.stored, "span")
            row.operator("catenary.remove_override", text="", icon="X").index = index
            column.prop(override.stored, "mode")
            column.prop(override.stored, modes.MODES[override.mode].setting)
        if (hidden := len(settings.overrides) - MAX_OVERRIDES_SHOWN) > 0:
            layout.label(text=f"And {hidden:,} more")
        layout.operator("catenary.add_override", icon="ADD")
        if stored or len(settings.overrides) > 1:
            layout.operator("catenary.remove_override", text="Make All Spans Alike", icon="X")


CLASSES = (CATENARY_PT_bundle, CATENARY_PT_overrides)
