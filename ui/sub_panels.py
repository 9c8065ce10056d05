"""The sub-panels that are not filled by a source, a structure or a model."""

from itertools import islice

from bpy.types import Context, UILayout

from ..scene.data import modes, record
from ..scene.data.cable_settings import CableSettings
from ..scene.models.elastic.physics import Physics
from ..scene.sources import span_values
from ..scene.sources.structures import is_tied
from ..scene.viewport import captions
from ..scene.viewport.window import present
from ..styles import style_of
from ..styles.hung import Hung
from .base import CablePanel, paragraph

MAX_OVERRIDES_SHOWN = 30
MAX_WEIGHTS_SHOWN = 20


class CATENARY_PT_style(CablePanel):
    bl_label = "Style"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        (style := style_of(settings)).draw(layout)
        if style.has_surface and (slots := settings.cable.material_slots):
            layout.prop(slots[0], "material", text="Material")
        if not style.is_light and settings.cable.type == "MESH":
            layout.row().prop(settings.stored, "viewport_detail", expand=True)


class CATENARY_PT_hung(CablePanel):
    bl_label = "Hung Objects"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        settings.view(Hung).draw(layout)


class CATENARY_PT_sway(CablePanel):
    bl_label = "Sway and Gravity"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column(align=True)
        column.prop(settings.stored, "sway", text="Sway")
        column.prop(settings.stored, "sway_speed")
        column.prop(settings.stored, "sway_phase")
        layout.prop(settings.stored, "gravity")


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


class PhysicsPart(CablePanel):
    bl_parent_id = "CATENARY_PT_physics"
    bl_options = set()


class CATENARY_PT_weights(PhysicsPart):
    bl_label = "Weights"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        weights = settings.view(Physics).weights
        for index, weight in enumerate(islice(weights, MAX_WEIGHTS_SHOWN)):
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(weight.stored, "place")
            row.operator("catenary.remove_weight", text="", icon="X").index = index
            for name in ("mass", "object", "slides"):
                column.prop(weight.stored, name)
        if (hidden := len(weights) - MAX_WEIGHTS_SHOWN) > 0:
            layout.label(text=f"And {hidden:,} more")
        layout.operator("catenary.add_weight", icon="ADD")


class CATENARY_PT_readouts(PhysicsPart):
    bl_label = "Tension and Clearance"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        figures = record.read(settings.cable).figures
        if rows := captions.of_physics(figures, present(context.scene)):
            column = layout.box().column(align=True)
            for name, value in rows.items():
                row = column.split(factor=0.5)
                row.alert = name == "Clearance" and bool(figures.get("marks"))
                row.label(text=name)
                row.label(text=value, translate=False)
        settings.show(layout, "show_tension", "clearance_terrain", "clearance_limit", align=True)
        layout.operator("catenary.export_table", icon="EXPORT")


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


class CATENARY_PT_viewport(CablePanel):
    bl_label = "Selection and Viewport"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column()
        column.operator("catenary.select_anchors", icon="RESTRICT_SELECT_OFF")
        column.operator("catenary.copy_settings", icon="COPYDOWN")
        column = layout.column(heading="Show")
        column.prop(context.scene, "catenary_gizmos")
        column.prop(context.scene, "catenary_overlay")


OF_LOOK = (CATENARY_PT_style, CATENARY_PT_hung, CATENARY_PT_sway)
OF_LINE = (CATENARY_PT_bundle, CATENARY_PT_overrides)
OF_PHYSICS = (CATENARY_PT_weights, CATENARY_PT_readouts)
OF_USE = (CATENARY_PT_output, CATENARY_PT_simulate, CATENARY_PT_viewport)
