"""A power line across hills: one guide and one call. Open the .blend and edit the guide."""

import itertools
import math

import bpy
import landscape
import studio
from bl_ext.user_default.catenary import api

ROUTE = [(-150, -75), (25, 0), (330, 330), (180, 900), (700, 1700)]


def main() -> None:
    studio.new_scene(sky=(0.62, 0.75, 0.92), strength=0.95)
    ground = landscape.terrain()
    landscape.plant_trees(90_000, itertools.pairwise(ROUTE))
    guide = studio.add("Guide", bpy.data.meshes.new("Guide"))
    guide.data.from_pydata(
        [(x, y, 0) for x, y in ROUTE], list(itertools.pairwise(range(len(ROUTE)))), []
    )

    line = api.hang_along(
        guide, "PYLON", terrain=ground, max_span=200, tension=6000, weight=10, radius=0.09, sides=6
    )

    line.data.materials[0] = landscape.hazy("Conductor", (0.02, 0.02, 0.02), (0.02, 0.02, 0.02))
    line.catenary.pole.data.materials[0] = landscape.hazy(
        "Lattice", (0.1, 0.11, 0.12), (0.13, 0.14, 0.15)
    )
    spans = api.measure(line)
    print(f"{len(spans.length)} spans, {spans.length.sum() / 1000:.1f} km of conductor")
    studio.sun(towards=(math.cos(0.2), math.sin(0.2), -0.45), strength=3.5)
    studio.camera(
        (28, -105, landscape.height(25, 0) + 17), (78, 60, landscape.height(25, 0) + 23), lens=34
    )
    studio.save_and_render("power_line")


if __name__ == "__main__":
    main()
