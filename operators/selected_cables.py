"""Does one thing to each selected cable."""

from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context

from ..scene.data.cables import is_cable
from ..scene.edit import list_edits
from ..scene.edit.copy_settings import copy_settings
from ..scene.export.apply import apply
from ..scene.models.elastic.materials import MATERIALS
from ..scene.update import callbacks
from .base import CableOperator, selected


class CATENARY_OT_apply(CableOperator):
    """Make the selected cables ordinary geometry, which stops following the anchors"""

    bl_idname = "catenary.apply"
    bl_label = "Apply Cable"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, apply)


class CATENARY_OT_rebuild(CableOperator):
    """Make the selected cables anew from their settings, dropping edits and shape keys"""

    bl_idname = "catenary.rebuild"
    bl_label = "Rebuild Cable"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.reset)


class CATENARY_OT_find_docks(CableOperator):
    """Wire the poles anew, after adding or deleting docks or parts, or turning a pole round"""

    bl_idname = "catenary.find_docks"
    bl_label = "Find Docks"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.rewire)


class CATENARY_OT_set_material(CableOperator):
    """Give the selected cables the weight, stiffness, expansion and diameter of a real one"""

    bl_idname = "catenary.set_material"
    bl_label = "Conductor or Rope"

    material: EnumProperty(
        name="Kind",
        description="The kind of cable",
        items=[
            (name, m.label, f"{m.weight} N/m, EA {m.stiffness / 1e6:g} MN")
            for name, m in MATERIALS.items()
        ],
    )

    def run(self, context: Context) -> None:
        self.for_each_selected(context, lambda cable: list_edits.set_material(cable, self.material))


class CATENARY_OT_copy_settings(CableOperator):
    """Copy the active cable's settings to the other selected cables"""

    bl_idname = "catenary.copy_settings"
    bl_label = "Copy Settings to Selected"

    shape: BoolProperty(
        name="Shape", description="The mode, its input, gravity and Physics", default=True
    )
    look: BoolProperty(
        name="Look", description="Style, material, bundle, hung objects and sway", default=True
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        if not is_cable(context.active_object):
            return super().why_not(context)
        others = (obj for obj in selected(context) if obj != context.active_object)
        return "" if any(map(is_cable, others)) else "Select the other cables first, and this last"

    def run(self, context: Context) -> None:
        source = self.active(context)
        self.for_each_selected(
            context,
            lambda cable: copy_settings(source, cable, self.shape, self.look),
            with_active=False,
        )
