"""Bakes with inertia: 5 s of a 4 m cable whose anchor is jerked about, beside Blender's own."""

import math
import time
from collections.abc import Callable

import bpy
import numpy as np
import xpbd_baseline
from bl_ext.user_default.catenary import api
from timing import heading, race, show_ratio, show_times

FRAMES, RATE, LENGTH, POINTS = 120, 24, 4, 33


def shot(count: int, **settings: object) -> tuple[bpy.types.Scene, list[bpy.types.Object]]:
    """No two of the cables move alike."""
    scene, cables = bpy.data.scenes.new("Shot"), []
    scene.frame_end = FRAMES
    for row in range(count):
        start, end = (bpy.data.objects.new("Anchor", None) for _ in "ab")
        for anchor in (start, end):
            scene.collection.objects.link(anchor)
        start.location = 0, 3 * row, 0
        for key, frame in enumerate(range(1, FRAMES + 1, 15)):
            turn = 2.4 * key + row / count
            end.location = 3 + 0.8 * math.cos(turn), 3 * row + 0.6 * math.sin(turn), 0.3 * (key % 2)
            end.keyframe_insert("location", frame=frame)
        with within(scene):
            cables.append(api.hang(start, end, length=LENGTH, style="LINE", **settings))
    return scene, cables


def within(scene: bpy.types.Scene) -> object:
    return bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])


def baker(scene: bpy.types.Scene, cables: list[bpy.types.Object]) -> Callable[[], list]:
    def bake() -> list[bpy.types.Object]:
        with within(scene):
            return api.bake(cables, 1, FRAMES, inertia=True)

    return bake


def stretch(scene: bpy.types.Scene, line: bpy.types.Object) -> float:
    """Play the shot, and return the most by which the line's length differs from its first."""
    lengths = []
    line.update_tag()  # Or cloth would play from its cache.
    for frame in range(1, FRAMES + 1):
        scene.frame_set(frame)
        shown = line.evaluated_get(scene.view_layers[0].depsgraph).data
        points = np.array([vertex.co for vertex in shown.vertices[:POINTS]])
        lengths.append(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
    return abs(np.divide(lengths, lengths[0]) - 1).max()


def cloth(**springs: float) -> tuple[bpy.types.Scene, bpy.types.Object]:
    scene, (cable,) = shot(1)
    with within(scene):
        line = api.to_cloth(cable)
        api.remove(cable)
    (modifier,) = (each for each in line.modifiers if each.type == "CLOTH")
    for name, value in springs.items():
        setattr(modifier.settings, name, value)
    return scene, line


def xpbd(substeps: int) -> tuple[bpy.types.Scene, bpy.types.Object]:
    scene, (cable,) = shot(1)
    anchors = [each.object for each in cable.catenary.anchors]
    scene.frame_set(1)
    with within(scene):
        line = xpbd_baseline.cable(api.measure(cable).sample(POINTS)[0], anchors, 0.1, substeps)
        api.remove(cable)
    scene.collection.objects.link(line)
    return scene, line


def piles() -> None:
    """Cables of 5 m that cross on a floor, and whose ends move 0.8 m and back in a second."""
    for count in (6, 20):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.mesh.primitive_plane_add(size=20)
        sides, cables = 0.12 * (np.arange(count) - (count - 1) / 2), []
        start = time.perf_counter()
        for first, last in zip(sides, np.random.RandomState(count).permutation(sides), strict=True):
            end = bpy.data.objects.new("Anchor", None)
            bpy.context.scene.collection.objects.link(end)
            for frame, share in ((25, 0), (13, 1), (1, 0)):
                end.location = 2 + 0.27 * share, last + 0.53 * share, 0.3 + 0.53 * share
                end.keyframe_insert("location", frame=frame)
            given = {"length": 5, "radius": 0.015, "collide": "SCENE", "seed": len(cables)}
            cables.append(api.hang((-2, first, 0.3), end, **given))
        laid = time.perf_counter()
        api.bake(cables, 1, 2 * RATE, inertia=True)
        show_times({f"{count} crossing cables, laid one by one": laid - start})
        show_times({f"{count} crossing cables, moved for 2 s": time.perf_counter() - laid})


def main() -> None:
    heading(__doc__)
    bpy.ops.wm.read_homefile(use_empty=True)
    one, touching = shot(1), shot(1, collide="SCENE")
    with within(touching[0]):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(1.5, 0, -1.1))
    bakes = {"One cable": one, "100 cables": shot(100), "One that drags over a box": touching}
    cloths = {
        "Cloth, as api.to_cloth sets it": cloth(),
        "Cloth, with Blender's defaults": cloth(
            quality=5, mass=0.3, tension_stiffness=15, compression_stiffness=15
        ),
    }
    if xpbd_baseline.IS_THERE:
        cloths |= {f"XPBD, {count} substeps": xpbd(count) for count in (100, 400)}
    rivals = {name: baker(*each) for name, each in bakes.items()}
    rivals |= {name: lambda each=each: stretch(*each) for name, each in cloths.items()}
    show_times(times := race(rivals, rounds=3))
    show_ratio(
        "Playing at 24 frames a second / one", FRAMES / RATE / times["One cable"], at_least=1
    )
    show_ratio("100 / one", times["100 cables"] / times["One cable"], at_most=25)
    for name in (each for each in cloths if each.startswith("XPBD")):
        show_ratio(f"One / {name}", times["One cable"] / times[name], at_most=1.3)
    for name, (scene, line) in {"One cable": (one[0], *baker(*one)()), **cloths}.items():
        print(f"  {name + ': greatest stretch':<58}{stretch(scene, line):>11.3%}")


if __name__ == "__main__":
    main()
    piles()
