"""What can be made from a cable."""

from bpy.types import Context, UILayout

from ..scene.data.cable_settings import CableSettings
from .base import CablePanel


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column()
        if settings.cable.type == "MESH":
            column.operator("catenary.convert", text="Convert to Curve", icon="CURVE_DATA")
        else:
            column.operator("catenary.convert", text="Convert to Mesh", icon="MESH_DATA")
        frames = f"{context.scene.frame_start}–{context.scene.frame_end}"
        column.operator("catenary.bake", text=f"Bake Frames {frames}", icon="RENDER_ANIMATION")
        column.operator("catenary.apply", text="Apply", icon="CHECKMARK")
        column.operator("catenary.rebuild", text="Rebuild", icon="FILE_REFRESH")
        column.separator()
        column.operator("catenary.make_game_mesh", icon="MESH_ICOSPHERE")
        column.prop(settings.stored, "vertex_colour")


class CATENARY_PT_simulate(CablePanel):
    bl_label = "Simulate and Rig"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column()
        column.operator("catenary.to_rigid_bodies", text="To Rigid Bodies", icon="RIGID_BODY")
        column.operator("catenary.to_cloth", text="To Cloth", icon="MOD_CLOTH")
        column.operator("catenary.to_armature", text="To Armature", icon="ARMATURE_DATA")
        column.operator("catenary.pose_bones", icon="POSE_HLT")


CLASSES = (CATENARY_PT_output, CATENARY_PT_simulate)
