from bpy.props import IntProperty
from bpy.types import Context

from ..scene.edit import list_edits
from .base import CableOperator


class CATENARY_OT_remove_weight(CableOperator):
    """Take this weight off the cable"""

    bl_idname = "catenary.remove_weight"
    bl_label = "Remove Weight"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(description="Its place in the list", min=0)

    def run(self, context: Context) -> None:
        list_edits.remove_weight(self.active(context), self.index)
