from bpy.types import Context

from ..scene.export.apply import apply
from .base import CableOperator


class CATENARY_OT_apply(CableOperator):
    """Make the selected cables ordinary geometry, which stops following the anchors"""

    bl_idname = "catenary.apply"
    bl_label = "Apply Cable"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, apply)
