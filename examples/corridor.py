"""Cables that drop from the walls of a corridor, and lie on its floor."""

import math

import studio
from bl_ext.user_default.catenary import api

COLOURS = ((0.8, 0.2, 0.01), (0.02, 0.02, 0.025), (0.02, 0.15, 0.5), (0.75, 0.55, 0.02))
# From, to, and length.
CABLES = (
    ((-1.45, 1.2, 0.9), (1.45, 2.6, 0.6), 5.3),
    ((-1.45, 2.2, 1.4), (-1.45, 5.0, 1.3), 4.7),
    ((1.45, 3.6, 1.1), (-1.45, 7.0, 0.5), 6.7),
    ((-1.45, 3.6, 0.5), (1.45, 5.2, 1.5), 5.9),
)


def main() -> None:
    studio.new_scene(sky=(1, 0.97, 0.92), strength=1.1)
    paint = studio.material("Paint", (0.62, 0.66, 0.64), roughness=0.8)
    socket = studio.material("Socket", (0.12, 0.13, 0.14))
    floor = studio.primitive("plane", studio.material("Floor", (0.36, 0.35, 0.33), 0.35), size=40)
    for x, y, size in ((-1.6, 4, (0.2, 16, 3)), (1.6, 4, (0.2, 16, 3)), (0, 9, (3, 0.2, 3))):
        studio.primitive("cube", paint, size=1, location=(x, y, 1.5)).scale = size

    for seed, (colour, (start, end, length)) in enumerate(zip(COLOURS, CABLES, strict=True)):
        look = {"radius": 0.014, "segments": 200}
        cable = api.hang(start, end, length=length, floor_object=floor, seed=seed, **look)
        cable.data.materials[0] = studio.material("Jacket", colour, roughness=0.4)
        for place in (start, end):
            sideways = (0, math.pi / 2, 0)
            studio.primitive(
                "cylinder", socket, radius=0.05, depth=0.12, location=place, rotation=sideways
            )

    studio.sun(towards=(0.1, 0.3, -1), strength=1.5)
    studio.camera((0, -1.6, 1.6), (0, 3.2, 0.42), lens=30)
    studio.save_and_render("corridor", size=(1280, 620))


if __name__ == "__main__":
    main()
