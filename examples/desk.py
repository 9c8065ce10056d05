"""A desk from close by: a charger, a phone cord, earphones on a Y lead, and a ribbon cable."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api

FRONT, WALL = -0.2, 0.26  # The desk's top is at a height of 0.
WHITE = (0.8, 0.8, 0.78)
LYING = {"collide": "SCENE"}


def furniture() -> None:
    oak = studio.material("Oak", (0.3, 0.15, 0.06), 0.38)
    studio.block(oak, (0, (FRONT + WALL) / 2, -0.016), (1.6, WALL - FRONT, 0.032), bevel=0.002)
    studio.block(studio.material("Wall", (0.12, 0.22, 0.23), 0.9), (0, WALL + 0.05, 0), (4, 0.1, 2))
    studio.block(studio.material("Carpet", (0.04, 0.05, 0.06), 1), (0, 0, -0.79), (4, 4, 0.1))


def charger(plastic: bpy.types.Material) -> None:
    glass = studio.material("Glass", (0.005, 0.006, 0.01), 0.08)
    studio.block(glass, (-0.17, 0.02, 0.0045), (0.147, 0.072, 0.009), bevel=0.003)
    studio.block(plastic, (-0.12, WALL - 0.004, 0.075), (0.085, 0.008, 0.085), bevel=0.003)
    studio.block(plastic, (-0.12, WALL - 0.026, 0.075), (0.03, 0.036, 0.042), bevel=0.004)
    phone = api.Anchor((-0.0965, 0.02, 0.0045), direction=(1, 0, 0))
    brick = api.Anchor((-0.12, WALL - 0.044, 0.075), direction=(0, -1, 0))
    lead = api.hang(phone, brick, name="Charger", **LYING)
    api.apply_preset(lead, "USB Lead")
    lead.catenary.length_factor = 0.2


def earphones() -> None:
    red = studio.material("Red", (0.5, 0.015, 0.015), 0.3)
    look = {"radius": 0.0011, "bending_length": 0.035, "color": (0.5, 0.015, 0.015), **LYING}
    jack = api.Anchor((-0.2435, 0.02, 0.0045), direction=(-1, 0, 0))
    buds = []
    for x, y in ((-0.005, -0.075), (-0.02, -0.15)):
        bud = studio.primitive("uv_sphere", red, location=(x + 0.006, y, 0.0065), radius=0.0065)
        bud.scale.x = 1.3
        buds.append(api.Anchor((x - 0.003, y, 0.005), direction=(-1, 0, 0)))
    ends = {"end_kind": "JACK", "last_end_kind": "NONE"}
    cord = api.hang(jack, buds[0], name="Earphones", length=0.46, **ends, **look)
    api.grab(cord, 0.5, (-0.21, -0.085, 0.002))
    api.hang(api.Anchor(cord, place=0.66), buds[1], name="Branch", length_factor=0.04, **look)


def telephone() -> None:
    cream = studio.material("Cream", (0.75, 0.62, 0.35), 0.25)
    studio.block(cream, (0.25, 0.17, 0.025), (0.15, 0.13, 0.05), bevel=0.012)
    keys = studio.material("Keys", (0.02, 0.02, 0.02), 0.4)
    for key in range(12):
        place = 0.225 + 0.025 * (key % 3), 0.135 + 0.022 * (key // 3), 0.051
        studio.block(keys, place, (0.018, 0.015, 0.005), bevel=0.002)
    studio.block(cream, (0.29, -0.01, 0.034), (0.17, 0.032, 0.018), bevel=0.008)
    for x in (0.22, 0.36):
        studio.block(cream, (x, -0.01, 0.016), (0.05, 0.05, 0.032), bevel=0.012)
    base = api.Anchor((0.175, 0.17, 0.014), direction=(-1, 0, 0))
    handset = api.Anchor((0.195, -0.01, 0.014), direction=(-1, 0, 0))
    look = {"style": "COIL", "radius": 0.002, "coil_lead": 0.025, "color": (0.75, 0.62, 0.35)}
    api.hang(base, handset, name="Phone Cord", length=0.4, bending_length=0.07, **look, **LYING)


def wires_side_by_side(count: int) -> bpy.types.Object:
    """The outline of a ribbon cable."""
    arc = [(-math.cos(step * math.pi / 6), math.sin(step * math.pi / 6)) for step in range(1, 6)]
    top = [(1.8 * (wire - (count - 1) / 2) + x, y) for wire in range(count) for x, y in arc]
    outline = bpy.data.curves.new("Wires", "CURVE")
    spline = outline.splines.new("POLY")
    spline.points.add(2 * len(top) - 1)
    both = [(side * x, side * y, 0, 1) for side in (1, -1) for x, y in top]
    spline.points.foreach_set("co", [part for point in both for part in point])
    spline.use_cyclic_u = True
    return studio.add("Wires", outline, (0, 0, -2))


def ribbon_cable() -> None:
    black = studio.material("Black", (0.012, 0.012, 0.014), 0.45)
    board = studio.material("Board", (0.01, 0.16, 0.05), 0.3)
    studio.block(board, (0.11, -0.085, 0.002), (0.085, 0.056, 0.004), bevel=0.001)
    for x, y, size in ((0.095, -0.075, 0.016), (0.125, -0.072, 0.01), (0.14, -0.09, 0.007)):
        studio.block(black, (x, y, 0.005), (size, size, 0.002), bevel=0.0003)
    studio.block(black, (0.11, -0.106, 0.008), (0.036, 0.009, 0.008), bevel=0.001)
    header = api.Anchor((0.11, -0.1105, 0.008), direction=(0, -1, 0))
    look = {"profile": wires_side_by_side(14), "radius": 0.014, "color": (0.25, 0.35, 0.6)}
    below = 0.118, FRONT + 0.02, -0.3
    api.hang(header, below, name="Ribbon", length_factor=0.02, bending_length=0.02, **look, **LYING)


def main() -> None:
    studio.new_scene(sky=(1, 0.96, 0.9), strength=0.45)
    furniture()
    charger(studio.material("Plastic", WHITE, 0.35))
    earphones()
    telephone()
    ribbon_cable()
    for bevel in (thing.modifiers.get("Bevel") for thing in bpy.data.objects):
        if bevel:
            bevel.segments = 5
    studio.lamp((-0.7, -0.6, 1.1), (0, 0, 0), 14, (1, 0.93, 0.82), size=0.7)
    studio.camera((0.04, -0.95, 0.56), (0.045, 0, 0), lens=55)
    studio.save_and_render("desk", size=(1600, 800))


if __name__ == "__main__":
    main()
