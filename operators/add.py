from typing import Any

from bpy.props import BoolProperty
from bpy.types import Context, Object

from ..scene.edit import makers
from ..scene.sources.anchors import Listed
from .base import selected
from .maker import MakerOperator


class CATENARY_OT_add(MakerOperator):
    """Hang a live cable through the selected objects, ending at the active one"""

    bl_idname = "catenary.add"
    bl_label = "Add Catenary"
    takes = ("route",)

    use_docks: BoolProperty(
        name="Use Docks",
        description="If every selected object has child empties, wire those to each other",
        default=True,
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = len(selected(context))
        return (
            ""
            if count >= 2
            else f"Select two objects or more to hang a cable from ({count} selected)"
        )

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = (
            makers.without_pole_parts(selected(context)) if self.use_docks else selected(context)
        )
        settings["route"] = route = self.value(Listed.route)
        anchors = makers.in_route_order(anchors, context.active_object, route)
        use_docks = None if self.use_docks else False
        return makers.through_anchors(anchors, use_docks, "Cable", self.output, settings)

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "route")
        layout.prop(self, "use_docks")
