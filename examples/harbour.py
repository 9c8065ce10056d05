"""A harbour: a boat made fast, a chain that runs into the water, and a net over cargo."""

import bpy
import numpy as np
import studio
from bl_ext.user_default.catenary import api
from bollard import bollard, quay

DECK = 0.25


def boat() -> bpy.types.Object:
    """A hull with a deck, a wheelhouse and a post in the bow. Return the post."""
    along = np.linspace(0, 1, 21)
    beam = 1.05 * (1 - along**3.5) * (0.85 + 0.15 * np.sin(np.pi * along)) + 0.01
    rings = [
        [
            (8 * s - 7.5 + rake * s, 2.1 + side * width * b, z)
            for s, b in zip(along, beam, strict=True)
        ][::side]
        for width, rake, z in ((0.6, -0.8, -1), (0.95, -0.2, -0.2), (1, 0, DECK))
        for side in (-1, 1)
    ]
    count = 2 * len(along)
    faces = [
        (n, n + count, (m := n - n % count + (n + 1) % count) + count, m) for n in range(2 * count)
    ]
    mesh = bpy.data.meshes.new("Boat")
    mesh.from_pydata(
        np.concatenate(rings).tolist(), [], [*faces, range(3 * count - 1, 2 * count - 1, -1)]
    )
    mesh.materials.append(studio.material("Hull", (0.02, 0.1, 0.22), 0.35))
    mesh.materials.append(wood := studio.material("Deck", (0.36, 0.24, 0.13), 0.7))
    mesh.polygons[-1].material_index = 1
    studio.add("Boat", mesh)
    studio.block(
        studio.material("White", (0.75, 0.75, 0.7)), (-4.6, 2.1, 0.95), (1.8, 1.3, 1.4), bevel=0.04
    )
    studio.block(
        studio.material("Glass", (0.02, 0.03, 0.04), 0.1), (-4.55, 2.1, 1.25), (1.74, 1.32, 0.4)
    )
    return studio.block(wood, (-1.9, 1.9, DECK + 0.25), (0.16, 0.16, 0.5), bevel=0.03)


def cargo() -> None:
    wood = studio.material("Wood", (0.42, 0.25, 0.11), 0.7)
    for middle, size, turn in (
        ((2.2, -1.0, 0.35), (0.9, 0.9, 0.7), 0.1),
        ((3.1, -0.9, 0.25), (0.7, 1, 0.5), -0.1),
        ((2.25, -0.95, 0.9), (0.55, 0.6, 0.4), 0.5),
    ):
        studio.block(wood, middle, size, turn, bevel=0.015).name = "Crate"
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=16, y_subdivisions=14, location=(2.55, -0.95, 1.2)
    )
    guide = studio.hidden(bpy.context.object)
    guide.scale = 1.55, 1.25, 1
    api.hang_net(guide, [], collide="SCENE", radius=0.009, color=(0.02, 0.2, 0.1), length_factor=0)


def build() -> None:
    studio.new_scene()
    water, bitt = quay(rows=5), boat()
    ends = studio.add("Inboard", None, (-3.2, 2.3, DECK)), studio.add("Tail", None, (-1.9, -1.9, 0))
    look = {"style": "ROPE", "radius": 0.02, "bending_length": 0.1}
    rope = api.hang(*ends, collide="SCENE", pass_through=water, **look)
    api.wrap(rope, bitt, turns=2)
    api.wrap(rope, bollard(-0.9), turns=3)
    api.coil(rope, 0.93, turns=3, diameter=0.65)

    ring = studio.add("Ring", None, (0.2, -1.6, 0))
    sunk = studio.add("Mooring", None, (1.6, 2.4, -1.5))
    look = {"style": "CHAIN", "radius": 0.012, "length_factor": 0.25}
    chain = api.hang(ring, sunk, collide="SCENE", pass_through=water, **look)
    api.grab(chain, 0.15, (-0.05, -0.8, 0))
    cargo()
    studio.sun(towards=(0.6, 0.5, -0.7))
    studio.camera((-0.3, -6.4, 3.0), (0.25, 0, 0.15), lens=28)


if __name__ == "__main__":
    build()
    studio.save_and_render("harbour", size=(1280, 640))
