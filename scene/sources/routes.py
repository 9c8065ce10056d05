"""Routes: which anchors of a list are joined, and the shortest order for a set of points."""

import math

import numpy as np
from mathutils.kdtree import KDTree

from ...solver.arrays import Floats, Indices

MAX_SWEEPS = 20  # Passes of 2-opt over all points. It stops sooner once a pass gains nothing.


def pairs(route: str, count: int) -> tuple[list[int], list[int]]:
    """Return the index in the list of anchors of each span's start, and of its end."""
    later = list(range(1, count))
    if route == "PAIRS":
        return list(range(0, count - 1, 2)), later[::2]
    if route == "STAR":
        return [0] * len(later), later
    if route == "LOOP" and count > 2:
        return [0, *later], [*later, 0]
    return [0, *later[:-1]], later


def is_inner(route: str, count: int, index: int) -> bool:
    """Return whether the cable both arrives at the anchor with this index, and goes on from it."""
    return route in ("PATH", "LOOP") and (0 < index < count - 1 or (route == "LOOP" and count > 2))


def order(points: Floats, route: str, active: int) -> list[int]:
    """Return the indices of points in a short order for a route.

    A star or a loop begins at the `active` point, and a path ends at the end nearer to that.
    """
    if route == "STAR":
        offsets = points - points[active]
        around = np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]), kind="stable").tolist()
        return [active, *(index for index in around if index != active)]
    tour = _untangle(points, _nearest_first(points), closed=route == "LOOP").tolist()
    at = tour.index(active)
    if route == "LOOP":
        return tour[at:] + tour[:at]
    return tour if 2 * at >= len(tour) - 1 else tour[::-1]


def _distances(points: Floats, to: Floats) -> Floats:
    offsets = points - to
    return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def _nearest_first(points: Floats) -> Indices:
    """Return the nearest-neighbour tour, starting from the point furthest from the middle."""
    tour = [int(_distances(points, points.mean(axis=0)).argmax())]
    visited = np.zeros(len(points))
    for _ in range(len(points) - 1):
        visited[tour[-1]] = np.inf
        tour.append(int((_distances(points, points[tour[-1]]) + visited).argmin()))
    return np.array(tour)


def _untangle(points: Floats, tour: Indices, closed: bool) -> Indices:
    """Shorten a tour by 2-opt: reverse a stretch of it wherever that saves length.

    Such a swap of two edges makes one of them shorter, so only nearer points are worth trying. The
    ends of an open tour may change.
    """
    count, centred = len(tour), (points - points.mean(axis=0)).tolist()
    tree, tour = KDTree(count), tour if closed else np.append(tour, count)
    for index, point in enumerate(centred):
        tree.insert(point, index)
    tree.balance()
    place = np.argsort(tour)

    def apart(a: int, b: int) -> float:
        """Return the distance. An open tour closes through an extra point, next to all others."""
        return 0 if count in (a, b) else math.dist(centred[a], centred[b])

    def shorten(a: int, step: int) -> bool:
        """Swap the edge on one side of a point for the best other, if there is one."""
        b = tour.item((place.item(a) + step) % len(tour))
        best, saving = None, 1e-9 * (edge := apart(a, b))
        nearer = [c for _, c, _ in tree.find_range(centred[a], edge) if c != a] if edge else []
        for c in nearer + [count] * (not closed and b != count):
            d = tour.item((place.item(c) + step) % len(tour))
            if (gain := edge + apart(c, d) - apart(a, c) - apart(b, d)) > saving:
                best, saving = c, gain
        if best is not None:
            first, last = sorted(place.item(each) + (step > 0) for each in (a, best))
            tour[first:last] = tour[first:last][::-1].copy()
            place[tour[first:last]] = np.arange(first, last)
        return best is not None

    for _ in range(MAX_SWEEPS):
        if not sum(shorten(point, step) for point in range(count) for step in (1, -1)):
            break
    return tour if closed else np.roll(tour, -place[count])[1:]
