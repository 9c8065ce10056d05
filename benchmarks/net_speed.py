"""A square net, 10 m wide and 10% slack, on its corners: beside Blender's cloth and a web."""

import itertools
import time
import tracemalloc

import bpy
import numpy as np
from bl_ext.user_default.catenary import api, solver
from timing import heading, race, show_ratio, show_times

FACTOR, MOST_FRAMES = 0.1, 160
# Quality steps and air viscosity. Softer springs, as in the default, never come near.
CLOTHS = ((2, 1), (4, 1), (4, 1.4), (10, 1))


class Grid:
    def __init__(self, side: int) -> None:
        numbers = np.arange(side * side).reshape(side, side)
        x, y = np.divmod(numbers.reshape(-1), side)
        self.points = np.stack((x, y, 0 * x), axis=1) * 10 / (side - 1)
        pairs = (numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1])
        self.edges = np.concatenate([np.stack(pair, axis=2).reshape(-1, 2) for pair in pairs])
        self.pinned = numbers[:: side - 1, :: side - 1].reshape(-1)
        self.length = 10 / (side - 1) * (1 + FACTOR)

    def solve(self, previous: solver.Net | None = None) -> solver.Net:
        given = {"rest_length": self.length, "weight": 1, "previous": previous}
        return solver.solve_net(self.points, self.edges, self.pinned, **given)


def cloth_seconds(grid: Grid, goal: np.ndarray, quality: int, air: float) -> float:
    """Until every knot is first within 1% of the net's width. It need not stay there."""
    bpy.ops.wm.read_homefile(use_empty=True)
    mesh = bpy.data.meshes.new("Cloth")
    mesh.from_pydata(grid.points.tolist(), grid.edges.tolist(), [])
    thing = bpy.data.objects.new("Cloth", mesh)
    bpy.context.collection.objects.link(thing)
    thing.vertex_groups.new(name="Pins").add(grid.pinned.tolist(), 1, "REPLACE")
    cloth = thing.modifiers.new("Cloth", "CLOTH")
    cloth.point_cache.frame_end, cloth.collision_settings.use_collision = MOST_FRAMES, False
    settings = cloth.settings
    settings.vertex_group_mass, settings.shrink_min, settings.air_damping = "Pins", -FACTOR, air
    settings.tension_stiffness, settings.bending_stiffness = 10_000, 0
    settings.mass, settings.compression_stiffness, settings.quality = 0.1, 1000, quality
    points, start = np.empty(goal.shape, np.float32), time.perf_counter()
    for frame in range(1, MOST_FRAMES):
        bpy.context.scene.frame_set(frame)
        shown = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        shown.vertices.foreach_get("co", points.reshape(-1))
        if (off := np.linalg.norm(points - goal, axis=1).max()) < 0.1:
            break
    seconds = time.perf_counter() - start
    print(f"  cloth {quality, air}: {off:.2f} m off after {frame} frames, {seconds:.1f} s")
    return seconds if off < 0.1 else np.inf


def add_web() -> None:
    """3,019 knots, with a hub that ties them all."""
    bpy.ops.wm.read_homefile(use_empty=True)
    anchors = [bpy.data.objects.new("Anchor", None) for _ in range(3)]
    for anchor, place in zip(anchors, ((0, 0, 0), (4, 0, 0), (2, 0, 3)), strict=True):
        anchor.location = place
        bpy.context.collection.objects.link(anchor)
    api.hang(*anchors, structure="WEB", radials=200)


def add_square() -> None:
    """3,025 knots."""
    bpy.ops.wm.read_homefile(use_empty=True)
    grid, mesh = Grid(55), bpy.data.meshes.new("Guide")
    mesh.from_pydata(grid.points.tolist(), grid.edges.tolist(), [])
    bpy.context.collection.objects.link(guide := bpy.data.objects.new("Guide", mesh))
    api.hang_net(guide, grid.pinned.tolist(), length_factor=FACTOR)


def main() -> None:
    heading(__doc__)
    small, dragged, large = Grid(32), Grid(32), Grid(100)
    last, turns = [dragged.solve()], itertools.count()

    def drag() -> None:
        turn = next(turns) / 2
        dragged.points[0] += 0.02 * np.array((np.cos(turn), np.sin(turn), 1))
        last[0] = dragged.solve(last[0])

    times = race({"1,024 knots, cold": small.solve, "1,024 knots, a 3 cm drag": drag}, rounds=15)
    times |= race({"10,000 knots, cold": large.solve}, rounds=2)
    times["cloth, at its best"] = min(
        cloth_seconds(small, small.solve().points, *each) for each in CLOTHS
    )
    added = {"adding a web of 200 radials": add_web, "adding a square of as many knots": add_square}
    times |= race(added, rounds=3)
    show_times(times)
    cold, warm, big, cloth, web, square = times.values()
    show_ratio("cloth / cold", cloth / cold, at_least=10)
    show_ratio("cold / warm", cold / warm, at_least=5)
    show_ratio("10,000 / 1,024", big / cold, at_most=40)
    show_ratio("web / square", web / square, at_most=6)
    tracemalloc.start()
    large.solve()
    print(f"  peak memory for 10,000 knots: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
