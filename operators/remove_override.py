from bpy.props import IntProperty
from bpy.types import Context

from ..scene.edit import list_edits
from .base import CableOperator


class CATENARY_OT_remove_override(CableOperator):
    """Have spans follow the cable's shape input again"""

    bl_idname = "catenary.remove_override"
    bl_label = "Remove Span Overrides"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Override",
        description="Its place in the list. By default, all are removed",
        min=0,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        given = self.properties.is_property_set("index")
        list_edits.remove_override(self.active(context), self.index if given else None)
