"""What can be made from a cable, and what the viewport shows of it."""

from bpy.types import Context, Object, UILayout

from ..scene.appearance import review
from ..scene.data.cable_settings import CableSettings
from ..scene.sources.structures import is_tied
from ..scene.update import watch
from ..styles import limits, style_of
from .base import CablePanel, paragraph, section


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        if kept := review.kept_triangles(settings.cable):
            _draw_offer(context, layout.box(), settings, kept)
        column = layout.column()
        if settings.cable.type == "MESH":
            column.operator("catenary.convert", text="Convert to Curve", icon="CURVE_DATA")
        else:
            column.operator("catenary.convert", text="Convert to Mesh", icon="MESH_DATA")
        column.operator("catenary.apply", text="Apply", icon="CHECKMARK")
        column.operator("catenary.rebuild", text="Rebuild", icon="FILE_REFRESH")

        column = section(layout, "Shots and Engines")
        draw_bake(column, settings.cable)
        column.operator("catenary.check_farm", icon="NETWORK_DRIVE")
        column.operator("catenary.to_nodes", icon="GEOMETRY_NODES")
        column.operator("catenary.make_game_mesh", icon="MESH_ICOSPHERE")
        column.prop(settings.stored, "vertex_colour")
        if review.read(settings.cable).triangles:
            column.prop(settings.stored, "instances")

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


def _draw_offer(context: Context, layout: UILayout, settings: CableSettings, kept: int) -> None:
    paragraph(context, layout, f"FBX, USD and Alembic would lose {kept:,} triangles of instances")
    if kept <= limits.MAX_REAL_TRIANGLES:
        layout.use_property_split = False
        layout.prop_enum(settings.stored, "instances", "REAL")
    else:
        paragraph(context, layout, "They are too many to make real. Export it in parts")


def draw_bake(layout: UILayout, active: Object) -> None:
    """Draw the buttons for the bake that the active object has, or is."""
    bake = watch.bake_of(active)
    if bake and bake.note.frames:
        first, last = bake.note.frames
        how = (
            ", as a loop"
            if (told := bake.note.inertia).get("loop")
            else ", with inertia" * bool(told)
        )
        layout.label(text=f"Baked {first}–{last}{how}")
    row = layout.row(align=True)
    row.operator_context = "INVOKE_DEFAULT"
    row.operator("catenary.bake", text="Rebake..." if bake else "Bake...", icon="RENDER_ANIMATION")
    if bake:
        row.operator("catenary.unbake", text="Unbake")
