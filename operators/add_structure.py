from bpy.props import EnumProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.edit import makers
from ..scene.sources.structures import STRUCTURES
from ..scene.update import messages
from .base import AddOperator, selected


class CATENARY_OT_add_structure(AddOperator):
    """Build a spider web, an overhead line or a bridge between the selected objects"""

    bl_idname = "catenary.add_structure"
    bl_label = "Add Structure"

    @classmethod
    def declared_properties(cls) -> dict[str, object]:
        items = [(name, k.label, k.description) for name, k in STRUCTURES.items() if k.is_tied]
        return {
            "structure": EnumProperty(name="Structure", description="What to build", items=items)
        }

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more"

    def run(self, context: Context) -> None:
        given = self.given("structure")
        kind = STRUCTURES[str(given["structure"])]
        given["route"] = kind.route_of_new
        anchors = makers.without_pole_parts(selected(context))
        anchors = makers.in_route_order(anchors, context.active_object, kind.route_of_new)
        name = kind.label.removeprefix("Spider ")
        selection.select(made := makers.through_anchors(anchors, None, name, "MESH", given))
        if warning := messages.warning(made):
            self.report({"WARNING"}, warning)
