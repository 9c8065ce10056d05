"""Scenes in which a look has to know what its cable touches, or how that is held."""

import looks
import numpy as np
import rooms
import stage
from catenary import api

TOP = 0.75  # Of the desk, whose front edge runs along Y at X = 0.


def floor_or_scene(is_floor):
    rooms.floor()
    return {"floor": "HEIGHT"} if is_floor else {"collide": "SCENE"}


def chain(is_floor=True, **more):
    ends = stage.empties((-0.7, 0, 0.35), (0.7, 0, 0.35))
    return api.hang(
        *ends, length=1.85, style="CHAIN", radius=0.01, **floor_or_scene(is_floor), **more
    )


def bunting(is_floor=True, **more):
    ends = stage.empties((-2, 0, 0.6), (2, 0, 0.6))
    given = {"hung": "PENNANT", "radius": 0.004, **floor_or_scene(is_floor)} | more
    return api.hang(*ends, length=4.7, **given)


def festoon(is_floor=True):
    return bunting(is_floor, hung="BULB", radius=0.008, hung_spacing=0.42)


def desk():
    rooms.floor()
    return rooms.put("Desk", rooms.box((-0.5, 0, TOP - 0.02), (1, 2, 0.04)))


def over_the_edge(aside=0.0, **look):
    desk()
    ends = stage.empties((-0.4, -aside, TOP + 0.03), (0.12, aside / 2, 0.3))
    return api.hang(*ends, length_factor=0.03, collide="SCENE", **look)


def ribbon(aside=0.3):
    return over_the_edge(aside, style="RIBBON", ribbon_shape="FLAT", radius=0.02)


def on_a_floor(style="ROPE", is_floor=True, **more):
    ends = stage.empties((-0.6, 0, 0.8), (0.6, 0, 0.8))
    given = {"style": style, "radius": 0.03, **floor_or_scene(is_floor)} | more
    return api.hang(*ends, length=2.65, **given)


def between_sockets(**more):
    """Return a stiff ribbon along X, and the empty at its end."""
    a, b = stage.empties((-0.25, 0, 1), (0.25, 0, 1))
    ends = api.Anchor(a, direction=(1, 0, 0)), api.Anchor(b, direction=(-1, 0, 0))
    given = {"style": "RIBBON", "ribbon_shape": "FLAT", "radius": 0.02} | more
    return api.hang(*ends, length_factor=0.02, bending_length=0.4, **given), b


def phone_cord():
    a, b = stage.empties((0, 0, 1), (0.5, 0, 1))
    api.apply_preset(cable := api.hang(a, b), "Phone Cord")
    return cable, b


def laid_coil(**more):
    rooms.floor()
    turns = np.linspace(0, 4, 400)
    radius = 0.25 + 0.022 * turns
    path = np.stack(
        (radius * np.cos(turns * 2 * np.pi), radius * np.sin(turns * 2 * np.pi), 0 * turns + 0.01),
        axis=1,
    )
    return api.lay(path, radius=0.01, **more)


def bundle_corner(slack=0.01, **more):
    ends = stage.empties((-0.8, 0, 1), (0, 0, 1), (0, 0.8, 1))
    given = {"strands": 7, "bundle": "PACKED", "radius": 0.008, "radius_variation": 0} | more
    return api.hang(*ends, length_factor=slack, **given)


def kinks_behind_a_desk():
    """Over the back of a desk, and down the gap between that and a wall."""
    desk()
    rooms.put("Wall", rooms.box((0.09, 0, 1), (0.1, 4, 2)))
    ends = stage.empties((-0.7, -0.3, TOP + 0.01), (0.02, 0.5, 0.1))
    return api.hang(
        *ends, length_factor=0.15, collide="SCENE", radius=0.004, kinks=1.0, kink_size=0.15
    )


def vine():
    cable = api.hang(*stage.empties((-1, 0, 1), (0, 0, 1.3), (1.5, 0, 1)))
    api.apply_preset(cable, "Vine")
    return cable


def depth_in_scene(cable, step=0.002):
    """How far the cable's mesh reaches into the closed meshes of the scene, along all its edges."""
    from mathutils.bvhtree import BVHTree

    ((matrix, mesh),) = looks.meshes(cable)
    points = looks.values(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    a, b = points[looks.values(mesh.edges, "vertices", 2).astype(int).T]
    counts = np.ceil(np.linalg.norm(b - a, axis=1) / step).astype(int).clip(1, 30)
    points = np.vstack([np.linspace(*each, n + 1) for *each, n in zip(a, b, counts, strict=True)])
    corners = rooms.shown_triangles(but=cable)
    faces = np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    tree, worst = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), faces), 0.0
    for point in points:
        foot, normal, _, distance = tree.find_nearest(point)
        if (foot[:] - point) @ normal[:] > 0.99 * distance:
            worst = max(worst, distance)
    return worst


def strands_of(cable):
    """The centre lines of a packed bundle's strands."""
    cable.catenary.style = "LINE"
    ((matrix, mesh),) = looks.meshes(cable)
    points = looks.values(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return points.reshape(cable.catenary.strands, -1, 3)
