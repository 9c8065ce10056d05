"""How format_8.blend was made, on Blender 4.2: the scene of format 7, and looks for close-ups."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_7.py")))
bpy.context.scene.collection.objects.link(socket := bpy.data.objects.new("Socket", None))
socket.location = 0.5, -400, 1
for frame, angle in ((3, 1.5), (1, 0)):
    socket.rotation_euler.z = angle
    socket.keyframe_insert("rotation_euler", frame=frame)
ends = (api.Anchor(each, direction=(0, 0, 1)) for each in ((0, -400, 1), socket))
look = {"style": "RIBBON", "ribbon_shape": "FLAT", "bending_length": 0.5}
api.bake(api.hang(*ends, name="Twisted", length=0.9, **look), 1, 3)
cord = api.hang((0, -401, 1), (1, -401, 1), radius=0.002, end_kind="JACK", last_end_kind="USB_C")
api.hang(api.Anchor(cord, place=0.5), (1, -401.3, 0.9), name="Y Lead", radius=0.002, taper=0.3)
api.hang((0, -402, 1), (0.5, -402, 1), name="Coiled", style="COIL", radius=0.002)
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_8.blend")), compress=True
)
