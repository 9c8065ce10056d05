"""Which anchors of a list are joined, and a short way through a set of points."""

import math

import numpy as np
from mathutils.kdtree import KDTree

from ...solver.arrays import Floats, Indices

MAX_SWEEPS = 20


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


def is_inner(route: str, count: int, index: int) -> bool:
    """Whether the cable arrives at the anchor at this place in the list, and goes on from it."""
    return route in ("PATH", "LOOP") and (0 < index < count - 1 or (route == "LOOP" and count > 2))


def order(points: Floats, route: str, active: int) -> list[int]:
    """Order points for a route: a star or loop begins at the active one, a path ends near it."""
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
    """2-opt: reverse a stretch wherever that shortens the way. An open way's ends are free.

    Such a swap of two edges makes one of them shorter, so only nearer points are worth trying.
    """
    count, centred = len(way), (points - points.mean(axis=0)).tolist()
    tree, way = KDTree(count), way if closed else np.append(way, count)
    for index, point in enumerate(centred):
        tree.insert(point, index)
    tree.balance()
    place = np.argsort(way)

    def apart(a: int, b: int) -> float:
        """An open way closes through one more point, which is next to all."""
        return 0 if count in (a, b) else math.dist(centred[a], centred[b])

    def shorten(a: int, step: int) -> bool:
        """Swap the edge on one side of a point for the best other, if there is one."""
        b = way.item((place.item(a) + step) % len(way))
        best, saving = None, 1e-9 * (edge := apart(a, b))
        nearer = [c for _, c, _ in tree.find_range(centred[a], edge) if c != a] if edge else []
        for c in nearer + [count] * (not closed and b != count):
            d = way.item((place.item(c) + step) % len(way))
            if (gain := edge + apart(c, d) - apart(a, c) - apart(b, d)) > saving:
                best, saving = c, gain
        if best is not None:
            first, last = sorted(place.item(each) + (step > 0) for each in (a, best))
            way[first:last] = way[first:last][::-1].copy()
            place[way[first:last]] = np.arange(first, last)
        return best is not None

    for _ in range(MAX_SWEEPS):
        if not sum(shorten(point, step) for point in range(count) for step in (1, -1)):
            break
    return way if closed else np.roll(way, -place[count])[1:]
