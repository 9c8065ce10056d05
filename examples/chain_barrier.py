"""A chain between bollards along a quay. Move a bollard, and links are added."""

import itertools
import math

import bpy
import studio
from bl_ext.user_default.catenary import api

EYE_HEIGHT, EYE_REACH = 0.72, 0.095
BOLLARD = [(0.12, 0), (0.12, 0.07), (0.085, 0.1), (0.062, 0.78), (0.085, 0.8), (0.085, 0.83)]
BOLLARD += [(0.04, 0.85)]
BOLLARD += [(0.07 * math.sin(a / 4), 0.91 + 0.07 * math.cos(a / 4)) for a in range(10, -1, -1)]


def bollard(x: float) -> list[bpy.types.Object]:
    """Return the empties in its two eyes."""
    iron = bpy.data.materials["Iron"]
    post = studio.lathe("Bollard", BOLLARD, iron)
    post.location.x = x
    eye = {"major_radius": 0.026, "minor_radius": 0.007, "rotation": (math.pi / 2, 0, 0)}
    for side in (-1, 1):
        studio.primitive("torus", iron, post, location=(side * 0.08, 0, EYE_HEIGHT), **eye)
    return [studio.add("Eye", None, (s * EYE_REACH, 0, EYE_HEIGHT - 0.008), post) for s in (-1, 1)]


def main() -> None:
    studio.new_scene()
    studio.material("Iron", (0.015, 0.018, 0.022), roughness=0.35)
    stone = studio.material("Stone", (0.42, 0.39, 0.35), roughness=0.85)
    for x in range(-4, 30):
        for y in range(4):
            place = (1.2 * x + 0.6 * (y % 2), -0.8 * y, -0.5)
            studio.primitive("cube", stone, size=1, location=place, scale=(1.19, 0.79, 1))
    water = studio.material("Water", (0.01, 0.07, 0.09), roughness=0.25)
    studio.primitive("plane", water, size=2000, location=(0, 0, -0.9))

    eyes = [bollard(1.8 * number) for number in range(-1, 14)]
    for (_, start), (end, _) in itertools.pairwise(eyes):
        api.apply_preset(api.hang(start, end, name="Chain"), "Barrier Chain")

    studio.sun(towards=(0.5, -0.35, -0.6), strength=3.2)
    studio.camera((-1.25, -1.75, 1.0), (1.6, 0, 0.5), lens=40)
    studio.save_and_render("chain_barrier")


if __name__ == "__main__":
    main()
