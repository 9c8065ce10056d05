"""Hoses and cables in a server room: over crates and stairs, round a pipe, and in a coil."""

import math
import random

import bpy
import studio
from bl_ext.user_default.catenary import api

ORANGE, BLUE, YELLOW = (0.85, 0.2, 0.01), (0.01, 0.16, 0.62), (0.85, 0.58, 0.02)
RED, BLACK, GREEN = (0.55, 0.015, 0.015), (0.012, 0.012, 0.015), (0.02, 0.38, 0.2)
WALL, RACKS, LANDING = 3.0, 2.2, 0.68
OUT, UP = (0, -1, 0), (0, 0, 1)


def rack(x: float, steel: bpy.types.Material, lights: list[bpy.types.Material]) -> None:
    chance, face = random.Random(x), studio.material("Server", (0.1, 0.11, 0.125), 0.35, 0.7)
    studio.block(steel, (x, RACKS + 0.42, 1.02), (0.7, 0.76, 2.04))
    for z in (0.2 + 0.155 * row for row in range(12)):
        studio.block(face, (x, RACKS + 0.03, z), (0.6, 0.06, 0.135))
        studio.block(steel, (x - 0.08, RACKS, z), (0.36, 0.004, 0.07), bevel=0.001)
        for column in range(chance.randint(1, 4)):
            place = x + 0.25 - 0.035 * column, RACKS, z + 0.035
            studio.block(chance.choice(lights), place, (0.014, 0.004, 0.012), bevel=0)


def glowing(colour: studio.Triple) -> bpy.types.Material:
    made = studio.material("Light", colour)
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = 6
    return made


def room() -> None:
    metal = studio.material("Metal", (0.6, 0.6, 0.62), 0.3, 1)
    concrete = studio.material("Concrete", (0.33, 0.34, 0.35), 0.8)
    steel = studio.material("Steel", (0.018, 0.02, 0.024), 0.45)
    tile = studio.material("Tile", (0.14, 0.155, 0.17), 0.25)
    tiles = studio.block(tile, (-5.4, -3.3, -0.05), (0.6, 0.6, 0.1), bevel=0.004)
    for axis, count in ((0, 23), (1, 11)):
        array = tiles.modifiers.new("Array", "ARRAY")
        array.count, array.relative_offset_displace = count, (1 - axis, axis, 0)
    studio.block(
        studio.material("Paint", (0.1, 0.15, 0.19), 0.7), (0, WALL + 0.1, 2), (18, 0.2, 4)
    ).name = "Wall"
    lights = [glowing(colour) for colour in ((0.1, 1, 0.3), (0.1, 0.5, 1), (1, 0.4, 0.05))]
    for number in range(4):
        rack(-2.9 + 0.72 * number, steel, lights)

    studio.block(concrete, (3.2, 2.4, LANDING / 2), (2.6, 1.2, LANDING), bevel=0.015)
    for step in (1, 2, 3):
        height = LANDING * (1 - step / 4)
        studio.block(
            concrete, (3.2, 1.95 - 0.3 * step, height / 2), (2.6, 0.3, height), bevel=0.015
        )

    along, paint = (0, math.pi / 2, 0), studio.material("Pipe", (0.5, 0.52, 0.5), 0.3, 0.6)
    studio.primitive(
        "cylinder", paint, radius=0.09, depth=2.3, location=(0.75, 2.4, 1.2), rotation=along
    ).name = "Pipe"
    for x in (-0.33, 1.7):
        studio.primitive(
            "cylinder", metal, radius=0.12, depth=0.06, location=(x, 2.4, 1.2), rotation=along
        )
    studio.block(steel, (1.7, 2.4, 0.55), (0.06, 0.06, 1.1))
    studio.block(steel, (2.0, 2.62, 1.23), (0.36, 0.76, 1.1), bevel=0.02)

    for middle, size, turn in (
        ((0.35, 1.25, 0.27), (0.9, 0.6, 0.54), 0.15),
        ((-1.5, 0.55, 0.18), (0.62, 0.5, 0.36), -0.45),
    ):
        wood = studio.material("Wood", (0.42, 0.25, 0.11), 0.7)
        for plank in (-1, 0, 1):
            place = (*middle[:2], middle[2] + plank * size[2] / 3)
            studio.block(wood, place, (*size[:2], size[2] / 3), turn, bevel=0.01).name = "Crate"


