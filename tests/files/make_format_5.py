"""How format_5.blend was made, on Blender 4.2: the scene of format 4, with its rests as piles."""

import runpy
import tempfile
from pathlib import Path

import bpy

runpy.run_path(str(Path(__file__).with_name("make_format_4.py")))
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_5.blend")), compress=True
)
