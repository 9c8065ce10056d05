"""Cables from the selection in Edit Mode."""

from typing import Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Object

from ..scene import limits, makers
from ..scene.cables import is_cable
from ..scene.modes import MODES
from ..scene.shared_properties import shared
from ..scene.viewport import mesh_selection
from ..solver import CatenaryError
from .maker import ONCE, MakerOperator


def _edited(context: Any) -> list[Any]:
    return [thing for thing in context.objects_in_mode_unique_data if not is_cable(thing)]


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


class CATENARY_OT_add_between_vertices(EditModeMaker):
    """Hang a live cable through the selected vertices"""

    bl_idname = "catenary.add_between_vertices"
    bl_label = "Hang Cable between Vertices"

    route: shared("route", **ONCE)

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = sum(thing.data.total_vert_sel for thing in _edited(context))
        return "" if count >= 2 else "Select two vertices or more"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = mesh_selection.vertices(_edited(context), self.route)
        return self.hang(anchors, settings | {"route": self.route})

    def draw_source(self, layout: Any) -> None:
        layout.prop(self, "route")


class CATENARY_OT_add_between_faces(EditModeMaker):
    """Hang a mass of cables between two groups of selected faces"""

    bl_idname = "catenary.add_between_faces"
    bl_label = "Hang Cables between Faces"

    count: IntProperty(
        name="Count",
        description="The number of cables",
        default=20,
        min=1,
        max=limits.MAX_ANCHORS // 2,
        soft_max=200,
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = sum(thing.data.total_face_sel for thing in _edited(context))
        return "" if count >= 2 else "Select two groups of faces"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        anchors = mesh_selection.between_faces(_edited(context), self.count, self.seed)
        if self.mode in ("FACTOR", "SAG"):
            name = MODES[self.mode].setting
            spread = self.slack_variation, self.count, self.seed
            settings[name] = mesh_selection.varied(settings[name], *spread)
        return self.hang(anchors, settings | {"route": "PAIRS"})

    def draw_source(self, layout: Any) -> None:
        for name in ("count", "seed", "slack_variation"):
            layout.prop(self, name)
