"""Which anchors of a list are joined, and a short way through a set of points."""

from typing import Any

import numpy as np

from ...solver.arrays import Floats, Indices

MAX_SWEEPS = 8


def pairs(route: str, count: int) -> tuple[list[int], list[int]]:
    """Return the place in the list of each span's start, and of its end."""
    later = list(range(1, count))
    if route == "PAIRS":
        return list(range(0, count - 1, 2)), later[::2]
    if route == "STAR":
        return [0] * len(later), later
    if route == "LOOP" and count > 2:
        return [0, *later], [*later, 0]
    return [0, *later[:-1]], later


def order(points: Floats, route: str, active: int) -> list[int]:
    """A star and a loop begin at the active point, and a path ends on its side."""
    if route == "STAR":
        offsets = points - points[active]
        around = np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]), kind="stable").tolist()
        return [active, *(index for index in around if index != active)]
    way = _untangle(points, _nearest_first(points), closed=route == "LOOP").tolist()
    at = way.index(active)
    if route == "LOOP":
        return way[at:] + way[:at]
    return way if 2 * at >= len(way) - 1 else way[::-1]


def _distances(points: Floats, to: Floats) -> Floats:
    offsets = points - to
    return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def _nearest_first(points: Floats) -> Indices:
    way = [int(_distances(points, points.mean(axis=0)).argmax())]
    visited = np.zeros(len(points))
    for _ in range(len(points) - 1):
        visited[way[-1]] = np.inf
        way.append(int((_distances(points, points[way[-1]]) + visited).argmin()))
    return np.array(way)


def _untangle(points: Floats, way: Indices, closed: bool) -> Indices:
    """2-opt: reverse a stretch wherever that shortens the way. An open way's ends are free."""
    for _ in range(MAX_SWEEPS):
        improved = False
        for first in range(int(closed), len(way) - 1):
            here = points[way[first:]]
            after = np.concatenate((here[1:], points[way[:1]]))
            gain = _distances(after, here) - _distances(after, here[0])
            if not closed:
                gain[-1] = 0
            if first:
                reach = _distances(here, points[way[first - 1]])
                gain += reach[0] - reach
            last = first + int(gain.argmax())
            if gain[last - first] > 1e-9 * np.abs(gain).max():
                way[first : last + 1] = way[first : last + 1][::-1].copy()
                improved = True
        if not improved:
            break
    return way


def anchor_at(settings: Any, span: int, end: int) -> Any:
    """The entry in a cable's list that holds a span's start, for 0, or its end."""
    return settings.anchors[pairs(settings.route, len(settings.anchors))[end][span]]
