"""How format_6.blend was made, on Blender 4.2: the scene of format 4, and a shaped cable."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_4.py")))
bpy.ops.mesh.primitive_plane_add(size=8, location=(0, -200, 0))
bpy.ops.mesh.primitive_cylinder_add(radius=0.08, depth=1, location=(-1, -199.5, 0.5))
post = bpy.context.object
bpy.ops.mesh.primitive_plane_add(size=8, location=(0, -200, 0.02))
ends = (-2, -200, 0.3), (2, -200, 0.3)
look = {"name": "Shaped", "radius": 0.01, "bending_length": 0.1, "length_factor": 0.5}
cable = api.hang(*ends, collide="SCENE", pass_through=bpy.context.object, **look)
api.wrap(cable, post, turns=2)
api.coil(cable, 0.75, turns=2)
cable.catenary.radius = 0.011
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_6.blend")), compress=True
)
