from typing import Any

import bpy
from bpy.types import Context, Object
from mathutils import Vector

from ..scene.data.context import EvalContext, with_context
from ..scene.edit import makers
from ..solver import CatenaryError
from .base import selected
from .maker import MakerOperator

SPAN_METRES = 4


class CATENARY_OT_add_at_cursor(MakerOperator):
    """Hang a cable at the 3D cursor, making the empties that the selection lacks"""

    bl_idname = "catenary.add_at_cursor"
    bl_label = "Add Catenary at Cursor"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "Select one object, or none" if len(selected(context)) > 1 else ""

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors, evaluation = selected(context), EvalContext()
        cursor, step = (
            evaluation.scene.cursor.location,
            Vector((SPAN_METRES / evaluation.metres_per_unit, 0, 0)),
        )
        if not anchors:
            places = [cursor - step / 2, cursor + step / 2]
        elif with_context(lambda evaluation: evaluation.matrix(anchors[0])).translation == cursor:
            places = [cursor + step]  # A cable of no length would look like a failure.
        else:
            places = [cursor]
        empties = [makers.new_empty(place) for place in places]
        try:
            return makers.through_anchors(anchors + empties, False, "Cable", self.output, settings)
        except CatenaryError:
            bpy.data.batch_remove(empties)
            raise
