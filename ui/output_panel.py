"""What can be made from a cable."""

from typing import Any

from .base import CablePanel


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"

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
        column.separator()
        column.operator("catenary.make_game_mesh", icon="MESH_ICOSPHERE")
        column.prop(settings, "vertex_colour")
        column.prop(settings, "always_uvs")


class CATENARY_PT_simulate(CablePanel):
    bl_label = "Simulate and Rig"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        column = layout.column()
        column.operator("catenary.to_rigid_bodies", text="To Rigid Bodies", icon="RIGID_BODY")
        column.operator("catenary.to_cloth", text="To Cloth", icon="MOD_CLOTH")
        column.operator("catenary.to_armature", text="To Armature", icon="ARMATURE_DATA")
        column.operator("catenary.pose_bones", icon="POSE_HLT")


CLASSES = (CATENARY_PT_output, CATENARY_PT_simulate)
