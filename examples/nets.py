"""A rope net between four posts, and a hanging model turned over into a vault."""

import bpy
import studio
from bl_ext.user_default.catenary import api


def square(side: int, location: studio.Triple) -> tuple[bpy.types.Object, list[int]]:
    """A hidden grid, and its corners."""
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=side, y_subdivisions=side, size=4, location=location
    )
    bpy.context.object.rotation_euler.z, bpy.context.object.hide_render = 0.4, True
    bpy.context.view_layer.update()
    return bpy.context.object, [0, side, side * (side + 1), (side + 1) ** 2 - 1]


def main() -> None:
    studio.new_scene(sky=(0.75, 0.83, 1.0), strength=0.7)
    studio.primitive("plane", studio.material("Ground", (0.2, 0.23, 0.25), roughness=1), size=400)
    wood = studio.material("Post", (0.12, 0.07, 0.04), roughness=0.8)

    guide, corners = square(11, (-3.2, 0, 2.1))
    api.hang_net(guide, corners, length_factor=0.05, style="ROPE", radius=0.022, sides=5)
    for corner in corners:
        x, y, _ = guide.matrix_world @ guide.data.vertices[corner].co
        studio.primitive("cylinder", wood, radius=0.08, depth=2.3, location=(x, y, 1.15))

    guide, corners = square(14, (3.2, 0, 0))
    vault = api.hang_net(guide, corners, length_factor=0.2, gravity=(0, 0, 1), radius=0.025)
    vault.data.materials[0] = studio.material("Ribs", (0.4, 0.16, 0.08), roughness=0.8)

    studio.sun(towards=(0.5, 0.5, -0.75), strength=3)
    studio.camera((0, -16, 6), (0, 0, 0.9), lens=46)
    studio.save_and_render("nets", size=(1400, 540))


if __name__ == "__main__":
    main()
