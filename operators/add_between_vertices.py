from typing import Any

from bpy.types import Context, Object

from ..scene.sources.anchors import Listed
from ..scene.viewport import mesh_selection
from .edit_mode import EditModeMaker, edited


class CATENARY_OT_add_between_vertices(EditModeMaker):
    """Hang a live cable through the selected vertices"""

    bl_idname = "catenary.add_between_vertices"
    bl_label = "Hang Cable between Vertices"
    takes = ("route",)

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = sum(obj.data.total_vert_sel for obj in edited(context))
        return "" if count >= 2 else "Select two vertices or more"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = mesh_selection.vertices(edited(context), self.value(Listed.route))
        return self.hang(anchors, settings | self.given("route"))

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "route")
