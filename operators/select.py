"""From cables to their anchors, and back."""

from bpy.props import StringProperty
from bpy.types import Context, Object

from ..scene import relations, selection
from ..scene.cables import is_cable
from ..solver import CatenaryError
from .base import CatenaryOperator, selected


def _chosen(context: Context) -> list[Object]:
    return [thing for thing in dict.fromkeys((context.active_object, *selected(context))) if thing]


def _select(things: list[Object], otherwise: str) -> None:
    shown = [thing for thing in things if thing.visible_get() and not thing.hide_select]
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
        cables = filter(is_cable, _chosen(context))
        anchors = [anchor for cable in cables for anchor in relations.anchors_of(cable)]
        _select(anchors, "No visible object holds these cables")


class CATENARY_OT_select_cables(CatenaryOperator):
    """Select the cables that hang from the selected objects"""

    bl_idname = "catenary.select_cables"
    bl_label = "Select Cables"

    name: StringProperty(description="Only the cable of this name", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if context.active_object or selected(context) else "Select an anchor"

    def run(self, context: Context) -> None:
        cables = [c for c in relations.cables_on(_chosen(context)) if self.name in ("", c.name)]
        _select(cables, "No visible cable hangs from the selection")
