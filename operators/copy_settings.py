from bpy.props import BoolProperty
from bpy.types import Context

from ..scene.data.cables import is_cable
from ..scene.edit.copy_settings import copy_settings
from .base import CableOperator, selected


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
