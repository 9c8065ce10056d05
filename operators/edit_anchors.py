from bpy.props import EnumProperty
from bpy.types import Context

from ..scene.data.cable_settings import settings_of
from ..scene.edit import list_edits
from ..scene.sources import source_of
from .base import CableOperator, selected


class CATENARY_OT_edit_anchors(CableOperator):
    """Add, remove or reorder the anchors of the active cable"""

    bl_idname = "catenary.edit_anchors"
    bl_label = "Edit Anchors"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(
        name="Action",
        description="What to do",
        items=[
            ("ADD", "Add", "Add the other selected objects after this anchor, or else a new empty"),
            ("REMOVE", "Remove", "Take this anchor off the cable. Its object stays"),
            ("UP", "Up", "Move this anchor towards the start"),
            ("DOWN", "Down", "Move this anchor towards the end"),
        ],
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        if reason := super().why_not(context):
            return reason
        if cls.active(context).override_library:
            return "The list of a library override can be changed only in its own file"
        has_list = source_of(settings_of(cls.active(context))).has_anchor_list
        return "" if has_list else "This cable has no list of anchors"

    def run(self, context: Context) -> None:
        cable = self.active(context)
        if self.action == "ADD":
            listed = {cable, *(anchor.object for anchor in settings_of(cable).anchors)}
            list_edits.insert_anchors(cable, [o for o in selected(context) if o not in listed])
        elif self.action == "REMOVE":
            list_edits.remove_anchor(cable)
        else:
            list_edits.move_anchor(cable, -1 if self.action == "UP" else 1)
