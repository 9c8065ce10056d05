"""A mooring rope: twice round a bollard, and into a coil on the quay."""

import bpy
import studio
from bl_ext.user_default.catenary import api

BOLLARD = [(0, 0), (0.3, 0), (0.3, 0.03), (0.19, 0.05), (0.15, 0.1), (0.14, 0.36), (0.17, 0.43)]
BOLLARD += [(0.23, 0.46), (0.24, 0.5), (0.2, 0.55), (0.1, 0.58), (0, 0.585)]


def quay(rows: int = 3) -> bpy.types.Object:
    """Its edge is at y = 0.6. Return the water."""
    for column in range(-6, 6):
        for row in range(rows):
            grey = 0.13 + 0.015 * ((3 * column + 5 * row) % 4)
            stone = studio.material("Stone", (grey, 0.96 * grey, 0.88 * grey), 0.85)
            place = 1.2 * column + 0.5 * (row % 3), 0.15 - 0.9 * row, -0.5
            studio.block(stone, place, (1.2, 0.9, 1), bevel=0.012)
    surface = studio.material("Water", (0.005, 0.04, 0.055), 0.15)
    water = studio.primitive("plane", surface, size=200, location=(0, 0, -0.7))
    water.name = "Water"
    return water


def bollard(x: float) -> bpy.types.Object:
    made = studio.lathe("Bollard", BOLLARD, studio.material("Iron", (0.015, 0.017, 0.02), 0.35))
    made.location.x = x
    return made


def build() -> None:
    studio.new_scene()
    quay()
    ends = studio.add("Ship", None, (-3.2, 1.9, 0.7)), studio.add("Tail", None, (2.3, -0.75, 0))
    rope = api.hang(*ends, collide="SCENE", style="ROPE", radius=0.024, bending_length=0.12)
    api.wrap(rope, bollard(0), turns=2)
    api.coil(rope, 0.86, turns=4, diameter=0.7)
    studio.sun(towards=(0.6, 0.5, -0.7))
    studio.camera((0.1, -2.9, 1.45), (0.4, -0.1, 0.08), lens=36)


if __name__ == "__main__":
    build()
    studio.save_and_render("bollard", size=(1280, 640))
