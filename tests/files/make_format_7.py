"""How format_7.blend was made, on Blender 4.2: the scene of format 6, and a line that parts."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_6.py")))
ends = (0, -300, 0), (2, -300, 1), (4, -300, 0)
cable = api.hang(*ends, name="Parting", gusts=4, damping=1, pre_roll=2, breaking_tension=900)
for frame, holds in ((3, False), (1, True)):
    cable.catenary.anchors[2].holds = holds
    cable.catenary.anchors[2].keyframe_insert("holds", frame=frame)
api.bake(cable, 1, 8)
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_7.blend")), compress=True
)
