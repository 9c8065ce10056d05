"""Nets to solve."""

import numpy as np


def grid(side, pins="corners", diagonals=False):
    """A flat square, 10 wide: points, edges, pinned knots and the edges' lengths."""
    numbers = np.arange(side * side).reshape(side, side)
    x, y = np.divmod(numbers.reshape(-1), side)
    points = np.stack((x, y, 0 * x), axis=1) * 10 / (side - 1)
    pairs = [(numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1])]
    pairs += [(numbers[1:, 1:], numbers[:-1, :-1])] * diagonals
    edges = np.concatenate([np.stack(pair, axis=2).reshape(-1, 2) for pair in pairs])
    on_x, on_y = x % (side - 1) == 0, y % (side - 1) == 0
    chosen = {"corners": on_x & on_y, "rim": on_x | on_y, "side": x == 0, "one": x + y == 0}[pins]
    return points, edges, np.flatnonzero(chosen), lengths(points, edges)


def tangle(count, seed):
    """Random knots, each tied to an earlier one and a few more to any."""
    random = np.random.default_rng(seed)
    points = random.uniform(0, 10, (count, 3))
    tree = [(knot, random.integers(knot)) for knot in range(1, count)]
    edges = np.array([*tree, *random.integers(count, size=(count, 2))])
    rest = (lengths(points, edges) + 0.1) * (1 + 10 ** random.uniform(-3, 0, len(edges)))
    return points, edges, np.arange(random.integers(1, 6)), rest


def lengths(points, edges):
    return np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)


def wheel(spokes, rings):
    """An upright web, pinned at its rim: taut spokes from a hub, and slack rings."""
    turn = 2 * np.pi * np.arange(spokes) / spokes
    circle = np.stack((np.cos(turn), 0 * turn, np.sin(turn)), axis=1)
    points = np.vstack([(0, 0, 0), *(circle * (ring + 1) for ring in range(rings))])
    numbers = 1 + np.arange(rings * spokes).reshape(rings, spokes)
    pairs = (np.vstack((0 * numbers[0], numbers[:-1])), numbers), (numbers, np.roll(numbers, 1, 1))
    edges = np.concatenate([np.stack(pair, axis=2).reshape(-1, 2) for pair in pairs])
    return (
        points,
        edges,
        numbers[-1],
        lengths(points, edges) * np.repeat((0.98, 1.02), numbers.size),
    )
