from bpy.props import EnumProperty
from bpy.types import Context

from ..scene.edit import list_edits
from ..scene.models.elastic.materials import MATERIALS
from .base import CableOperator


class CATENARY_OT_set_material(CableOperator):
    """Give the selected cables the weight, stiffness, expansion and diameter of a real one"""

    bl_idname = "catenary.set_material"
    bl_label = "Cable Material"

    material: EnumProperty(
        name="Material",
        description="The kind of cable",
        items=[
            (name, m.label, f"{m.weight} N/m, EA {m.stiffness / 1e6:g} MN")
            for name, m in MATERIALS.items()
        ],
    )

    def run(self, context: Context) -> None:
        self.for_each_selected(context, lambda cable: list_edits.set_material(cable, self.material))
