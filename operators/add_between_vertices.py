from typing import Any

from bpy.types import Context, Object

from ..scene.data.shared_properties import shared
from ..scene.viewport import mesh_selection
from .edit_mode import EditModeMaker, edited
from .maker import ONCE


class CATENARY_OT_add_between_vertices(EditModeMaker):
    """Hang a live cable through the selected vertices"""

    bl_idname = "catenary.add_between_vertices"
    bl_label = "Hang Cable between Vertices"

    route: shared("route", **ONCE)

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = sum(obj.data.total_vert_sel for obj in edited(context))
        return "" if count >= 2 else "Select two vertices or more"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = mesh_selection.vertices(edited(context), self.route)
        return self.hang(anchors, settings | {"route": self.route})

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "route")
