"""How format_4.blend was made, on Blender 4.2: the scene of format 3, and what is new."""

import runpy
import tempfile
from pathlib import Path

import bpy

runpy.run_path(str(Path(__file__).with_name("make_format_3.py")))
bpy.data.objects["Swung Baked"].modifiers.new("Mine", "WEIGHTED_NORMAL")
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_4.blend")), compress=True
)
