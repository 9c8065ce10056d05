"""Cables between posts, from nearly taut to very slack. Open the .blend and move a post."""

import bpy
import studio
from bl_ext.user_default.catenary import api

FACTORS = [0.001, 0.012, 0.04, 0.09, 0.16, 0.25]
COLOURS = [
    (0.9, 0.55, 0.05),
    (0.9, 0.27, 0.03),
    (0.7, 0.06, 0.04),
    (0.32, 0.03, 0.16),
    (0.03, 0.1, 0.35),
    (0.01, 0.3, 0.33),
]


def post(x: float, y: float, height: float) -> list[bpy.types.Object]:
    """Return the empties on a new post, from the top down."""
    steel, brass = bpy.data.materials["Steel"], bpy.data.materials["Brass"]
    foot = studio.add("Post", None, (x, y, 0))
    studio.primitive(
        "cylinder", steel, foot, radius=0.06, depth=height, location=(0, 0, height / 2)
    )
    studio.primitive("cylinder", steel, foot, radius=0.26, depth=0.06, location=(0, 0, 0.03))
    studio.primitive("uv_sphere", brass, foot, radius=0.1, location=(0, 0, height + 0.06))
    places = [(0, 0, height - 0.15 * (level + 1)) for level in range(len(FACTORS))]
    for place in places:
        studio.primitive("cylinder", brass, foot, radius=0.078, depth=0.09, location=place)
    return [studio.add("Anchor", None, place, foot) for place in places]


def main() -> None:
    studio.new_scene()
    studio.material("Steel", (0.03, 0.035, 0.04), roughness=0.35)
    studio.material("Brass", (0.9, 0.62, 0.25), roughness=0.3, metallic=1)
    studio.primitive("plane", studio.material("Floor", (0.62, 0.58, 0.52), roughness=0.9), size=400)
    posts = [post(-4.6, 0, 3.1), post(1.4, 0.6, 3.7), post(4.7, -0.3, 2.3)]

    for level, (factor, colour) in enumerate(zip(FACTORS, COLOURS, strict=True)):
        anchors = [empties[level] for empties in posts]
        cable = api.hang(*anchors, length_factor=factor, radius=0.028, segments=64)
        cable.data.materials[0] = studio.material("Rope", colour, roughness=0.4)
        spans = api.measure(cable)
        print(f"factor {factor}: {spans.length.sum():.3f} m long, sags {spans.sag.max():.3f} m")

    studio.sun(towards=(0.45, 0.6, -0.75), strength=3)
    studio.camera((0, -19, 6.6), (0.15, 0.3, 1.75), lens=60)
    studio.save_and_render("first_cables")


if __name__ == "__main__":
    main()
