"""Selects a cable's anchors, or an anchor's cables."""

from bpy.props import StringProperty
from bpy.types import Context, Object

from ..scene.data import selection
from ..scene.data.cables import is_cable
from ..scene.update import dependents
from ..solver import CatenaryError
from .base import CatenaryOperator, chosen, selected


def _select_visible(things: list[Object], otherwise: str) -> None:
    shown = [obj for obj in things if obj.visible_get() and not obj.hide_select]
    if not shown:
        raise CatenaryError(otherwise)
    selection.select(shown[-1], shown)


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
        _select_visible(anchors, "No visible object holds these cables")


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
        _select_visible(cables, "No visible cable hangs from the selection")
