from typing import Any

from bpy.props import EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Object

from ..scene.data import selection
from ..scene.data.cables import mesh_of
from ..scene.data.context import EvalContext
from ..scene.data.mesh_arrays import triangles
from ..scene.export import game_mesh
from .handover import Handover


class CATENARY_OT_make_game_mesh(Handover):
    """Make a plain, light copy of each selected cable for a game engine. The live cable stays"""

    bl_idname = "catenary.make_game_mesh"
    bl_label = "Make Game Mesh"

    limit: EnumProperty(
        name="Limit",
        description="What decides how fine the mesh is",
        items=[
            ("TOLERANCE", "Tolerance", "As few triangles as keep it this near the true shape", 0),
            ("TRIANGLES", "Triangles", "As fine as this many triangles allow", 1),
        ],
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far the surface may be from the true one",
        default=game_mesh.DEFAULT_TOLERANCE_METRES,
        min=1e-6,
        step=0.1,
        precision=4,
        unit="LENGTH",
    )
    triangles: IntProperty(
        name="Triangles", description="The most triangles for each cable", default=2000, min=1
    )

    def run(self, context: Context) -> None:
        is_set = self.properties.is_property_set
        if is_set("triangles", ghost=False) and not is_set("limit", ghost=False):
            self.limit = "TRIANGLES"
        if not is_set("tolerance"):
            self.tolerance = game_mesh.DEFAULT_TOLERANCE_METRES / EvalContext().metres_per_unit
        limit = {self.limit.lower(): getattr(self, self.limit.lower())}
        made: list[Object] = []
        self.for_each_selected(context, lambda cable: made.append(game_mesh.make(cable, **limit)))
        selection.select(made[0], made)
        count = sum(triangles(mesh_of(thing)) for thing in made)
        self.report({"INFO"}, f"{count:,} triangles")

    def draw(self, _: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.row().prop(self, "limit", expand=True)
        layout.prop(self, self.limit.lower())
