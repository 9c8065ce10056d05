from typing import Any

from bpy.types import Context, Object

from ..scene.edit import makers
from ..scene.sources.guide_edges import GUIDE_TYPES
from .base import selected
from .maker import MakerOperator


class CATENARY_OT_add_along(MakerOperator):
    """Hang a span on every edge of the active mesh or curve. Another selected object is the pole"""

    bl_idname = "catenary.add_along"
    bl_label = "Add Catenary Along Guide"
    takes = ("max_span",)

    @classmethod
    def why_not(cls, context: Context) -> str:
        guide = context.active_object
        if guide is None or guide.type not in GUIDE_TYPES or not guide.select_get():
            return "Select a mesh or curve to be the guide"
        return "Select one pole at most, then the guide" if len(_poles(context)) > 1 else ""

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        pole = next(iter(_poles(context)), None)
        settings |= self.given("max_span")
        return makers.along_guide(context.active_object, pole, None, "Cable", self.output, settings)

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "max_span")


def _poles(context: Context) -> list[Object]:
    """A pole may be selected together with its children."""
    others = set(selected(context)) - {context.active_object}
    return [obj for obj in others if obj and obj.parent not in others]
