from bpy.props import IntProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.export.simulations import cloth
from .handover import Handover


class CATENARY_OT_to_cloth(Handover):
    """Make a pinned line of cloth that starts at rest in the active cable's shape"""

    bl_idname = "catenary.to_cloth"
    bl_label = "Cable to Cloth"

    segments: IntProperty(
        name="Segments", description="In each span", default=32, min=2, soft_max=128
    )

    def run(self, context: Context) -> None:
        selection.select(cloth.make(cable := self.active(context), self.segments))
        self.announce(cable)
