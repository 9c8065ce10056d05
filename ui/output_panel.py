"""Settings that most cables leave alone, and what can be made from a cable."""

from typing import Any

from .base import CablePanel


class CATENARY_PT_details(CablePanel):
    bl_label = "Style and Gravity"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        layout.prop(settings, "style")
        if settings.style == "TUBE":
            layout.prop(settings, "sides")
        layout.prop(settings, "gravity")


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        column = layout.column()
        other = "Curve" if cable.type == "MESH" else "Mesh"
        column.operator(
            "catenary.convert", text=f"Convert to {other}", icon=f"{other.upper()}_DATA"
        )
        frames = f"{context.scene.frame_start}–{context.scene.frame_end}"
        column.operator("catenary.bake", text=f"Bake Frames {frames}", icon="RENDER_ANIMATION")
        column.operator("catenary.apply", text="Apply", icon="CHECKMARK")
        column.operator("catenary.rebuild", text="Rebuild", icon="FILE_REFRESH")


CLASSES = (CATENARY_PT_details, CATENARY_PT_output)
