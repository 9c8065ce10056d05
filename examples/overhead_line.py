"""A railway's overhead line, from a row of masts with one dock each."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api


def mast(x: float) -> bpy.types.Object:
    steel, made = bpy.data.materials["Mast"], studio.add("Mast", None, (x, 0, 0))
    studio.primitive("cylinder", steel, made, radius=0.13, depth=7.4, location=(0, 3, 3.7))
    for height, tilt in ((6.8, 0), (6.15, -0.41)):
        arm = {"radius": 0.035, "depth": 3 / math.cos(tilt), "rotation": (math.pi / 2 + tilt, 0, 0)}
        studio.primitive("cylinder", steel, made, location=(0, 1.5, height), **arm)
    studio.add("Dock", None, (0, 0, 6.8), made)
    return made


def main() -> None:
    studio.new_scene(sky=(0.7, 0.8, 1.0), strength=0.9)
    steel = studio.material("Mast", (0.16, 0.18, 0.19), metallic=0.5)
    studio.primitive("plane", studio.material("Grass", (0.14, 0.19, 0.07), roughness=1), size=4000)
    ballast = studio.material("Ballast", (0.24, 0.22, 0.2), roughness=1)
    studio.primitive("cube", ballast, size=1).scale = (900, 3.6, 0.3)
    for side in (-0.72, 0.72):
        studio.primitive("cube", steel, size=1, location=(0, side, 0.22)).scale = (900, 0.08, 0.16)

    masts = [mast(x) for x in range(-30, 300, 30)]
    api.hang(*masts, structure="OVERHEAD", sag=0.85, hanger_gap=0.4, radius=0.02)

    studio.sun(towards=(0.4, 0.6, -0.6), strength=2.5)
    studio.camera((-17, -12, 3.4), (14, 1, 4.6), lens=42)
    studio.save_and_render("overhead_line", size=(1400, 520))


if __name__ == "__main__":
    main()
