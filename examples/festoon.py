"""Festoon lights over a courtyard at dusk. Open the .blend and play it: they sway."""

import math
import random

import bpy
import studio
from bl_ext.user_default.catenary import api

HALF_WIDTH, DEPTH, HEIGHT = 4.5, 12, 6.5


def box(surface: str, centre: studio.Triple, size: studio.Triple) -> None:
    studio.primitive("cube", bpy.data.materials[surface], size=1, location=centre, scale=size)


def paving() -> None:
    stone = studio.material("Paving", (0.3, 0.27, 0.24), roughness=0.55)
    tree = stone.node_tree
    slabs, place = tree.nodes.new("ShaderNodeTexBrick"), tree.nodes.new("ShaderNodeNewGeometry")
    slabs.inputs["Scale"].default_value, slabs.inputs["Mortar Size"].default_value = 0.7, 0.008
    slabs.inputs["Color1"].default_value = (0.34, 0.3, 0.26, 1)
    slabs.inputs["Color2"].default_value = (0.22, 0.2, 0.18, 1)
    tree.links.new(place.outputs["Position"], slabs.inputs["Vector"])
    tree.links.new(slabs.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    studio.primitive("plane", stone, size=60)


def houses() -> None:
    studio.material("Plaster", (0.62, 0.42, 0.27), roughness=0.9)
    studio.material("Shutter", (0.03, 0.1, 0.1), roughness=0.6)
    studio.material("Glass", (0.01, 0.015, 0.03), roughness=0.1)
    lit = studio.material("Lit", (0, 0, 0)).node_tree.nodes["Principled BSDF"].inputs
    lit["Emission Color"].default_value, lit["Emission Strength"].default_value = (
        (1, 0.5, 0.16, 1),
        0.9,
    )
    chance = random.Random(4)
    box("Plaster", (0, DEPTH + 0.5, HEIGHT / 2 - 0.7), (2 * HALF_WIDTH, 1, HEIGHT - 1.4))
    for x in (-2.8, 0, 2.8):
        box("Lit" if x == 0 else "Glass", (x, DEPTH, 1.2), (1.2, 0.06, 2.4))
    for side in (-1, 1):
        x = side * HALF_WIDTH
        box("Plaster", (x + side / 2, DEPTH / 2 - 2, HEIGHT / 2), (1, DEPTH + 6, HEIGHT))
        for y in (1.2, 4.2, 7.2, 10.2):
            for z in (1.7, 5):
                box(chance.choice(("Glass", "Glass", "Lit")), (x, y, z), (0.06, 0.9, 1.4))
                for shutter in (-0.68, 0.68):
                    box("Shutter", (x, y + shutter, z), (0.12, 0.45, 1.4))


def tables() -> None:
    wood = studio.material("Wood", (0.3, 0.15, 0.06))
    table = [(0.28, 0), (0.03, 0.05), (0.03, 0.72), (0.5, 0.72), (0.5, 0.76), (0, 0.76)]
    stool = [(0.15, 0), (0.025, 0.04), (0.025, 0.42), (0.18, 0.42), (0.18, 0.46), (0, 0.46)]
    for x, y in ((-2.3, 4), (2.2, 5), (-1.6, 8.5), (2.4, 9.5)):
        studio.lathe("Table", table, wood).location = (x, y, 0)
        for angle in (y, y + 2.1, y + 4.2):
            seat = studio.lathe("Stool", stool, wood)
            seat.location = (x + 0.8 * math.cos(angle), y + 0.8 * math.sin(angle), 0)


def main() -> None:
    studio.new_scene(sky=(0.06, 0.11, 0.3), strength=0.7)
    paving()
    houses()
    tables()

    hooks = [studio.add("Hook", None, ((-1) ** n * HALF_WIDTH, 1.7 * n - 1, 3.8)) for n in range(8)]
    lights = api.hang(*hooks, name="Festoon")
    api.apply_preset(lights, "Festoon")
    lights.catenary.sway = math.radians(8)
    glass = lights.catenary.bulb_material.node_tree.nodes["Principled BSDF"]
    glass.inputs["Emission Strength"].default_value = 110  # They are all the light there is.

    studio.camera((0.6, -4.5, 1.6), (0, 8, 2.55), lens=27)
    studio.save_and_render("festoon")


if __name__ == "__main__":
    main()
