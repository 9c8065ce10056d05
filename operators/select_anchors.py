from bpy.types import Context

from ..scene.data.cables import is_cable
from ..scene.update import dependents
from .base import CatenaryOperator, chosen, selected
from .selecting import select_visible


class CATENARY_OT_select_anchors(CatenaryOperator):
    """Select the anchors, poles or guides of the selected cables"""

    bl_idname = "catenary.select_anchors"
    bl_label = "Select Anchors"

    @classmethod
    def why_not(cls, context: Context) -> str:
        is_ready = is_cable(context.active_object) or any(map(is_cable, selected(context)))
        return "" if is_ready else "Select a cable"

    def run(self, context: Context) -> None:
        cables = filter(is_cable, chosen(context))
        anchors = [anchor for cable in cables for anchor in dependents.anchors_of(cable)]
        select_visible(anchors, "No visible object holds these cables")
