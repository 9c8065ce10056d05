"""A crane slews and stops. Its load lags and swings on, and a tag line trails over the ground."""

import math
from pathlib import Path

import bpy
import studio
from bl_ext.user_default.catenary import api

FRAMES, REACH, HEIGHT, DROP = 132, 5, 6.5, 3.6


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
    for frame, degrees in ((1, -75), (6, -75), (50, -10)):
        slew.rotation_euler.z = math.radians(degrees)
        slew.keyframe_insert("rotation_euler", frame=frame)
    return slew


def wrecking_ball() -> bpy.types.Object:
    turns = [math.pi * n / 16 for n in range(15)]
    outline = [(0.45 * math.sin(a), -0.6 - 0.45 * math.cos(a)) for a in turns]
    iron = studio.material("Iron", (0.45, 0.04, 0.02), 0.35)
    return studio.hidden(
        studio.lathe("Ball", [*outline, (0.08, -0.1), (0.05, 0.05), (0, 0.06)], iron)
    )


def main() -> None:
    scene = studio.new_scene()
    scene.frame_end = FRAMES
    studio.primitive("plane", studio.material("Ground", (0.3, 0.26, 0.2), 0.9), size=400)
    slew = crane()
    trolley, below = (studio.add("Hoist", None, (REACH, 0, z), slew) for z in (0, -DROP))

    hoist = api.hang(trolley, below, length=DROP, free_end=True, style="CHAIN", radius=0.022)
    api.add_weight(hoist, place=1, mass=400, object=wrecking_ball())
    tag = api.hang(api.Anchor(hoist, place=1), (4.5, -5.5, 0.05), length=8.5, floor_height=0)
    api.update(tag, style="ROPE", radius=0.035, segments=64, color=(0.05, 0.2, 0.7))
    api.bake([hoist, tag], 1, FRAMES, inertia=True, damping=0.15)

    studio.sun(towards=(-0.3, 0.5, -0.8))
    studio.camera((14, -10.5, 4.2), (2.6, -1.7, 3.35), lens=40)
    scene.frame_set(46)
    studio.save_and_render("crane", size=(560, 420))
    scene.frame_step, scene.render.filepath = 2, str(Path("build/crane").resolve() / "###")
    scene.cycles.samples, scene.render.use_persistent_data = 8, True
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    main()
