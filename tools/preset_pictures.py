"""Renders the picture beside each built-in preset.

python tools/extension.py tools/preset_pictures.py      (in an environment that has bpy)
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.catenary import api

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
    shoot(scene, middle, width, ROOT / "presets" / "catenary" / f"{name.replace(' ', '_')}.png")


def shoot(scene: bpy.types.Scene, middle: float, width: float, path: Path) -> None:
    studio.sun((0.4, 1, -0.9), 3)
    studio.camera((0, -10, middle + 1.5), (0, 0, middle + 0.06 * width), 50)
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
    shoot(scene, -0.1, 0.9, ROOT / "presets" / "No_Preset.png")


render_no_preset()
for name, framing in FRAMING.items():
    render(name, *framing)
