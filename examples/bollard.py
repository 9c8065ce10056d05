"""A mooring rope that is laid by hand: twice round a bollard, and into a coil on the quay."""

import numpy as np
import studio
from bl_ext.user_default.catenary import api

BOLLARD = [(0.3, 0), (0.3, 0.03), (0.19, 0.05), (0.15, 0.1), (0.14, 0.36), (0.17, 0.43)]
BOLLARD += [(0.23, 0.46), (0.24, 0.5), (0.2, 0.55), (0.1, 0.58), (0, 0.585)]


def spiral(middle: studio.Triple, radii: studio.Triple, turns: studio.Triple, rise: float) -> list:
    angles, sizes = np.linspace(*turns, 90) * 2 * np.pi, np.linspace(*radii, 90)
    around = sizes * np.cos(angles), sizes * np.sin(angles), np.linspace(0, rise, 90)
    return list(np.transpose(around) + middle)


def main() -> None:
    studio.new_scene()
    for column in range(-6, 6):
        for row in range(3):
            grey = 0.13 + 0.015 * ((3 * column + 5 * row) % 4)
            stone = studio.material("Stone", (grey, 0.96 * grey, 0.88 * grey), 0.85)
            place = 1.2 * column + 0.5 * row, 0.15 - 0.9 * row, -0.4
            studio.block(stone, place, (1.2, 0.9, 0.8), bevel=0.012)
    water = studio.material("Water", (0.005, 0.04, 0.055), 0.15)
    studio.primitive("plane", water, size=200, location=(0, 0, -0.7))
    studio.lathe("Bollard", BOLLARD, studio.material("Iron", (0.015, 0.017, 0.02), 0.35))

    path = [
        (-3.2, 1.9, 0.7),
        *spiral((0, 0, 0.16), (0.19, 0.19), (0.2, -1.8), 0.17),
        *spiral((1.05, -0.55, 0), (0.52, 0.14), (0.2, -2.9), 0),
    ]
    api.lay(path, style="ROPE", radius=0.028, segments=300, free_end=True)
    studio.sun(towards=(0.6, 0.5, -0.7))
    studio.camera((0.1, -2.9, 1.45), (0.4, -0.1, 0.08), lens=36)
    studio.save_and_render("bollard", size=(1280, 640))


if __name__ == "__main__":
    main()
