"""Looks that know what they lie on: a chain, a strap, pennants, bulbs, a bundle and a coil."""

import numpy as np
import studio
from bl_ext.user_default.catenary import api

LYING = {"collide": "SCENE"}


def main() -> None:
    studio.new_scene(sky=(1, 0.98, 0.95), strength=0.45)
    studio.block(studio.material("Floor", (0.22, 0.24, 0.27), 0.7), (0, 0, -0.05), (30, 30, 0.1))
    wood = studio.material("Wood", (0.36, 0.2, 0.08), 0.5)
    studio.block(wood, (-0.75, 0.45, 0.125), (0.45, 0.4, 0.25), bevel=0.002)

    strap = {"style": "RIBBON", "ribbon_shape": "FLAT", "color": (0.85, 0.3, 0.01), **LYING}
    api.hang((-0.9, 0.6, 0.252), (-0.45, -0.1, 0.002), length_factor=0.06, radius=0.028, **strap)
    chain = {
        "style": "CHAIN",
        "radius": 0.007,
        "end_kind": "SHACKLE",
        "end_sides": "START",
        **LYING,
    }
    api.hang((-1.0, -0.2, 0.38), (-0.15, -0.42, 0.02), length_factor=0.17, **chain)

    flags = {"hung": "PENNANT", "radius": 0.004, "palette_use": "HUNG", **LYING}
    api.hang((-0.45, 1.0, 0.75), (1.6, 1.0, 0.75), length=2.8, **flags)
    bulbs = {"hung": "BULB", "hung_spacing": 0.2, "radius": 0.005, **LYING}
    api.hang((-0.3, 0.2, 0.005), (1.35, 0.35, 0.55), length_factor=0.12, **bulbs)

    angle = np.linspace(0, 8 * np.pi, 400)
    radius = 0.1 + 0.0028 * angle
    turns = np.stack((radius * np.cos(angle), radius * np.sin(angle), 0 * angle + 0.008), axis=1)
    api.lay(np.add(turns, (0.2, -0.25, 0)), radius=0.008, color=(0.02, 0.2, 0.06))
    bundle = {"strands": 7, "ties": True, "tie_spacing": 0.25, "palette_use": "STRANDS"}
    corner = (1.4, 0.05, 0.022), (0.6, 0, 0.022), (0.62, -0.9, 0.022)
    api.hang(*corner, length_factor=0, radius=0.005, **bundle)

    studio.lamp((-1.5, -1.5, 2.5), (0, 0, 0), 75, (1, 0.95, 0.88))
    studio.camera((0, -2.9, 1.55), (0, 0.15, 0.1), lens=50)
    studio.save_and_render("close_ups", size=(1400, 640))


if __name__ == "__main__":
    main()
