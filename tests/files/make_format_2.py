"""How format_2.blend was made, on Blender 4.2: the scene of format 1, and what is new."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_1.py")))
api.hang((0, 0, 9), (2, 0, 9), style="ROPE", viewport_detail="LOW", name="Low")
socket, eyelet = api.Anchor((0, 0, 12), direction=(0, 0, 1)), api.Anchor((2, 0, 12), slides=True)
api.hang(socket, eyelet, (5, 1, 12), length_factor=0.2, name="Stiff")
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 40, 0))
end = bpy.data.objects.new("Dragged", None)
bpy.context.scene.collection.objects.link(end)
end.location = 2, 40, 0
api.hang((-2, 40, 0), end, collide="SCENE", length_factor=0.2, name="Draped")
end.location.y += 0.5
api.lay([(0, 38, 0), (0, 39.4, 0.7), (0, 40.6, 0.7), (0, 42, 0)], name="Laid")
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_2.blend")), compress=True
)
