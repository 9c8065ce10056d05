from bpy.props import IntProperty
from bpy.types import Context

from ..scene.edit import list_edits
from .base import CableOperator


class CATENARY_OT_add_override(CableOperator):
    """Give one span of the active cable a shape input of its own"""

    bl_idname = "catenary.add_override"
    bl_label = "Override a Span"
    bl_options = {"UNDO"}

    span: IntProperty(
        name="Span",
        description="Its number, from 0. By default, the first that has no override",
        min=0,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        given = self.properties.is_property_set("span")
        list_edits.add_override(self.active(context), self.span if given else None)
