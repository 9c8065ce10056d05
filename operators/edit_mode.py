"""The commands that hang cables from the vertices or faces that are selected in Edit Mode."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Object, UILayout

from ..scene.data import limits
from ..scene.data.cable_settings import CableSettings
from ..scene.data.cables import is_cable, mesh_of
from ..scene.data.modes import MODES
from ..scene.edit import makers
from ..scene.edit.anchor_list import Anchor
from ..scene.sources.anchors import ListSource
from ..scene.viewport import mesh_selection
from ..solver import CatenaryError
from .maker import MakerOperator

# The modes whose value can differ from cable to cable, and still suit any two anchors.
_VARIED_MODES = ("FACTOR", "SAG")


def _edited(context: Context) -> list[Object]:
    return [obj for obj in context.objects_in_mode_unique_data or () if not is_cable(obj)]


@contextmanager
def leaving_edit_mode() -> Iterator[None]:
    """Switch to Object Mode, and back to Edit Mode only if a `CatenaryError` is raised.

    An object must not be added in Edit Mode, whose undo steps do not record it.
    """
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    except CatenaryError:
        bpy.ops.object.mode_set(mode="EDIT")
        raise


class EditModeMaker(MakerOperator):
    """The base of operators that read their anchors in Edit Mode."""

    blender_mode = "EDIT_MESH"

    def hang(self, anchors: list[Anchor], settings: dict[str, object]) -> Object:
        """Make the cable, in Object Mode."""
        with leaving_edit_mode():
            return makers.through_anchors(anchors, False, "Cable", self.output, settings)


class CATENARY_OT_add_between_vertices(EditModeMaker):
    """Hang a live cable through the selected vertices"""

    bl_idname = "catenary.add_between_vertices"
    bl_label = "Hang between Vertices"
    takes = ("route",)
    has_route = False

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = sum(mesh_of(obj).total_vert_sel for obj in _edited(context))
        return "" if count >= 2 else "Select two vertices or more"

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        anchors = mesh_selection.vertices(_edited(context), self.value(ListSource.route))
        self.has_route = len(anchors) > 2
        return self.hang(anchors, settings | self.given("route"))

    def draw_source(self, layout: UILayout) -> None:
        if self.has_route:
            layout.prop(self, "route")


class CATENARY_OT_add_between_faces(EditModeMaker):
    """Hang a mass of cables between two groups of selected faces"""

    bl_idname = "catenary.add_between_faces"
    bl_label = "Hang between Faces"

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
        count = sum(mesh_of(obj).total_face_sel for obj in _edited(context))
        return "" if count >= 2 else "Select two groups of faces"

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        seed = self.value(CableSettings.seed)
        anchors = mesh_selection.between_faces(_edited(context), self.count, seed)
        if self.mode in _VARIED_MODES:
            name = MODES[self.mode].setting
            spread = self.value(CableSettings.slack_variation), self.count, seed
            settings[name] = mesh_selection.varied(getattr(self, name), *spread)
        return self.hang(anchors, settings | {"route": "PAIRS"})

    def draw_source(self, layout: UILayout) -> None:
        layout.prop(self, "count")
        layout.prop(self, "seed")
        if self.mode in _VARIED_MODES:
            layout.prop(self, "slack_variation")
