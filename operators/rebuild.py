from bpy.types import Context

from ..scene.update import callbacks
from .base import CableOperator


class CATENARY_OT_rebuild(CableOperator):
    """Make the selected cables anew from their settings, dropping edits and shape keys"""

    bl_idname = "catenary.rebuild"
    bl_label = "Rebuild Cable"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.reset)
