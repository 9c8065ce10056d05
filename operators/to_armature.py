from bpy.props import BoolProperty, IntProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.export.simulations import armature
from .handover import KEYED, STAYS, Handover, scene_frames


class CATENARY_OT_to_armature(Handover):
    """Make bones along the active cable, and a skinned mesh in its style"""

    bl_idname = "catenary.to_armature"
    bl_label = "Cable to Armature"

    bones: IntProperty(name="Bones", description="In each span", default=20, min=1, soft_max=100)
    keyed: BoolProperty(**KEYED)

    def run(self, context: Context) -> None:
        selection.select(armature.make(self.active(context), self.bones, scene_frames(self.keyed)))
        self.report({"INFO"}, STAYS)
