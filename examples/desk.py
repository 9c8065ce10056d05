"""A charger that lies on a desk, drops over its edge, and wanders to a socket."""

import studio
from bl_ext.user_default.catenary import api

TOP = 0.74


def furniture() -> None:
    oak = studio.material("Oak", (0.36, 0.18, 0.07), 0.4)
    dark = studio.material("Dark", (0.015, 0.015, 0.018), 0.25)
    white = studio.material("White", (0.8, 0.8, 0.78), 0.4)
    studio.block(studio.material("Carpet", (0.07, 0.09, 0.11), 0.95), (0, 0, -0.05), (12, 12, 0.1))
    studio.block(studio.material("Wall", (0.2, 0.32, 0.33), 0.9), (0, 0.55, 1.5), (12, 0.1, 3))
    studio.block(white, (0, 0.495, 0.04), (12, 0.015, 0.08))
    studio.block(oak, (-0.3, 0.12, TOP - 0.018), (1.2, 0.66, 0.036))
    for x, y in ((-0.84, -0.15), (-0.84, 0.39), (0.24, -0.15), (0.24, 0.39)):
        studio.block(dark, (x, y, 0.352), (0.035, 0.035, 0.704))
    studio.block(dark, (-0.5, -0.03, TOP + 0.005), (0.16, 0.078, 0.01), bevel=0.003)
    for level, colour in enumerate(((0.5, 0.06, 0.03), (0.7, 0.5, 0.1))):
        place = -0.62, 0.27, TOP + 0.015 + 0.03 * level
        studio.block(studio.material("Book", colour), place, (0.26, 0.19, 0.03), 0.2 * level, 0.003)
    mug = [(0, 0), (0.04, 0), (0.042, 0.095), (0.037, 0.095), (0.035, 0.01), (0, 0.01)]
    studio.lathe("Mug", mug, white).location = -0.2, 0.3, TOP
    studio.block(white, (1.15, 0.495, 0.27), (0.09, 0.012, 0.09), bevel=0.003)


def main() -> None:
    studio.new_scene(sky=(1, 0.96, 0.9), strength=0.6)
    furniture()
    phone = api.Anchor((-0.42, -0.03, TOP + 0.005), direction=(1, 0, 0))
    plug = api.Anchor((1.15, 0.488, 0.27), direction=(0, -1, 0))
    api.hang(
        phone,
        plug,
        collide="SCENE",
        length=3.6,
        radius=0.003,
        bending_length=0.05,
        segments=240,
        end_kind="PLUG",
        end_sides="END",
        end_scale=1.4,
        color=(0.85, 0.85, 0.83),
    )
    studio.lamp((1.6, -1.2, 2.4), (0.3, 0.1, 0.3), 45, (1, 0.9, 0.75))
    studio.camera((1.35, -2.1, 1.55), (0.2, 0.15, 0.36), lens=36)
    studio.save_and_render("desk", size=(1280, 640))


if __name__ == "__main__":
    main()
