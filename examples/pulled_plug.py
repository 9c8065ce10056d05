"""A vacuum cleaner is pushed too far, and pulls its plug out of the wall."""

import bpy
import studio
from bl_ext.user_default.catenary import api


def cleaner() -> bpy.types.Object:
    outline = (0, 0.03), (0.15, 0.03), (0.17, 0.08), (0.17, 0.2), (0.12, 0.27), (0, 0.29)
    body = studio.lathe("Cleaner", outline, studio.material("Red", (0.5, 0.03, 0.02), 0.3))
    black = studio.material("Rubber", (0.02, 0.02, 0.02))
    for y in (-0.17, 0.17):
        size = {"radius": 0.07, "depth": 0.03, "rotation": (1.571, 0, 0)}
        studio.primitive("cylinder", black, body, location=(0, y, 0.07), **size)
    return body


def build() -> None:
    studio.new_scene(strength=0.8).frame_end = 84
    studio.primitive("plane", studio.material("Floor", (0.42, 0.28, 0.16), 0.5), size=30)
    wall = studio.material("Wall", (0.45, 0.55, 0.55), 0.9)
    studio.block(wall, (-0.1, 0, 1.2), (0.2, 8, 2.4))
    studio.block(studio.material("White", (0.8, 0.8, 0.78)), (0, 0, 0.45), (0.024, 0.11, 0.11))
    socket = api.Anchor(studio.add("Socket", None, (0.012, 0, 0.45)), direction=(1, 0, 0))
    studio.key(body := cleaner(), "location", {1: (0.65, -0.35, 0), 76: (1.98, -0.1, 0)})

    outlet = api.Anchor(body, offset=(-0.17, 0, 0.12), direction=(-1, 0, 0))
    look = {"radius": 0.006, "bending_length": 0.08, "end_kind": "PLUG", "end_sides": "START"}
    cord = api.hang(socket, outlet, length=1.5, collide="SCENE", color=(0.02,) * 3, **look)
    studio.key(cord.catenary.anchors[0], "holds", {1: True, 52: False})

    studio.sun(towards=(-0.5, 0.5, -0.7), strength=2.5)
    studio.camera((1.5, -2.2, 0.95), (1.08, -0.1, 0.2), lens=32)


if __name__ == "__main__":
    build()
    studio.save_and_render_shot("pulled_plug", still=55)
