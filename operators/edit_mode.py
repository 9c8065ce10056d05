"""What the operators that hang from the selection in Edit Mode have in common."""

from typing import Any

import bpy
from bpy.types import Object

from ..scene.data.cables import is_cable
from ..scene.edit import makers
from ..solver import CatenaryError
from .maker import MakerOperator


def edited(context: Any) -> list[Any]:
    return [obj for obj in context.objects_in_mode_unique_data if not is_cable(obj)]


class EditModeMaker(MakerOperator):
    blender_mode = "EDIT_MESH"

    def hang(self, anchors: list[Any], settings: dict[str, Any]) -> Object:
        """Edit Mode's undo knows nothing of new objects, so it is left first."""
        bpy.ops.object.mode_set(mode="OBJECT")
        try:
            return makers.through_anchors(anchors, False, "Cable", self.output, settings)
        except CatenaryError:
            bpy.ops.object.mode_set(mode="EDIT")
            raise
