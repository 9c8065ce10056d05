"""10,000 elastic spans, solved for their tensions, beside MoorPy."""

import os

import numpy as np
from bl_ext.user_default.catenary import solver
from spans import distinct_spans
from timing import heading, race, show_ratio, show_times

os.environ["PYTHONBREAKPOINT"] = "0"  # MoorPy calls breakpoint().
SPANS, MOORPY_SPANS = 10_000, 1000
STARTS, ENDS = distinct_spans(SPANS)
LENGTHS = np.linalg.norm(ENDS - STARTS, axis=1) * np.random.default_rng(1).uniform(1, 1.2, SPANS)


def ours() -> object:
    cables = solver.solve_elastic(STARTS, ENDS, rest_length=LENGTHS, weight=10, stiffness=1e6)
    return cables.horizontal_tension, cables.start_tension, cables.end_tension


def with_moorpy() -> None:
    from moorpy.Catenary import catenary

    for (x, y, z), length in zip(ENDS - STARTS, LENGTHS[:MOORPY_SPANS], strict=False):
        catenary(np.hypot(x, y), z, length, 1e6, 10, CB=-1e4)


def main() -> None:
    heading(__doc__)
    times = race({"solver": ours, "MoorPy": with_moorpy}, rounds=9)
    times["MoorPy"] *= SPANS / MOORPY_SPANS
    show_times(times)
    show_ratio("MoorPy / solver", times["MoorPy"] / times["solver"], at_least=100)


if __name__ == "__main__":
    main()
