from bpy.props import StringProperty
from bpy.types import Context

from ..scene.update import dependents
from .base import CatenaryOperator, chosen, selected
from .selecting import select_visible


class CATENARY_OT_select_cables(CatenaryOperator):
    """Select the cables that hang from the selected objects"""

    bl_idname = "catenary.select_cables"
    bl_label = "Select Cables"

    name: StringProperty(description="Only the cable of this name", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if context.active_object or selected(context) else "Select an anchor"

    def run(self, context: Context) -> None:
        cables = [c for c in dependents.cables_on(chosen(context)) if self.name in ("", c.name)]
        select_visible(cables, "No visible cable hangs from the selection")
