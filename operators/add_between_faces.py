from typing import Any

from bpy.props import IntProperty
from bpy.types import Context, Object

from ..scene.data import limits
from ..scene.data.cable_settings import CableSettings
from ..scene.data.modes import MODES
from ..scene.viewport import mesh_selection
from .edit_mode import EditModeMaker, edited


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
        count = sum(obj.data.total_face_sel for obj in edited(context))
        return "" if count >= 2 else "Select two groups of faces"

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        seed = self.value(CableSettings.seed)
        anchors = mesh_selection.between_faces(edited(context), self.count, seed)
        if self.mode in ("FACTOR", "SAG"):
            name = MODES[self.mode].setting
            spread = self.value(CableSettings.slack_variation), self.count, seed
            settings[name] = mesh_selection.varied(settings[name], *spread)
        return self.hang(anchors, settings | {"route": "PAIRS"})

    def draw_source(self, layout: Any) -> None:
        for name in ("count", "seed", "slack_variation"):
            layout.prop(self, name)
