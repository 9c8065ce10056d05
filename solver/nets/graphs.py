"""Adjacency lists and breadth-first search over a net's knots."""

import numpy as np

from ..arrays import Indices


def neighbours(count: int, edges: Indices) -> list[list[int]]:
    """List the knots next to each knot."""
    found: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges.tolist():
        found[a].append(b)
        found[b].append(a)
    return found


def hops(around: list[list[int]], sources: list[int], everywhere: bool = False) -> Indices:
    """Return each knot's distance in edges from the nearest source, or -1 if none is connected.

    With `everywhere`, the count goes on through the other connected parts.
    """
    found, reached, at, unseen = [-1] * len(around), list(sources), 0, 0
    for knot in sources:
        found[knot] = 0
    while True:
        while at < len(reached):
            knot, at = reached[at], at + 1
            for other in around[knot]:
                if found[other] < 0:
                    found[other] = found[knot] + 1
                    reached.append(other)
        if not everywhere or len(reached) >= len(around):
            return np.array(found, np.intp)
        unseen = found.index(-1, unseen)
        found[unseen] = found[reached[-1]] + 2
        reached.append(unseen)
