from typing import Any

from bpy.types import Context, Object

from ..scene.edit import makers
from ..scene.sources.guide_edges import GUIDE_TYPES
from .base import selected
from .maker import MakerOperator


class CATENARY_OT_add_spans(MakerOperator):
    """Hang a span where each edge of the selected objects is now, without following them"""

    bl_idname = "catenary.add_spans"
    bl_label = "Add Catenary on Fixed Spans"

    @classmethod
    def why_not(cls, context: Context) -> str:
        usable = any(obj.type in GUIDE_TYPES for obj in selected(context))
        return "" if usable else "Select meshes or curves whose edges are the spans"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        guides = [obj for obj in selected(context) if obj.type in GUIDE_TYPES]
        return makers.from_arrays(*makers.edges_of(guides), "Cable", self.output, settings)
