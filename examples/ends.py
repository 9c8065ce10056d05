"""Every end piece on its cable, close up. Each is enlarged to fill its place."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api
from mathutils import Matrix

PITCH = 0.56  # From one to the next, in metres.
BLUE = {"radius": 0.00275, "color": (0.02, 0.14, 0.62)}
CHAIN = {"radius": 0.004, "style": "CHAIN"}
# The label, the piece, its cable, how many times it is enlarged, and its roll in degrees.
ROW = (
    ("RJ45", "RJ45", BLUE, 24, -20),
    ("", "RJ45", BLUE | {"color": (0.85, 0.5, 0.01)}, 24, 165),
    ("USB-C", "USB_C", {"radius": 0.0017, "color": (0.65, 0.65, 0.63)}, 27, 22),
    ("Audio jack", "JACK", {"radius": 0.0016, "color": (0.5, 0.015, 0.015)}, 28, 0),
    ("Coupling", "COUPLING", {"radius": 0.012, "color": (0.01, 0.16, 0.04)}, 12, 15),
    ("Frayed", "FRAYED", {"radius": 0.008, "style": "ROPE"}, 11, 0),
    ("Eye splice", "EYE", {"radius": 0.014, "style": "ROPE"}, 3.5, 0),
    ("Hook", "HOOK", CHAIN, 8, 65),
    ("Shackle", "SHACKLE", CHAIN, 8, 65),
)


def label(text: str, x: float, ink: bpy.types.Material) -> None:
    words = bpy.data.curves.new(text, "FONT")
    words.body, words.size, words.align_x = text, 0.115, "CENTER"
    words.materials.append(ink)
    studio.add(text, words, (x, -0.24, 0.001))


def main() -> None:
    studio.new_scene(sky=(1, 0.98, 0.95), strength=0.3)
    studio.primitive("plane", studio.material("Table", (0.3, 0.32, 0.35), 0.8), size=40)
    ink = studio.material("Ink", (0.01, 0.011, 0.013), roughness=1)
    for number, (name, kind, look, size, roll) in enumerate(ROW):
        ends = (0, 0, 0), (4 / size, 0, 0)
        cable = api.hang(*ends, name=kind, length_factor=0, sides=24, end_kind=kind, **look)
        made = api.apply(cable)
        x, nose = (number - 4) * PITCH, min(each.co.x for each in made.data.vertices)
        turn = Matrix.Rotation(math.pi / 2, 4, "Z") @ Matrix.Rotation(math.radians(roll), 4, "X")
        made.matrix_world = Matrix.Translation((x, -nose * size, 0.19)) @ turn
        made.scale = (size,) * 3
        label(name, x + PITCH / 2 * (name == "RJ45"), ink)

    studio.lamp((-3.5, 1.5, 5), (0, 0.5, 0), 330, (1, 0.97, 0.92), size=3)
    studio.lamp((3.5, -3, 3), (0, 0.5, 0), 130, (0.9, 0.95, 1), size=2)
    studio.camera((0, -7.4, 11), (0, 0.62, 0.1), lens=92)
    studio.save_and_render("ends", size=(1600, 560))


if __name__ == "__main__":
    main()
