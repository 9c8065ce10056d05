from bpy.types import Context

from ..scene.update import callbacks
from .base import CableOperator


class CATENARY_OT_find_docks(CableOperator):
    """Wire the poles anew, after adding or deleting docks or parts, or turning a pole round"""

    bl_idname = "catenary.find_docks"
    bl_label = "Find Docks"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.rewire)
