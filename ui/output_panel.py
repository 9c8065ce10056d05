"""The Output panel: Bake, Make Game Mesh and Apply, and a menu of the rarer commands."""

from bpy.types import Context, Menu, Object, UILayout

from ..scene.appearance import review
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.cables import is_readable
from ..scene.sources.structures import is_network
from ..scene.update import watch
from ..scene.viewport.window import present
from ..styles import limits, style_of
from .base import CablePanel, paragraph


class CATENARY_PT_output(CablePanel):
    bl_label = "Output"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        if kept := review.kept_triangles(settings.cable):
            _draw_lost_instances(context, layout.box(), settings, kept)
        column = layout.column()
        draw_bake(column, settings.cable)
        column.operator("catenary.make_game_mesh", icon="MESH_ICOSPHERE")
        column.operator("catenary.apply", icon="CHECKMARK")
        column.menu(CATENARY_MT_more_output.__name__)

        column = layout.column()
        if settings.cable.type == "MESH":
            column.prop(settings.stored, "vertex_colour")
        if review.read(settings.cable).triangles:
            column.prop(settings.stored, "instances")
        column = layout.column(heading="Show")
        column.prop(context.scene, "catenary_gizmos")
        column.prop(context.scene, "catenary_overlay")


class CATENARY_MT_more_output(Menu):
    bl_label = "More"
    bl_description = "Render farms, standalone copies, simulations, rigs and other commands"

    def draw(self, context: Context) -> None:
        if not is_readable(cable := context.active_object):
            return
        layout, settings = present(self.layout), settings_of(cable)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("catenary.check_farm", icon="NETWORK_DRIVE")
        layout.operator("catenary.to_nodes", icon="GEOMETRY_NODES")
        if not (is_network(settings) or style_of(settings).is_arch):
            layout.separator()
            layout.operator("catenary.to_rigid_bodies", icon="RIGID_BODY")
            layout.operator("catenary.to_cloth", icon="MOD_CLOTH")
            layout.operator("catenary.to_armature", icon="ARMATURE_DATA")
            layout.operator("catenary.pose_bones", icon="POSE_HLT")
        layout.separator()
        layout.operator("catenary.select_anchors", icon="RESTRICT_SELECT_OFF")
        layout.operator("catenary.copy_settings", icon="COPYDOWN")
        layout.separator()
        if cable.type == "MESH":
            layout.operator("catenary.convert", text="Convert to Curve", icon="CURVE_DATA")
        else:
            layout.operator("catenary.convert", text="Convert to Mesh", icon="MESH_DATA")
        layout.operator("catenary.rebuild", icon="FILE_REFRESH")


def _draw_lost_instances(
    context: Context, layout: UILayout, settings: CableSettings, kept: int
) -> None:
    """Warn of the instances that exporters would lose, and offer to make them real."""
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
        options = bake.note.inertia
        how = ", as a loop" if options.get("loop") else ", with inertia" * bool(options)
        layout.label(text=f"Baked {first}–{last}{how}")
    row = layout.row(align=True)
    row.operator_context = "INVOKE_DEFAULT"
    row.operator("catenary.bake", text="Bake...", icon="RENDER_ANIMATION")
    if bake:
        row.operator("catenary.unbake")
