"""A suspension bridge, and a rope bridge in front of it."""

import bpy
import studio
from bl_ext.user_default.catenary import api


def block(material: str, location: studio.Triple, size: studio.Triple) -> None:
    studio.primitive("cube", bpy.data.materials[material], size=1, location=location).scale = size


def suspension_bridge(y: float) -> None:
    tops, width = [(-50, y, 22), (50, y, 22)], 8
    given = {"sag": 11, "hangers": 23, "hanger_gap": 2, "deck_width": width, "radius": 0.22}
    bridge = api.hang(*tops, structure="BRIDGE", **given)
    bridge.data.materials[0] = red = studio.material("Red", (0.5, 0.06, 0.03))
    bridge.catenary.face_material = studio.material("Road", (0.12, 0.12, 0.13), roughness=1)
    for x, _, z in tops:
        block("Road", (x * 1.5, y, 8.8), (50, width, 0.6))
        block("Rock", (x * 2.3, y, 2), (70, 50, 13))
        block("Red", (x, y, z - 1), (1, width, 1.2))
        for side in (y - width / 2, y + width / 2):
            block("Red", (x, side, z / 2), (1.4, 1.2, z + 1))
            stay = api.hang((x, side, z), (x * 1.65, side, 8.5), length_factor=0.001, radius=0.22)
            stay.data.materials[0] = red


def rope_bridge(y: float) -> None:
    tops = [(-6, y, 5.2), (6, y, 5.2)]
    given = {"sag": 1.1, "hangers": 29, "deck_curve": 1, "deck_width": 1.2, "deck_weight": 5}
    api.hang(*tops, structure="BRIDGE", style="ROPE", radius=0.035, sides=5, **given)
    for x, _, z in tops:
        block("Rock", (x * 1.9, y, 2.1), (11, 4, 4.2))
        for side in (-0.6, 0.6):
            block("Wood", (x, y + side, z - 0.45), (0.18, 0.18, 1.3))


def main() -> None:
    studio.new_scene(sky=(0.66, 0.78, 1.0), strength=0.9)
    studio.material("Rock", (0.22, 0.2, 0.17), roughness=1)
    studio.primitive(
        "plane", studio.material("Water", (0.02, 0.09, 0.13), roughness=0.45), size=9000
    )
    suspension_bridge(110)
    rope_bridge(0)
    studio.sun(towards=(0.5, 0.6, -0.6), strength=3)
    studio.camera((-1.5, -19, 7.2), (0, 0, 6.1), lens=36)
    studio.save_and_render("bridges", size=(1400, 640))


if __name__ == "__main__":
    main()
