"""What can be made from a cable, and what the viewport shows of it."""

from bpy.types import Context, UILayout

from ..scene.data.cable_settings import CableSettings
from ..scene.sources.structures import is_tied
from ..scene.viewport.window import present
from ..styles import style_of
from .base import CablePanel, section


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column()
        if settings.cable.type == "MESH":
            column.operator("catenary.convert", text="Convert to Curve", icon="CURVE_DATA")
        else:
            column.operator("catenary.convert", text="Convert to Mesh", icon="MESH_DATA")
        scene = present(context.scene)
        frames = f"{scene.frame_start}–{scene.frame_end}"
        column.operator("catenary.bake", text=f"Bake Frames {frames}", icon="RENDER_ANIMATION")
        column.operator("catenary.apply", text="Apply", icon="CHECKMARK")
        column.operator("catenary.rebuild", text="Rebuild", icon="FILE_REFRESH")
        column.operator("catenary.make_game_mesh", icon="MESH_ICOSPHERE")
        column.prop(settings.stored, "vertex_colour")

        if not (is_tied(settings) or style_of(settings).stands):
            column = section(layout, "Simulate and Rig")
            column.operator("catenary.to_rigid_bodies", text="To Rigid Bodies", icon="RIGID_BODY")
            column.operator("catenary.to_cloth", text="To Cloth", icon="MOD_CLOTH")
            column.operator("catenary.to_armature", text="To Armature", icon="ARMATURE_DATA")
            column.operator("catenary.pose_bones", icon="POSE_HLT")

        column = section(layout, "Selection and Viewport")
        column.operator("catenary.select_anchors", icon="RESTRICT_SELECT_OFF")
        column.operator("catenary.copy_settings", icon="COPYDOWN")
        column = layout.column(heading="Show")
        column.prop(context.scene, "catenary_gizmos")
        column.prop(context.scene, "catenary_overlay")
