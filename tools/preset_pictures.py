"""Renders the picture beside each built-in preset.

python tools/extension.py tools/preset_pictures.py [NAME ...]      (in an environment with bpy)
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api
from mathutils import Vector

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "examples"))
import studio  # noqa: E402

PIXELS = 192
# The metres that a picture spans, and the slack that shows the preset best at that size.
FRAMING = {
    "Barrier Chain": (0.42, 0.2),
    "Bunting": (1.2, 0.05),
    "Festoon": (0.5, 0.1),
    "Hose": (0.55, 0.25),
    "Mooring Rope": (0.6, 0.15),
    "Phone Cord": (0.3, 0.3),
    "Plain": (0.9, 0.3),
    "Power Cord": (0.26, 0.25),
    "Power Line": (1.3, 0.01),
    "Tied Bundle": (0.4, 0.1),
    "Vine": (1.1, 0.1),
}
# A preset that is known by its ends shows one of them: the picture's metres, and its middle.
CLOSE_UPS = {"Mooring Line": (0.4, 0.19), "Patch Cord": (0.052, 0.013), "USB Lead": (0.042, 0.014)}


def render(name: str, width: float, slack: float) -> None:
    scene = studio.new_scene((0.5, 0.53, 0.57), 1)
    reach = 0.42 * width
    cable = api.hang((-reach, 0, 0), (reach, 0, 0.12 * width))
    api.apply_preset(cable, name)
    settings = cable.catenary
    settings.length_factor, settings.bending_length = slack, 0
    settings.hung_spacing, settings.hung_margin = width / 4, 0
    if settings.ties:
        settings.tie_spacing = width / 3
    middle = settings.shown_lowest_point[2] / 2 - 0.08 * width * (settings.hung != "NONE")
    shoot(scene, *from_front(middle, width), width, picture_of(name))


def render_close_up(name: str, width: float, middle: float) -> None:
    scene = studio.new_scene((0.5, 0.53, 0.57), 1)
    way = Vector((1, 1, 0)).normalized()
    cable = api.hang((0, 0, 0), way * 4 * width)
    api.apply_preset(cable, name)
    cable.catenary.length_factor, cable.catenary.bending_length = 0, 0
    shoot(scene, Vector((0, -3, 5)) + way * middle, way * middle, width, picture_of(name))


def picture_of(name: str) -> Path:
    return ROOT / "presets" / "catenary" / f"{name.replace(' ', '_')}.png"


def from_front(middle: float, width: float) -> tuple[Vector, Vector]:
    return Vector((0, -10, middle + 1.5)), Vector((0, 0, middle + 0.06 * width))


def shoot(scene: bpy.types.Scene, eye: Vector, target: Vector, width: float, path: Path) -> None:
    studio.sun((0.4, 1, -0.9), 3)
    studio.camera(eye, target, 50)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    scene.render.engine, scene.cycles.samples = "CYCLES", 64
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = scene.render.resolution_y = PIXELS
    scene.render.image_settings.color_mode, scene.render.image_settings.compression = "RGB", 100
    scene.render.dither_intensity = 0
    for stamp in (each for each in dir(scene.render) if each.startswith("use_stamp")):
        setattr(scene.render, stamp, False)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def render_no_preset() -> None:
    """The outline of a cable, in dashes."""
    scene = studio.new_scene((0.12, 0.125, 0.135), 1)
    dash = studio.hidden(
        studio.block(studio.material("Dash", (5, 5, 5)), (0, 0, 0), (0.06, 0.02, 0.02))
    )
    ends = (-0.38, 0, 0), (0.38, 0, 0.11)
    given = {"hung_object": dash, "hung_count": 8, "hung_align": "TANGENT"}
    api.hang(*ends, length_factor=0.3, style="LINE", **given)
    shoot(scene, *from_front(-0.1, 0.9), 0.9, ROOT / "presets" / "No_Preset.png")


for name in sys.argv[1:] or ("No Preset", *FRAMING, *CLOSE_UPS):
    if name in FRAMING:
        render(name, *FRAMING[name])
    elif name == "No Preset":
        render_no_preset()
    else:
        render_close_up(name, *CLOSE_UPS[name])