def cable(
    start: api.Anchor, end: object, colour: studio.Triple, **settings: object
) -> bpy.types.Object:
    end = studio.add("End", None, end) if isinstance(end, tuple) else end
    return api.hang(start, end, collide="SCENE", segments=160, color=colour, **settings)


def build() -> None:
    studio.new_scene(sky=(0.6, 0.75, 1), strength=0.25)
    room()

    def socket(x: float, y: float, z: float) -> api.Anchor:
        return api.Anchor(
            studio.add("Socket", None, (x, y, z)), direction=UP if z in (0, LANDING) else OUT
        )

    hose = {"radius": 0.028, "bending_length": 0.3, "style": "CORRUGATED"}
    cable(socket(0.2, WALL, 1.85), socket(-0.2, -0.7, 0), ORANGE, length_factor=0.33, **hose)
    blue = cable(socket(0.5, WALL, 1.85), socket(0.9, -0.7, 0), BLUE, length_factor=0.33, **hose)
    api.grab(blue, 0.85, (1.15, -0.1, 0))
    cable(socket(2.7, WALL, 1.5), socket(1.6, -0.9, 0), YELLOW, length_factor=0.4, **hose)
    cable(socket(3.1, WALL, 1.5), socket(2.8, -0.4, 0), BLACK, length_factor=0.35, **hose)

    cord = {"radius": 0.012, "bending_length": 0.12, "end_kind": "PLUG", "end_scale": 0.7}
    places = (-2.8, 1.13), (-2.1, 1.44), (-1.35, 0.82), (-0.7, 1.29)
    ports = [socket(x, RACKS, z) for x, z in places]
    ends = (1.2, -1.3, 0), (-1.0, -0.9, 0), (-2.5, -0.3, 0), (-1.9, -0.7, 0)
    draped = {"collide": "SCENE", "segments": 160, "length_factor": 0.5}
    api.join_rows(ports, ends, palette=[RED, BLUE, YELLOW, GREEN], **draped, **cord)
    for x, z, colour in ((-3.0, 1.75, BLUE), (-2.3, 1.91, YELLOW), (-1.6, 1.6, ORANGE)):
        ends = socket(x, RACKS, z), socket(x + 0.8, RACKS, z - 0.31)
        cable(*ends, colour, length_factor=0.7, **cord)

    lead = cable(socket(1.45, WALL, 1.85), socket(1.45, 0.05, 0), GREEN, **cord)
    api.wrap(lead, bpy.data.objects["Pipe"], turns=3)
    api.coil(lead, 0.84, turns=4, diameter=0.5)

    # Cut ends.
    cord |= {"end_kind": "NONE", "curl": 0.5, "kink_size": 0.1}
    for x, length, colour in ((0.85, 1.5, RED), (1.02, 1.85, BLACK), (1.2, 1.3, YELLOW)):
        ends = socket(x, WALL, 1.7), (x, 1.2, 0.9)
        cable(*ends, colour, length=length, free_end=True, **cord)

    trunk = api.hang(
        *(studio.add("Clip", None, (x, WALL - 0.04, 2.1)) for x in (-0.5, 1.3, 3.1, 4.9, 6.7))
    )
    api.apply_preset(trunk, "Tied Bundle")
    trunk.catenary.radius, trunk.catenary.clips = 0.011, True

    studio.lamp((1.5, -0.5, 3.8), (0.8, 1.2, 0), 170, (1, 0.88, 0.72), 1.5)
    studio.lamp((-3, -0.8, 3), (-1.5, 1.5, 0.6), 70, (0.6, 0.78, 1), 1.5)
    studio.camera((-1.3, -4.7, 2.35), (0.2, 1.0, 0.5), lens=31)


if __name__ == "__main__":
    build()
    studio.save_and_render("server_room", size=(1280, 640))
