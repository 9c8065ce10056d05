"""One cable of 10,000 and of 100,000 spans, with 32 segments each, as a bare centre line."""

import tracemalloc
from collections.abc import Callable

import bpy
import numpy as np
from bl_ext.user_default.catenary import api
from nodes_baseline import NodesCatenary
from spans import distinct_spans, fresh_factors, spans_solved_by
from timing import heading, race, show_ratio, show_times

FACTORS = fresh_factors()


def drag_slider(cable: bpy.types.Object) -> None:
    cable.catenary.length_factor = next(FACTORS)
    bpy.context.view_layer.update()


def new_guide(count: int) -> bpy.types.Object:
    starts, ends = distinct_spans(count)
    points = np.cumsum(np.concatenate(([(0, 0, 0)], ends - starts)), axis=0)
    mesh = bpy.data.meshes.new("Guide")
    mesh.from_pydata(points.tolist(), [(i, i + 1) for i in range(count)], [])
    guide = bpy.data.objects.new("Guide", mesh)
    bpy.context.collection.objects.link(guide)
    return guide


def against_nodes() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    starts, ends = distinct_spans(10_000)
    nodes, guide = NodesCatenary(starts, ends, 33), new_guide(10_000)
    from_arrays, guided = (
        api.hang_spans(starts, ends, style="LINE"),
        api.hang_along(guide, style="LINE"),
    )

    def edit_vertex() -> None:
        guide.data.vertices[5000].co.z += 0.001
        bpy.context.view_layer.update()

    times = race(
        {
            "Geometry Nodes, slider": lambda: nodes.solve(next(FACTORS)),
            "arrays, slider": lambda: drag_slider(from_arrays),
            "guide, slider": lambda: drag_slider(guided),
            "guide, one vertex": edit_vertex,
        },
        rounds=80,
    )
    show_times(times)
    for source in ("arrays", "guide"):
        show_ratio(
            f"nodes / {source}",
            times["Geometry Nodes, slider"] / times[f"{source}, slider"],
            at_least=1,
        )
    print(f"  spans solved for one vertex: {spans_solved_by(edit_vertex)}")


def peak_megabytes(action: Callable[[], object]) -> float:
    """What Python and numpy allocate, which leaves Blender's own meshes out."""
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    spans = {count: distinct_spans(count) for count in (10_000, 100_000)}

    def make(count: int, drags: int = 0) -> None:
        cable = api.hang_spans(*spans[count], length_factor=next(FACTORS), style="LINE")
        bpy.context.view_layer.update()
        for _ in range(drags):
            drag_slider(cable)
        bpy.data.batch_remove([cable, cable.data])

    cables = {count: api.hang_spans(*ends, style="LINE") for count, ends in spans.items()}
    for name, action in (("make", make), ("slider", lambda count: drag_slider(cables[count]))):
        times = race(
            {f"{name}, {n:,} spans": lambda n=n, act=action: act(n) for n in spans}, rounds=15
        )
        show_times(times)
        small, large = times.values()
        show_ratio(f"{name}, growth", large / small, at_most=13)
    small, large = (peak_megabytes(lambda n=n: make(n, drags=2)) for n in spans)
    print(f"  peak memory: {small:.0f} MB and {large:.0f} MB (under 500: {large < 500})")
    show_ratio("memory, growth", large / small, at_most=13)


def main() -> None:
    heading(__doc__)
    against_nodes()
    growth()


if __name__ == "__main__":
    main()
