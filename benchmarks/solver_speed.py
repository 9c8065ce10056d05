"""10,000 spans of 33 points: the solver beside the numpy floor, nodes, MoorPy and pyCatenary."""

import os

import bpy
import numpy as np
from bl_ext.user_default.catenary import solver
from nodes_baseline import NodesCatenary
from spans import distinct_spans, fresh_factors
from timing import heading, race, show_ratio, show_times

os.environ["PYTHONBREAKPOINT"] = "0"  # MoorPy calls breakpoint().
SPANS, POINTS, LIBRARY_SPANS = 10_000, 33, 200
STARTS, ENDS = distinct_spans(SPANS)
FACTORS = fresh_factors()
NUMBERS = np.random.default_rng(1).uniform(1, 2, (SPANS, POINTS))


def floor() -> np.ndarray:
    """What any numpy catenary must do: a log and a root for each point, and fill the result."""
    points = np.empty((SPANS, POINTS, 3))
    for first in range(0, SPANS, 1024):
        rows = slice(first, first + 1024)
        points[rows, :, 0] = points[rows, :, 1] = np.log(NUMBERS[rows])
        points[rows, :, 2] = np.sqrt(NUMBERS[rows])
    return points


def ours(ends: np.ndarray = ENDS, **options: object) -> np.ndarray:
    return solver.solve(STARTS, ends, length_factor=next(FACTORS), **options).sample(POINTS)


def with_moorpy() -> None:
    from moorpy.Catenary import catenary

    for x, y, z in (ENDS - STARTS)[:LIBRARY_SPANS]:
        length = 1.1 * np.linalg.norm((x, y, z))
        catenary(np.hypot(x, y), z, length, 1e12, 1, CB=-1e4, nNodes=POINTS, plots=1)


def with_pycatenary() -> None:
    from pycatenary import MooringLine

    for start, end in zip(STARTS[:LIBRARY_SPANS], ENDS[:LIBRARY_SPANS], strict=True):
        length = 1.1 * np.linalg.norm(end - start)
        line = MooringLine(fairlead=end, anchor=start, L=length, w=1, floor=False)
        line.compute_solution()
        for arc in np.linspace(0, length * (1 - 1e-12), POINTS):
            line.get_position(arc)


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    nodes, row = NodesCatenary(STARTS, ENDS, POINTS), STARTS + np.array((24, 18, 0))
    heading(__doc__)
    times = race(
        {
            "numpy floor": floor,
            "solver": ours,
            "solver, no cache": lambda: ours(cache=None),
            "solver, equal spans": lambda: ours(row),
            "solver, equal spans, no cache": lambda: ours(row, cache=None),
            "solver, from sag": lambda: solver.solve(STARTS, ENDS, sag=next(FACTORS)).sample(
                POINTS
            ),
        },
        rounds=300,
    )
    versus = race(
        {"Geometry Nodes": lambda: nodes.solve(next(FACTORS)), "solver, in turn": ours}, 100
    )
    libraries = race({"MoorPy": with_moorpy, "pyCatenary": with_pycatenary}, rounds=3)
    scaled = {
        f"{n}, from {LIBRARY_SPANS} spans": t * SPANS / LIBRARY_SPANS for n, t in libraries.items()
    }
    show_times(times | versus | scaled)
    show_ratio("solver / floor", times["solver"] / times["numpy floor"], at_most=4)
    show_ratio("nodes / solver", versus["Geometry Nodes"] / versus["solver, in turn"], at_least=1.5)
    show_ratio("cache / none, distinct", times["solver"] / times["solver, no cache"], at_most=1.1)
    gain = times["solver, equal spans, no cache"] / times["solver, equal spans"]
    show_ratio("none / cache, equal spans", gain, at_least=1)


if __name__ == "__main__":
    main()
