"""One line, strung once: in a frost, and carrying a heavy current on a hot day."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api

SPAN = 70


def pylon(x: float, y: float) -> bpy.types.Object:
    steel = bpy.data.materials["Pylon"]
    mast = studio.add("Pylon", None, (x, y, 0))
    studio.primitive("cone", steel, mast, radius1=0.4, radius2=0.15, depth=11, location=(0, 0, 5.5))
    for height in (8, 10.3):
        arm = {"radius": 0.1, "depth": 4.4, "rotation": (math.pi / 2, 0, 0)}
        studio.primitive("cylinder", steel, mast, location=(0, 0, height), **arm)
        for side in (-2, 2):
            studio.add(f"Dock {height} {side}", None, (0, side, height), mast)
    return mast


def main() -> None:
    studio.new_scene(sky=(0.7, 0.8, 1.0), strength=0.9)
    studio.material("Pylon", (0.12, 0.13, 0.14))
    ink = studio.material("Ink", (0.02, 0.02, 0.03), roughness=1)
    for side, degrees, ground in ((-1, -20, (0.85, 0.88, 0.95)), (1, 100, (0.45, 0.36, 0.12))):
        centre = side * (SPAN / 2 + 5)
        field = studio.material("Field", ground, roughness=1)
        studio.primitive("plane", field, size=4000, location=(side * 2000, 0, 0))
        poles = [pylon(centre + end * SPAN / 2, 0) for end in (-1, 1)]
        line = api.hang(*poles, use_docks=True, tension=5000, material="HAWK", radius=0.055)
        line.catenary.temperature = degrees
        words = bpy.data.curves.new("Label", "FONT")
        words.body = f"{degrees} °C: sag {api.measure(line).sag[0]:.2f} m"
        words.size, words.align_x = 3.2, "CENTER"
        words.materials.append(ink)
        studio.add("Label", words, (centre, 0, 14)).rotation_euler.x = math.pi / 2

    studio.sun(towards=(0.4, 0.6, -0.6), strength=2)
    studio.camera((0, -150, 4), (0, 0, 7.5), lens=34)
    studio.save_and_render("cold_and_hot", size=(1600, 280))


if __name__ == "__main__":
    main()
