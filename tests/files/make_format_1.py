"""How format_1.blend was made, on Blender 4.2. A later format gets a file of its own."""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

sys.path.append(str(Path(__file__).parents[1] / "support"))
import stage

bpy.ops.wm.read_homefile(use_empty=True)
a, b = stage.pair()
stage.key(b, "location", {1: (10, 0, 0), 3: (8, 0, 0)})
bpy.context.scene.frame_set(1)
shape = {"length": 12, "radius": 0.1}
api.bake(api.hang(a, b, name="Mesh", **shape), 1, 3)
api.hang(a, b, name="Curve", output="CURVE", **shape)
api.hang(
    api.Anchor(stage.armature(), bone="Arm", head_tail=1, offset=(0, -2, 0)),
    b,
    name="Bone",
    **shape,
)
api.hang(
    api.Anchor(stage.mesh("Sheet", [(1, 1, 1), (0, 0, 0)]), vertex=1), b, name="Vertex", **shape
)
api.hang(a, b, name="Paused", **shape).catenary.live = False
stage.key(api.hang(a, (10, 0, 0), name="Keyed").catenary, "length_factor", {1: 0.05, 3: 0.2})
bpy.context.scene.frame_set(1)
bpy.ops.wm.save_as_mainfile(filepath="/tmp/format_1.blend", compress=True)
