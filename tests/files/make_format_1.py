"""How format_1.blend was made, on Blender 4.2. A later format gets a file of its own."""

import sys
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

sys.path.append(str(Path(__file__).parents[1] / "support"))
import looks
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

loop = api.hang((0, 0, 0), (10, 0, 0), (5, 8, 0), route="LOOP", sag=1, name="Loop")
override = loop.catenary.overrides.add()
override.span, override.sag = 1, 2
api.hang(*(stage.pole((x, 20, 0)) for x in (0, 20, 40)), name="Poles")
guide = stage.guide([(0, 40, 0), (40, 40, 0), (40, 80, 0)])
api.hang_along(guide, stage.pole((0, 60, 0)), max_span=25, name="Guided")
api.hang_spans([(0, -5, 0), (0, -6, 0)], [(10, -5, 0), (10, -6, 0)], sag=[1, 3], name="Arrays")
api.hang((0, -9, 0), (10, -9, 0), strands=3, spread=0, radius=0.1, name="Bundle")
for style in ("RIBBON", "ROPE", "CHAIN", "COIL"):
    api.hang((0, 0, 9), (2, 0, 9), style=style, name=style)
api.hang((0, 0, 9), (2, 0, 9), custom_mesh=looks.box(), name="CUSTOM")
api.hang((0, 0, 0), (10, 0, 0), length=12, hung="BULB", sway=0.5, sway_phase=0.2, name="Festoon")
api.arch((0, 0, 0), (10, 0, 0), length=12, stones=7, radius=0.2)
loaded = api.hang((0, 0, 0), (8, 0, 0), length=10, weight=1e-6, floor_height=-9, name="Loaded")
api.add_weight(loaded, object=looks.box())
api.hang(api.Anchor(loaded, place=0.5), (9, 9, 9), name="Rider")
api.hang_net(stage.guide([(0, 0, 0), (5, 0, 0), (10, 0, 0)]), [0, 2], length_factor=0.2)
api.hang((0, 0, 0), (100, 0, 0), structure="BRIDGE", sag=10, name="Bridge")
api.hang((0, 0, 0), (1, 0, 0), (0, 0, 1), structure="WEB", radials=6, web_turns=3, name="Web")
bpy.context.scene.frame_set(1)
bpy.ops.wm.save_as_mainfile(
    filepath=str(Path(tempfile.gettempdir(), "format_1.blend")), compress=True
)
