"""A crane lifts a crate, slews, and sets it down. A tag line trails over the ground."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api

FRAMES, REACH, HEIGHT = 156, 5, 6.5


def strut(paint: bpy.types.Material, parent: bpy.types.Object, *ends: studio.Triple) -> None:
    curve = bpy.data.curves.new("Strut", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", 0.03
    curve.materials.append(paint)
    points = curve.splines.new("POLY").points
    points.add(len(ends) - 1)
    for point, end in zip(points, ends, strict=True):
        point.co = (*end, 1)
    studio.add("Strut", curve, parent=parent)


def girder(paint: bpy.types.Material, parent: bpy.types.Object, rails: list[list]) -> None:
    """Rails of equally many points, with a zigzag between each and the next."""
    for rail, following in zip(rails, [*rails[1:], rails[0]], strict=True):
        strut(paint, parent, *rail)
        for at in range(len(rail) - 1):
            pair = (rail, following) if at % 2 else (following, rail)
            strut(paint, parent, pair[0][at], pair[1][at + 1])


def crane() -> bpy.types.Object:
    """Return the part that slews."""
    paint = studio.material("Paint", (0.85, 0.5, 0.02), 0.4)
    concrete = studio.material("Concrete", (0.35, 0.35, 0.34), 0.9)
    base, slew = studio.add("Mast", None), studio.add("Slew", None, (0, 0, HEIGHT))
    studio.block(concrete, (0, 0, 0.15), (1.8, 1.8, 0.3), bevel=0.03)
    corners = (-0.3, -0.3), (0.3, -0.3), (0.3, 0.3), (-0.3, 0.3)
    girder(paint, base, [[(x, y, n * HEIGHT / 11) for n in range(12)] for x, y in corners])
    section = (-0.25, 0.05), (0.25, 0.05), (0, 0.5)
    girder(paint, slew, [[(n / 2 - 2, y, z) for n in range(16)] for y, z in section])
    studio.block(concrete, (-1.7, 0, -0.1), (0.8, 0.6, 0.8), bevel=0.03).parent = slew
    studio.block(paint, (REACH, 0, 0), (0.5, 0.55, 0.16), bevel=0.02).parent = slew
    turns = {20: -75, 92: -10}
    studio.key(slew, "rotation_euler", {n: (0, 0, math.radians(at)) for n, at in turns.items()})
    return slew


def crate() -> bpy.types.Object:
    """Its origin is at the eye that it hangs from."""
    outline = (0, -1.15), (0.75, -1.15), (0.75, -0.25), (0.08, -0.25), (0.06, 0.03), (0, 0.03)
    made = studio.lathe("Crate", outline, studio.material("Red", (0.45, 0.04, 0.02), 0.4), sides=4)
    made.rotation_euler.z = 0.6
    return studio.hidden(made)


def build() -> None:
    studio.new_scene().frame_end = FRAMES
    studio.primitive("plane", studio.material("Ground", (0.3, 0.26, 0.2), 0.9), size=400)
    studio.block(studio.material("Slab", (0.4, 0.4, 0.38), 0.9), (4.9, -0.9, 0.4), (3, 3, 0.8))
    slew = crane()
    trolley, below = (studio.add("Hoist", None, (REACH, 0, z), slew) for z in (-0.1, -4))

    look = {"style": "CHAIN", "radius": 0.022, "weight": 30, "collide": "SCENE"}
    hoist = api.hang(trolley, below, length=5.5, free_end=True, inertia=True, **look)
    api.add_weight(hoist, place=1, mass=400, object=crate())
    studio.key(hoist.catenary, "length", {1: 5.5, 36: 3, 100: 3, 148: 5.1})
    look = {"style": "ROPE", "radius": 0.035, "segments": 64, "color": (0.05, 0.2, 0.7)}
    tag = api.hang(api.Anchor(hoist, place=1), (5, -5.5, 0.05), length=6.8, inertia=True, **look)
    tag.catenary.collide = "SCENE"

    studio.sun(towards=(-0.3, 0.5, -0.8))
    studio.camera((14, -10.5, 4.2), (2.6, -1.7, 3.2), lens=38)


if __name__ == "__main__":
    build()
    studio.save_and_render_shot("crane", still=70, size=(480, 360))
