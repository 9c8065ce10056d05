"""How format_9.blend was made, on Blender 4.2: format 8's scene, a scaled rig and a keyed sway."""

import runpy
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

runpy.run_path(str(Path(__file__).with_name("make_format_8.py")))
bpy.context.scene.collection.objects.link(rig := bpy.data.objects.new("Scaled Rig", None))
api.hang((0, -500, 1), (2, -500, 1), name="On a Rig", length=2.5, scale_object=rig)
rig.scale = 1.2, 1.2, 1.2
swaying = api.hang((0, -501, 1), (2, -501, 1), name="Speeding Up", sway=0.3)
for frame, speed in ((1, 0.4), (20, 2)):
    swaying.catenary.sway_speed = speed
    swaying.keyframe_insert("catenary.sway_speed", frame=frame)
bpy.context.scene.frame_set(bpy.context.scene.frame_current)
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_9.blend")), compress=True
)
