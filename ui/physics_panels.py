"""The weights, and the tensions and clearance that Physics comes to."""

from itertools import islice

from bpy.types import Context, UILayout

from ..scene.data import record
from ..scene.data.cable_settings import CableSettings
from ..scene.models.elastic.physics import Physics
from ..scene.viewport import captions
from .base import CablePanel

MOST_WEIGHTS_SHOWN = 20


class PhysicsPart(CablePanel):
    bl_parent_id = "CATENARY_PT_physics"
    bl_options = set()


class CATENARY_PT_weights(PhysicsPart):
    bl_label = "Weights"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        weights = settings.view(Physics).weights
        for index, weight in enumerate(islice(weights, MOST_WEIGHTS_SHOWN)):
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(weight.stored, "place")
            row.operator("catenary.remove_weight", text="", icon="X").index = index
            for name in ("mass", "object", "slides"):
                column.prop(weight.stored, name)
        if (hidden := len(weights) - MOST_WEIGHTS_SHOWN) > 0:
            layout.label(text=f"And {hidden:,} more")
        layout.operator("catenary.add_weight", icon="ADD")


class CATENARY_PT_readouts(PhysicsPart):
    bl_label = "Tension and Clearance"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        figures = record.read(settings.cable).figures
        if rows := captions.of_physics(figures, context.scene):
            column = layout.box().column(align=True)
            for name, value in rows.items():
                row = column.split(factor=0.5)
                row.alert = name == "Clearance" and bool(figures.get("marks"))
                row.label(text=name)
                row.label(text=value, translate=False)
        settings.show(layout, "show_tension", "clearance_terrain", "clearance_limit", align=True)
        layout.operator("catenary.export_table", icon="EXPORT")


CLASSES = (CATENARY_PT_weights, CATENARY_PT_readouts)
