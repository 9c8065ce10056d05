from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..scene.export.convert import convert
from .base import CableOperator


class CATENARY_OT_convert(CableOperator):
    """Turn the selected cables from meshes into curves, or back. They keep their settings"""

    bl_idname = "catenary.convert"
    bl_label = "Convert Cable"

    output: EnumProperty(
        name="Output",
        description="The type of object to become. By default, the other one",
        items=[("MESH", "Mesh", "A live mesh"), ("CURVE", "Curve", "A live Bézier curve")],
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        if not self.properties.is_property_set("output"):
            self.output = "CURVE" if self.active(context).type == "MESH" else "MESH"
        self.for_each_selected(context, self._convert)

    def _convert(self, cable: Object) -> None:
        name, lost = cable.name, convert(cable, self.output)
        if cable.name != name:
            self.report(
                {"INFO"}, f'Named "{cable.name}", so that files which override it still open'
            )
        if lost:
            self.report({"WARNING"}, f"Dropped, as a curve cannot have them: {', '.join(lost)}")
