"""Divides a span into segments that are short where it bends, and vary smoothly with the input."""

import numpy as np

from ..arrays import Floats
from ..solution import interpolate

# The least width of a bend, as a fraction of the span, so that no segment has zero length.
NARROWEST = 1e-8
# The segments that one side of a bend gets for each radian, relative to those spread evenly.
PER_BEND = 0.4
# How much longer than its neighbour a drawn piece may be, as a logarithm.
GROWTH = 0.6
_AROUND = 1 / np.linspace(1, 0.004, 24) ** 2 - 1
_AROUND = np.concatenate((-_AROUND[1:], _AROUND))
_EVEN = np.linspace(0, 1, 33)


def around_bends(places: Floats, widths: Floats, turns: Floats, segments: int) -> Floats:
    """Return (spans, segments + 1) places, from (spans, bends) guesses at where a span bends."""
    spans, widths = len(places), np.clip(widths, NARROWEST, 1e6)
    near = (places[..., None] + widths[..., None] * _AROUND).reshape(spans, -1).clip(0, 1)
    known = np.sort(np.concatenate((near, np.tile(_EVEN, (spans, 1))), axis=1), axis=1)
    offsets = known[:, None] - places[..., None]
    gathered = np.sign(offsets) * (1 - (1 + np.abs(offsets) / widths[..., None]) ** -0.5)
    counts = known + (PER_BEND * np.minimum(turns, 2)[:, None] @ gathered)[:, 0]
    counts -= counts[:, :1]
    nodes = interpolate(np.arange(segments + 1)[None] / segments, counts / counts[:, -1:], known)
    nodes[:, 0], nodes[:, -1] = 0, 1
    return nodes


def by_curvature(nodes: Floats, curvature: Floats, segments: int) -> Floats:
    """Return (spans, segments + 1) places to draw, from the curvature at nodes on a length of 1.

    The curvature itself evens out the corners, and its root the distance from the true curve.
    """
    density, steps = 0.5 + np.sqrt(curvature) + 0.6 * curvature, np.diff(nodes, axis=1)
    total = (steps * (density[:, 1:] + density[:, :-1])).sum(axis=1, keepdims=True) / 2
    sizes, ramp = total / (segments * density), GROWTH * nodes
    sizes = np.minimum.accumulate(sizes - ramp, axis=1) + ramp
    sizes = np.minimum.accumulate((sizes + ramp)[:, ::-1], axis=1)[:, ::-1] - ramp

    # Between two nodes the size is linear in the place, so the pieces are a geometric series.
    rates = np.log(sizes[:, 1:] / sizes[:, :-1])
    rates = np.where(np.abs(rates) < 1e-9, 1e-9, rates)
    counts = np.zeros(nodes.shape)
    counts[:, 1:] = np.cumsum(steps / sizes[:, :-1] * rates / np.expm1(rates), axis=1)
    wanted, numbers = np.arange(segments + 1)[None] / segments, np.arange(nodes.shape[1])
    found = interpolate(wanted, counts / counts[:, -1:], numbers.astype(float))
    rows, cells = np.arange(len(nodes))[:, None], np.minimum(found.astype(int), numbers[-2])
    share = np.expm1((found - cells) * rates[rows, cells]) / np.expm1(rates[rows, cells])
    places = nodes[rows, cells] + share * steps[rows, cells]
    places[:, 0], places[:, -1] = 0, 1
    return places
