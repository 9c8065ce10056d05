from bpy.props import EnumProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.edit import makers
from ..scene.update import messages
from .base import AddOperator, selected


class CATENARY_OT_add_structure(AddOperator):
    """Build a spider web, an overhead line or a bridge between the selected objects"""

    bl_idname = "catenary.add_structure"
    bl_label = "Add Structure"

    structure: EnumProperty(
        name="Structure",
        description="What to build",
        items=[
            ("WEB", "Spider Web", "Between three objects or more"),
            ("OVERHEAD", "Overhead Line", "Along a row of poles"),
            ("BRIDGE", "Bridge", "From the top of one tower to the next"),
        ],
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more"

    def run(self, context: Context) -> None:
        given = {
            "structure": self.structure,
            "route": "LOOP" if self.structure == "WEB" else "PATH",
        }
        anchors = makers.without_pole_parts(selected(context))
        anchors = makers.in_route_order(anchors, context.active_object, given["route"])
        name = {"OVERHEAD": "Overhead Line"}.get(self.structure, self.structure.title())
        selection.select(made := makers.through_anchors(anchors, None, name, "MESH", given))
        if warning := messages.warning(made):
            self.report({"WARNING"}, warning)
