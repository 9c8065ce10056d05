"""Stretch, weather, weights, the floor, and what they come to."""

from typing import Any

from ..scene.data import record
from ..scene.data.cables import settings_of
from ..scene.viewport import captions
from .base import CablePanel

MOST_WEIGHTS_SHOWN = 20


class CATENARY_PT_physics(CablePanel):
    bl_label = "Physics"

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(settings_of(context.active_object), "physics", text="")

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        layout.operator_menu_enum(
            "catenary.set_material", "material", text="Material", icon="PRESET"
        )
        _column(layout, settings, "weight", "stiffness", "expansion", "diameter")
        _column(layout, settings, "reference_temperature", "temperature")
        _column(layout, settings, "ice", "wind_pressure")
        if settings.wind_pressure:
            layout.prop(settings, "wind_direction")
        of_floor = {"HEIGHT": ("floor_height", "seed"), "OBJECT": ("floor_object", "seed")}
        _column(layout, settings, "floor", *of_floor.get(settings.floor, ()))
        layout.prop(settings, "free_end")


class PhysicsPart(CablePanel):
    bl_parent_id = "CATENARY_PT_physics"
    bl_options = set()


class CATENARY_PT_weights(PhysicsPart):
    bl_label = "Weights"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        for index, weight in enumerate(settings.weights[:MOST_WEIGHTS_SHOWN]):
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(weight, "place")
            row.operator("catenary.remove_weight", text="", icon="X").index = index
            for name in ("mass", "object", "slides"):
                column.prop(weight, name)
        if (hidden := len(settings.weights) - MOST_WEIGHTS_SHOWN) > 0:
            layout.label(text=f"And {hidden:,} more")
        layout.operator("catenary.add_weight", icon="ADD")


class CATENARY_PT_readouts(PhysicsPart):
    bl_label = "Tension and Clearance"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        figures = record.read(cable).figures
        if rows := captions.of_physics(figures, context.scene):
            column = layout.box().column(align=True)
            for name, value in rows.items():
                row = column.split(factor=0.5)
                row.alert = name == "Clearance" and bool(figures.get("marks"))
                row.label(text=name)
                row.label(text=value, translate=False)
        _column(layout, settings, "show_tension", "clearance_terrain", "clearance_limit")
        layout.operator("catenary.export_table", icon="EXPORT")


def _column(layout: Any, settings: Any, *names: str) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(settings, name)


CLASSES = (CATENARY_PT_physics, CATENARY_PT_weights, CATENARY_PT_readouts)
