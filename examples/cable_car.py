"""Two cabins that kink their rope as they cross a valley. Play the animation."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api


def cabin() -> bpy.types.Object:
    """It hangs from its origin."""
    red, dark = studio.material("Red", (0.6, 0.03, 0.02), 0.35), bpy.data.materials["Dark"]
    outline = [(0, -5), (1.2, -5), (1.5, -4.6), (1.5, -3.8), (1.5, -3), (1.3, -2.6), (0.1, -2.4)]
    made = studio.lathe("Cabin", [*outline, (0.1, -0.2), (0.35, -0.1), (0, 0.25)], red, sides=10)
    made.data.materials.append(dark)
    for face in made.data.polygons:
        face.material_index = face.index // 10 in (3, 6, 7, 8)
    return studio.hidden(made)


def valley() -> None:
    grass = studio.material("Grass", (0.08, 0.16, 0.05), roughness=1)
    ground = studio.primitive("grid", grass, size=600, x_subdivisions=200, y_subdivisions=200)
    for vertex in ground.data.vertices:
        x, y, _ = vertex.co
        ridges = 1.5 * math.sin(x / 9 + y / 14) * math.sin(y / 11)
        vertex.co.z = 26 * (1 - math.exp(-((x / 36) ** 2))) + 0.14 * x + ridges - 0.08 * abs(y)
    ground.data.shade_smooth()


def main() -> None:
    scene = studio.new_scene(sky=(0.62, 0.76, 1.0), strength=0.9)
    dark = studio.material("Dark", (0.03, 0.035, 0.045), roughness=0.3)
    valley()
    tops = [(-40, 0, 26), (40, 0, 38)]
    for x, y, z in tops:
        studio.primitive("cone", dark, radius1=1.2, radius2=0.3, depth=18, location=(x, y, z - 8.8))
    rope = api.hang(*tops, length_factor=0.022, material="WIRE_ROPE", radius=0.08, segments=64)
    car = cabin()
    for first, last in ((0.25, 0.65), (0.62, 0.98)):
        weight = api.add_weight(rope, mass=900, object=car)
        for frame, weight.place in ((scene.frame_end, last), (1, first)):
            weight.keyframe_insert("place", frame=frame)

    studio.sun(towards=(0.5, 0.6, -0.6), strength=3)
    studio.camera((0, -95, 24), (0, 0, 24), lens=38)
    studio.save_and_render("cable_car", size=(1400, 520))


if __name__ == "__main__":
    main()
