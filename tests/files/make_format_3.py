"""How format_3.blend was made, on Blender 4.2: the scene of format 2, and what is new."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_2.py")))
for number, name in enumerate(("Bunting", "Tied Bundle", "Vine", "Power Cord", "Hose")):
    api.apply_preset(api.hang((0, 60, number), (1, 60, number), name=name), name)
guide = bpy.data.objects.new("Street", bpy.data.meshes.new("Street"))
guide.data.from_pydata([(0, 80, 0), (20, 80, 0)], [(0, 1)], [])
bpy.context.scene.collection.objects.link(guide)
api.hang_along(guide, "WOODEN", name="On Poles")
model = api.add_pole("WOODEN", (0, 90, 0))
model.scale = 0.05, 0.05, -0.05
paints = [bpy.data.materials.new(name) for name in ("First", "Second")]
far = [(678005.22 + 30 * number, 5545531.34, 9) for number in range(3)]
api.hang(*far, length=30.05, material=paints, end_piece=model, name="Mapped")
bpy.ops.object.select_all(action="DESELECT")
bpy.context.scene.cursor.location = 0, 100, 0
bpy.ops.catenary.add_at_cursor()
bpy.context.object.name = "Movable"
bpy.context.object.catenary.scale_object = guide
swung, alone = (
    api.hang((0, -5, 0), bpy.data.objects["Mesh"].catenary.anchors[1].object, length=14, name=name)
    for name in ("Swung", "Alone")
)
api.bake(swung, 1, 5, inertia=True, damping=2)
api.to_nodes(alone)
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_3.blend")), compress=True
)
