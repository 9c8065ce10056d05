"""Times rivals in turn, so that a noisy machine slows them all alike."""

import gc
import os
import platform
import random
import statistics
import time
from collections.abc import Callable

import bpy
import numpy as np


def race(
    rivals: dict[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Return each one's median time in seconds. The first round is a warm-up."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    order = random.Random(0)
    gc.collect()
    for _ in range(rounds + 1):
        # Each inherits the processor's caches from the one before, so the order changes.
        for name, rival in order.sample(list(rivals.items()), len(rivals)):
            start = clock()
            rival()
            times[name].append(clock() - start)
    return {name: statistics.median(runs[1:]) for name, runs in times.items()}


def heading(title: str) -> None:
    versions = f"Blender {bpy.app.version_string}, numpy {np.__version__}"
    print(f"\n{title}\n({versions}, {platform.machine()}, {os.cpu_count()} cores)")


def show_times(times: dict[str, float]) -> None:
    for name, seconds in times.items():
        print(f"  {name:<58}{seconds * 1e3:>11.2f} ms")


def show_ratio(name: str, ratio: float, at_most: float = np.inf, at_least: float = 0) -> None:
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    verdict = f"{target}: {'met' if at_least <= ratio <= at_most else 'MISSED'}"
    has_target = at_least or at_most < np.inf
    print(f"  {name:<58}{ratio:>11.2f} x   {verdict if has_target else ''}", flush=True)
