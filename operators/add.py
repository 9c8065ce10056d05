from typing import Any

from bpy.types import Context, Object

from ..scene import create
from .base import selected
from .maker import MakerOperator


class CATENARY_OT_add(MakerOperator):
    """Hang a live cable between two selected objects. The active one is its end"""

    bl_idname = "catenary.add"
    bl_label = "Add Catenary"

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = len(selected(context))
        return (
            "" if count == 2 else f"Select two objects to hang a cable between ({count} selected)"
        )

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = sorted(selected(context), key=lambda o: (o == context.active_object, o.name))
        return create.through_anchors(anchors, "Cable", self.output, settings)
