"""A frame of 200 cables of 10 m, each with a keyed anchor, beside the least that Blender needs."""

import itertools
from collections.abc import Callable

import bpy
import numpy as np
from bl_ext.user_default.catenary import api
from timing import heading, race, show_ratio, show_times
from tube_cost import bare_tube

COUNT = 200
HOSES = 50
KINDS = {
    "tubes": {},
    "tubes with Physics": {"physics": True},
    "ropes": {"style": "ROPE"},
    "chains": {"style": "CHAIN"},
    "chains as instances": {"style": "CHAIN", "instances": "KEEP"},
    "festoons": {"preset": "Festoon"},
    f"{HOSES} stiff hoses": {"preset": "Hose", "bending_length": 1.5, "count": HOSES},
}


def keyed_pairs(scene: bpy.types.Scene, count: int = COUNT) -> list[list[bpy.types.Object]]:
    pairs = [[bpy.data.objects.new("Anchor", None) for _ in "ab"] for _ in range(count)]
    for row, (start, end) in enumerate(pairs):
        scene.collection.objects.link(start)
        scene.collection.objects.link(end)
        start.location = 0, row, 0
        for frame, height in ((1, 0), (250, 1 + row / COUNT)):
            end.location = 10, row, height
            end.keyframe_insert("location", frame=frame)
    return pairs


def player(scene: bpy.types.Scene) -> Callable[[], None]:
    frames = itertools.count(2)
    return lambda: scene.frame_set(next(frames))


def cables(preset: str = "", count: int = COUNT, **settings: object) -> Callable[[], None]:
    scene = bpy.data.scenes.new("Cables")
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        for pair in keyed_pairs(scene, count):
            cable = api.hang(*pair, **settings)
            if preset:
                api.apply_preset(cable, preset)
    return player(scene)


def floor() -> Callable[[], None]:
    """A handler that writes 200 lines it has not solved, under a bare Curve to Mesh."""
    scene, line = bpy.data.scenes.new("Floor"), bpy.data.meshes["Cable"]
    keyed_pairs(scene)
    first = bare_tube(line, 12)
    tubes = [first.copy() for _ in range(COUNT)]
    for tube in tubes:
        tube.data = line.copy()
        scene.collection.objects.link(tube)
    points = np.array([vertex.co for vertex in line.vertices], np.float32).reshape(-1)

    def write(changed: bpy.types.Scene, _: object) -> None:
        for tube in tubes if changed.original == scene else ():
            tube.data.attributes["position"].data.foreach_set("vector", points)
            tube.data.update()

    bpy.app.handlers.frame_change_post.append(write)
    return player(scene)


def main() -> None:
    heading(__doc__)
    bpy.ops.wm.read_homefile(use_empty=True)
    rivals = {name: cables(**settings) for name, settings in KINDS.items()}
    rivals["the floor"] = floor()
    show_times(times := race(rivals, rounds=15))
    limits = {"tubes": 5, "ropes": 25}
    for name in KINDS:
        show_ratio(
            f"{name} / the floor", times[name] / times["the floor"], limits.get(name, np.inf)
        )
    show_ratio("with Physics / tubes", times["tubes with Physics"] / times["tubes"], at_most=1.5)


if __name__ == "__main__":
    main()
