"""Cables that follow from earlier frames: the first time that they play, and from the cache."""

import itertools
import math
import time
import tracemalloc
from collections.abc import Callable

import bpy
from bl_ext.user_default.catenary import api
from timing import heading, race, show_ratio, show_times

FRAMES, RATE, COUNT = 48, 24, 50


def shot(count: int, **settings: object) -> bpy.types.Scene:
    """Cords of 3 m and 96 segments on a floor, each with an end that goes round a table leg."""
    scene = bpy.data.scenes.new("Shot")
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.ops.mesh.primitive_plane_add(size=400)
        for row in range(count):
            bpy.ops.mesh.primitive_cylinder_add(radius=0.03, depth=1, location=(0, 4 * row, 0.5))
            scene.collection.objects.link(end := bpy.data.objects.new("Anchor", None))
            for frame in range(FRAMES, 0, -1):
                turn = 0.3 - 5 * (frame - 1) / (FRAMES - 1)
                end.location = 0.6 * math.cos(turn), 4 * row + 0.6 * math.sin(turn), 0.05
                end.keyframe_insert("location", frame=frame)
            given = {"length": 3, "radius": 0.004, "segments": 96}
            api.hang((-1.5, 4 * row + 0.2, 0.05), end, **given, **settings)
    return scene


def first_play(scene: bpy.types.Scene) -> float:
    """Return the seconds of one frame. Another frame rate leaves nothing in the cache."""
    scene.render.fps_base *= 1.0001
    scene.frame_set(1)
    start = time.perf_counter()
    for frame in range(2, FRAMES + 1):
        scene.frame_set(frame)
    return (time.perf_counter() - start) / (FRAMES - 1)


def player(scene: bpy.types.Scene) -> Callable[[], None]:
    first_play(scene)
    frames = itertools.cycle(range(1, FRAMES + 1))
    return lambda: scene.frame_set(next(frames))


def main() -> None:
    heading(__doc__)
    bpy.ops.wm.read_homefile(use_empty=True)
    shots = {"draped": shot(1, collide="SCENE"), "swung": shot(1, collide="SCENE", inertia=True)}
    firsts = {name: min(first_play(each) for _ in range(5)) for name, each in shots.items()}
    show_times({f"One {name} cable, a frame played first": each for name, each in firsts.items()})
    show_ratio("24 frames a second / draped", 1 / RATE / firsts["draped"], at_least=1)
    show_ratio("24 frames a second / swung", 1 / RATE / firsts["swung"])

    rivals = {"one draped, cached": shots["draped"], "one plain": shot(1)}
    rivals |= {
        f"{COUNT} swinging, cached": shot(COUNT, inertia=True),
        f"{COUNT} plain": shot(COUNT),
    }
    show_times(times := race({name: player(each) for name, each in rivals.items()}, rounds=45))
    for cached, plain in zip(*[iter(times)] * 2, strict=True):
        show_ratio(f"{cached} / {plain}", times[cached] / times[plain], at_most=1.5)

    tracemalloc.start()
    first_play(shots["draped"])
    size = tracemalloc.get_traced_memory()[0] / FRAMES / 1000
    print(f"  {'The cache of one draped cable, for each frame':<58}{size:>8.0f} kB")


if __name__ == "__main__":
    main()
