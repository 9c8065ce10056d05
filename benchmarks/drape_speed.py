"""Draped cables: beside cloth, a drag and a grab beside a drop, many beside few, and clutter."""

import itertools
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.catenary import api
from bl_ext.user_default.catenary.scene.data import caches
from bl_ext.user_default.catenary.scene.edit.grabbing import Grab
from bl_ext.user_default.catenary.solver.general import resting
from timing import heading, race, show_ratio, show_times

SETTINGS = {"collide": "SCENE", "length_factor": 0.25, "radius": 0.02, "bending_length": 0.1}
DRAG, LANE = 0.02, 2.5
# A step of a grab must keep up with the mouse, so it may take at most so much of a drop's time.
GRAB_OVER_DROP = 0.75
# Cloth is at rest once no point has moved by 0.1% of the length in half a second.
AT_REST, QUIET_FRAMES, MOST_FRAMES = 1e-3, 12, 600


def new_yard(lanes: int) -> list[tuple[bpy.types.Object, ...]]:
    """A floor, and in each lane a crate, a pipe and two anchors."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=10 * LANE * lanes)
    ends, add = [], bpy.ops.mesh
    for y in LANE * np.arange(lanes):
        add.primitive_cube_add(size=0.8, location=(-0.7, y, 0.4), rotation=(0, 0, 0.3))
        add.primitive_cylinder_add(radius=0.15, location=(0.9, y, 0.7), rotation=(np.pi / 2, 0, 0))
        ends.append((empty((-2.2, y, 0.7)), empty((2.2, y, 0.6))))
    return ends


def empty(location: tuple[float, ...]) -> bpy.types.Object:
    made = bpy.data.objects.new("Anchor", None)
    made.location = location
    bpy.context.scene.collection.objects.link(made)
    return made


def dropping(cables: list[bpy.types.Object]) -> Callable[[], None]:
    def drop() -> None:
        caches.clear_all()
        for cable in cables:
            api.drop_again(cable)
        bpy.context.view_layer.update()

    return drop


def dragging(anchor: bpy.types.Object) -> Callable[[], None]:
    steps = itertools.cycle([DRAG] * 10 + [-DRAG] * 10)

    def drag() -> None:
        anchor.location.y += next(steps)
        bpy.context.view_layer.update()

    return drag


@contextmanager
def settling_clock() -> Iterator[Callable[[], float]]:
    """Yield a clock that runs only while a route is found and a span settles."""
    real, seconds = resting.settle, [0.0]

    def timed(*given: object) -> Generator:
        start = time.perf_counter()
        rest = yield from real(*given)
        seconds[0] += time.perf_counter() - start
        return rest

    with mock.patch.object(resting, "settle", timed):
        yield lambda: seconds[0]


def cloth_to_rest(line: np.ndarray) -> tuple[float, int]:
    """Return the seconds and frames that a ribbon takes, up to the first of its quiet frames."""
    for obstacle in bpy.context.scene.objects:
        if obstacle.type == "MESH":
            obstacle.modifiers.new("Collision", "COLLISION")
            obstacle.collision.thickness_outer = 0.005
    count, across = len(line), np.array((0, 0.02, 0))
    mesh = bpy.data.meshes.new("Ribbon")
    faces = [(n, n + 1, count + n + 1, count + n) for n in range(count - 1)]
    mesh.from_pydata(np.vstack((line - across, line + across)).tolist(), [], faces)
    bpy.context.scene.collection.objects.link(ribbon := bpy.data.objects.new("Ribbon", mesh))
    ribbon.vertex_groups.new(name="Pins").add([0, count - 1, count, 2 * count - 1], 1, "REPLACE")
    cloth = ribbon.modifiers.new("Cloth", "CLOTH")
    cloth.settings.vertex_group_mass, cloth.point_cache.frame_end = "Pins", MOST_FRAMES
    # Of the masses and dampings that were tried, these bring it to rest soonest.
    cloth.settings.air_damping, cloth.collision_settings.distance_min = 10, 0.005
    limit, shapes, seconds = AT_REST * np.linalg.norm(np.diff(line, axis=0), axis=1).sum(), [], [0]
    for frame in range(1, MOST_FRAMES):
        start = time.perf_counter()
        bpy.context.scene.frame_set(frame)
        seconds.append(seconds[-1] + time.perf_counter() - start)
        shown = ribbon.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        shapes.append(np.array([vertex.co[:] for vertex in shown.vertices]))
        if frame > QUIET_FRAMES and np.ptp(shapes[-QUIET_FRAMES:], axis=0).max() < limit:
            return seconds[-QUIET_FRAMES], len(seconds) - QUIET_FRAMES
    raise RuntimeError("The cloth did not come to rest")


def beside_cloth() -> None:
    ((start, end),) = new_yard(1)
    cable = api.hang(start, end, **SETTINGS)
    drop, drag = dropping([cable]), dragging(end)
    with settling_clock() as clock:
        rivals = {
            "drop from cold": (drop, time.perf_counter),
            "step of a drag": (drag, time.perf_counter),
            "drop, settling alone": (drop, clock),
            "drag, settling alone": (drag, clock),
        }
        rounds = [[race({"": act}, 5, by)[""] for act, by in rivals.values()] for _ in range(15)]
    times = dict(zip(rivals, np.median(rounds, axis=0), strict=True))
    length = float(api.measure(cable).length[0])
    bpy.data.objects.remove(cable)
    # It starts as an artist would start it: just above the obstacles, in level bends.
    x = np.linspace(-2.2, 2.2, 97)
    z = np.interp(x, (-2.2, -1.3, 1.1, 2.2), (0.7, 0.9, 0.9, 0.6))
    starts = [np.stack((x, y * np.sin(x * np.pi / 1.1), z), 1) for y in np.arange(0, 0.8, 0.005)]
    line = next(s for s in starts if np.linalg.norm(np.diff(s, axis=0), axis=1).sum() > length)
    seconds, frames = sorted(new_yard(1) and cloth_to_rest(line) for _ in range(5))[2]
    show_times(times | {f"cloth, {frames} frames": seconds})
    show_ratio("cloth / drop", seconds / times["drop from cold"], at_least=3)
    show_ratio("drop / drag", times["drop from cold"] / times["step of a drag"], at_least=4)
    alone = times["drop, settling alone"] / times["drag, settling alone"]
    show_ratio("drop / drag, settling alone", alone, at_least=4)


def grab_among_five() -> None:
    """Five cables cross each other on a box, and the lowest is pulled along the floor."""
    ((start, end),) = new_yard(1)
    alone = api.hang(start, end, **SETTINGS)
    drop = race({"": dropping([alone])}, 15)[""]
    bpy.data.objects.remove(alone)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 6, 0.2), scale=(0.8, 3, 0.4))
    settings = SETTINGS | {"segments": 64, "length_factor": 0.2, "bending_length": 0.15}
    lanes = 0.05 * np.arange(-2, 3)
    cables = [api.hang((-2.2, 6 + y, 0.03), (2.2, 6 - y, 0.03), **settings) for y in lanes]
    steps = []
    with Grab(cables[0], 0.72) as held:
        for goal in held.position + np.outer(np.arange(1, 21), (0, DRAG, 0)):
            first = time.perf_counter()
            held.pull_to(goal)
            second = time.perf_counter()
            held.show()
            bpy.context.view_layer.update()
            steps.append((second - first, time.perf_counter() - first))
    pull, whole = np.median(steps, axis=0)
    show_times({"a step of a grab among five": pull, "the same, drawn": whole})
    show_ratio("grab / drop of one cable", pull / drop, at_most=GRAB_OVER_DROP)


def many_beside_few() -> None:
    runs = {10: [], 100: []}
    for count in (10, 100) * 2:
        cables = [api.hang(*ends, seed=n, **SETTINGS) for n, ends in enumerate(new_yard(count))]
        runs[count].append(race({"": dropping(cables)}, 100 // count)[""])
    times = {f"{count} cables": np.median(each) for count, each in runs.items()}
    show_times(times)
    show_ratio("100 / 10", times["100 cables"] / times["10 cables"], at_most=12)


def distant_triangles() -> None:
    ((start, end),) = new_yard(1)
    api.hang(start, end, **SETTINGS)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=710, y_subdivisions=710, location=(50, 0, 1))
    grid, drag, runs = bpy.context.object, dragging(end), {False: [], True: []}
    for is_there in (False, True) * 8:
        grid.hide_viewport = grid.hide_render = not is_there
        runs[is_there].append(race({"": drag}, 19)[""])
    alone, cluttered = np.median(runs[False]), np.median(runs[True])
    show_times({"drag": alone, "drag, with a million distant triangles": cluttered})
    show_ratio("with / without", cluttered / alone, at_most=1.2)


if __name__ == "__main__":
    heading(__doc__)
    beside_cloth()
    grab_among_five()
    many_beside_few()
    distant_triangles()
