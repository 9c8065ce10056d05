"""Ten ordinary shots. Each builds its scene, sets the last frame, and returns its cables."""

import bpy
import numpy as np
import rooms
import stage
from catenary import api


def eased(owner, path, values):
    """Key with Blender's own easing. The frames may come in any order."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def until(last):
    bpy.context.scene.frame_end = last
    bpy.context.scene.frame_set(1)


def prop(name, size, location=(0, 0, 0), **where):
    points, faces = rooms.box((0, 0, 0), size)
    return stage.mesh(name, points.tolist(), faces=faces.tolist(), location=location, **where)


def leash():
    """A dog runs round a lamp post, while its owner walks on."""
    rooms.floor(), rooms.put("Post", rooms.pipe((1.2, 0.3, 1), 0.05, 2, upright=True))
    hand, dog = stage.add("Hand", location=(0, 0, 0.9)), prop("Dog", (0.3, 0.3, 0.3))
    path = (1.3, -0.4), (1.8, 0.1), (1.6, 0.8), (0.9, 0.9), (0.6, 0.7)
    eased(dog, "location", {1 + 14 * n: (x, y, 0.2) for n, (x, y) in enumerate(path)})
    eased(hand, "location", {1: (0, 0, 0.9), 60: (0.3, -0.2, 0.95)})
    until(60)
    collar = api.Anchor(dog, offset=(0, 0, 0.15))
    return [api.hang(hand, collar, length=2.6, radius=0.008, collide="SCENE", inertia=True)]


def robot_hoses():
    """An arm turns and nods, far enough for a hose to have two ways to lie."""
    base, arm = prop("Base", (0.5, 0.5, 0.5)), prop("Arm", (1.2, 0.2, 0.2), (0.6, 0, 0.6))
    eased(arm, "rotation_euler", {1: (-0.4, 0, 0), 24: (0.4, -0.4, 0.5), 48: (-0.4, 0.2, -0.5)})
    until(48)
    return [
        api.hang(
            api.Anchor(base, offset=(-0.2, y, 0.25), direction=(0, 0, 1)),
            api.Anchor(arm, offset=(0.4, y, 0.1), direction=(0, 0, 1)),
            length=length,
            bending_length=0.7,
        )
        for y, length in ((-0.07, 2.2), (0.07, 2.6))
    ]


def crane():
    """It lifts a crate off the ground, slews, and sets it down on another."""
    rooms.floor(), rooms.crate((0, 2.5, 0.3), (1.6, 1.6, 0.6))
    slew = stage.add("Slew", location=(0, 0, 4))
    top, below = (stage.add("Hoist", location=(2.5, 0, z), parent=slew) for z in (0, -3))
    points, faces = rooms.box((0, 0, -0.29), 0.5)
    load = stage.mesh("Load", points.tolist(), faces=faces.tolist())
    load.hide_render = load.hide_viewport = True
    eased(slew, "rotation_euler", {14: (0, 0, 0), 70: (0, 0, np.pi / 2)})
    until(100)
    rope = api.hang(top, below, length=3.7, free_end=True, radius=0.012, collide="SCENE")
    api.update(rope, inertia=True, damping=1, weight=3)
    api.add_weight(rope, 1, 100, object=load)
    eased(rope.catenary, "length", {24: 2, 60: 2, 96: 3.2, 1: 3.7})
    return [rope]


def moored_boat():
    """It heaves and rolls, with a line to the quay and a coil of slack on its deck."""
    rooms.crate((0, -1.5, 0), (6, 2, 1), "Quay")
    boat = prop("Boat", (4, 1.6, 0.8), (0, 1.3, 0))
    for path, index, text in (
        ("location", 2, "0.15 * sin(frame / 8)"),
        ("location", 1, "1.3 + 0.2 * sin(frame / 13)"),
        ("rotation_euler", 0, "0.1 * sin(frame / 9)"),
    ):
        stage.drive(boat, path, text, index)
    until(72)
    cleats = [api.Anchor(boat, offset=(x, y, 0.4)) for x, y in ((1.5, -0.3), (-1.5, 0), (0, 0.2))]
    look = {"collide": "SCENE", "style": "ROPE", "radius": 0.02}
    return [
        api.hang((2.2, -1.2, 0.5), cleats[0], length=2.9, inertia=True, **look),
        api.hang(*cleats[1:], length=2.6, **look),
    ]


def plug_pulled_out():
    """A hand pulls a cord until its plug leaves the wall and falls."""
    rooms.floor(), rooms.crate((-0.1, 0, 1), (0.2, 3, 2), "Wall")
    hand, socket = stage.empties((1, 0, 0.8), (0, 0, 0.6))
    eased(hand, "location", {18: (1.55, 0.2, 0.9), 30: (1.9, 0.3, 0.8), 1: (1, 0, 0.8)})
    until(48)
    cord = api.hang(hand, api.Anchor(socket, direction=(1, 0, 0)), length=1.65, collide="SCENE")
    api.update(cord, radius=0.005, bending_length=0.12, end_kind="PLUG", end_sides="END")
    eased(cord.catenary.anchors[1], "holds", {18: False, 1: True})
    return [cord]


def skipping_rope():
    """Two hands go round once in 18 frames. As real ones do, they start at the rope's own pace."""
    rooms.floor()
    hands = stage.empties((-1.2, 0, 1.2), (1.2, 0, 1.2))
    turn = "2 * pi * (frame / 18 + 0.000165 * min(frame, 0) * min(frame, 0))"
    for hand in hands:
        stage.drive(hand, "location", f"0.35 * sin({turn})", 1)
        stage.drive(hand, "location", f"1.2 - 0.35 * cos({turn})", 2)
    until(36)
    return [api.hang(*hands, length=3, radius=0.008, floor_height=0, inertia=True, pre_roll=96)]


