"""A street with poles, service drops, bunting and a vine. Only the houses are modelled."""

import bpy
import studio
from bl_ext.user_default.catenary import api

FRONT, LENGTH, LOT = 7, 72, 9
WALLS = (0.62, 0.36, 0.2), (0.7, 0.64, 0.5), (0.28, 0.38, 0.42), (0.55, 0.2, 0.13), (0.6, 0.55, 0.3)
# The vine's stems, each from one (x, z) on the wall to another, with its radius.
STEMS = (
    *(((9, 0.1), (8.8, 3), 0.03), ((8.8, 3), (8.2, 6.3), 0.018), ((8.8, 3), (9.6, 5.6), 0.014)),
    *(((8.8, 3), (5.2, 3.4), 0.014), ((8.2, 6.3), (4.5, 6.5), 0.01), ((9, 1.6), (11.8, 3.5), 0.01)),
    *(((6, 3.3), (6, 2), 0.007), ((5.9, 6.4), (5.9, 4.6), 0.007), ((7.2, 6.3), (7.2, 5.2), 0.007)),
)


def houses() -> None:
    glass, trim = (
        studio.material("Glass", (0.02, 0.03, 0.05), 0.1),
        studio.material("Trim", (0.8,) * 3),
    )
    studio.block(studio.material("Road", (0.06, 0.06, 0.065), 0.9), (100, 0, -0.1), (400, 200, 0.2))
    for side in (-1, 1):
        kerb = studio.material("Pavement", (0.36, 0.34, 0.31), 0.9)
        studio.block(kerb, (40, side * 6, 0), (140, 4, 0.24), bevel=0.03)
        for lot in range(-1, 11):
            x, height = (lot + 0.5) * LOT, 6.6 + 0.5 * ((2 * lot + side) % 3)
            wall = studio.material("Wall", WALLS[(lot + side) % len(WALLS)], 0.9)
            studio.block(wall, (x, side * (FRONT + 4), height / 2), (LOT, 8, height))
            studio.block(trim, (x, side * (FRONT + 4), height), (LOT, 8.5, 0.2))
            for place in ((x + dx, side * FRONT, z) for dx in (-2.8, 0, 2.8) for z in (1.8, 4.6)):
                studio.block(trim, place, (1.3, 0.08, 1.7))
                studio.block(glass, place, (1.1, 0.1, 1.5))


def dress() -> None:
    guide = studio.add("Guide", bpy.data.meshes.new("Guide"))
    guide.data.from_pydata([(-9, -4.5, 0), (LENGTH + 9, -4.5, 0)], [(0, 1)], [])
    line = api.hang_along(guide, "WOODEN", max_span=18, length_factor=0.003, name="Line")

    # Each house is fed from the line, on a stretch of wire near its own front.
    wires = api.measure(line).sample(21)
    for lot in range(LENGTH // LOT):
        for side in (-1, 1):
            wall = (lot + 0.7) * LOT, side * FRONT, 6.1
            misses = ((wires - wall) ** 2).sum(axis=2)
            span, step = divmod(int(misses.argmin()), 21)
            tap = api.Anchor(line, place=(span + min(step, 19) / 20) / len(wires))
            ends = {"end_kind": "INSULATOR", "end_sides": "END"}
            api.hang(tap, wall, radius=0.01, length_factor=0.012, name="Drop", **ends)

    zigzag = [(11 + 5 * n, FRONT * (-1) ** n, 5.7) for n in range(9)]
    api.apply_preset(bunting := api.hang(*zigzag, name="Bunting"), "Bunting")
    bunting.catenary.hung_scale, bunting.catenary.hung_tilt_jitter = 1.5, 0.3

    for start, end, radius in STEMS:
        vine = api.hang(*((x, FRONT - 0.2, z) for x, z in (start, end)), name="Vine")
        api.apply_preset(vine, "Vine")
        settings = vine.catenary
        settings.seed = settings.hung_seed = round(10 * end[0])
        settings.radius, settings.hung_scale, settings.length_factor = radius, 1.9, 0.004
        if end[1] < start[1]:  # A shoot that hangs down.
            settings.strands, settings.free_end, settings.curl = 1, True, 0.7


def main() -> None:
    studio.new_scene(sky=(0.5, 0.68, 1), strength=0.9)
    houses()
    dress()
    studio.sun(towards=(0.55, 0.6, -0.75), strength=3.2)
    studio.camera((-1.5, 1.5, 2.2), (20, 4.2, 5.6), lens=23)
    studio.save_and_render("street", size=(1280, 720))


if __name__ == "__main__":
    main()