def line_that_snaps():
    """A festoon is pulled until it parts."""
    rooms.floor()
    fixed, pulled = stage.empties((-2.5, 0, 1.5), (2.2, 0, 1.6))
    eased(pulled, "location", {24: (2.7, 0, 1.6), 1: (2.2, 0, 1.6)})
    until(48)
    line = api.hang(fixed, pulled, length=5, breaking_tension=500, floor_height=0)
    api.update(line, style="ROPE", hung="BULB", end_kind="PLUG")
    return [line]


def vacuum_cord():
    """A cleaner is pushed round a table's leg, and drags its cord after it."""
    rooms.floor(), rooms.put("Desk", rooms.desk((0, 0, 0)))
    cleaner = prop("Cleaner", (0.25, 0.25, 0.2))
    path = (-0.3, -0.9), (0.7, -0.9), (1.2, -0.3), (1.1, 0.6), (0.3, 0.9)
    eased(cleaner, "location", {1 + 18 * n: (x, y, 0.11) for n, (x, y) in enumerate(path)})
    until(73)
    held = api.Anchor(cleaner, offset=(0, 0, 0.1))
    return [api.hang((-1.5, -0.8, 0.3), held, length=4.2, radius=0.005, collide="SCENE")]


def net_in_the_wind():
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=10, y_subdivisions=6, location=(0, 0, 1.5), rotation=(np.pi / 2, 0, 0)
    )
    guide = bpy.context.object
    guide.scale, guide.hide_render = (1.5, 0.7, 1), True
    until(48)
    return [api.hang_net(guide, [0, 10, 66, 76], length_factor=0.06, radius=0.008, gusts=14)]


def looping_breeze():
    until(48)
    line = api.hang(*stage.empties((-3, 0, 2), (3, 0, 2)), length_factor=0.08, gusts=9)
    api.apply_preset(line, "Bunting")
    return [line]


SHOTS = [leash, robot_hoses, crane, moored_boat, plug_pulled_out, skipping_rope, line_that_snaps]
SHOTS += [vacuum_cord, net_in_the_wind, looping_breeze]
