"""Solves the spans of several cables at once, and hands each cable its part."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...solver.arrays import Floats
from ...solver.catenary import drawing, single
from ..data import table
from ..data.modes import CODES
from ..geometry import OUTPUTS
from ..update.solutions import Hanging

# Up to this many spans, one at a time in plain floats is quicker than a batch.
FEW_SPANS = 8
_DOWN = (0.0, 0.0, -1.0)
_ALL_WELL = np.zeros(FEW_SPANS, np.uint8)


class Batching(NamedTuple):
    """What cables must have in common to be solved together."""

    output: str
    segments: int
    gravity: table.Gravity


class Readouts(NamedTuple):
    """For each span, relative to the cable's origin."""

    length: Floats
    sag: Floats
    lowest_point: Floats
    status: Any

    def totals(self, gravity: table.Gravity) -> tuple[float, float, list[float], int]:
        """The whole length, the greatest sag, the lowest point, and the row of the worst status."""
        if len(self.length) == 1:
            return self.length.item(), self.sag.item(), self.lowest_point[0].tolist(), 0
        lowest = self.lowest_point[(self.lowest_point @ gravity).argmax()].tolist()
        return float(self.length.sum()), float(self.sag.max()), lowest, int(self.status.argmax())


Solved = tuple[Floats, Readouts]


def solve(
    tables: list[Floats], origins: list[tuple[float, ...]], batching: Batching
) -> list[Solved]:
    """Return each table's lines and readouts, relative to its origin."""
    counts = [part.shape[1] for part in tables]
    if sum(counts) <= FEW_SPANS and (batching.output, batching.gravity) == ("MESH", _DOWN):
        quick = [
            _one_by_one(*pair, batching.segments) for pair in zip(tables, origins, strict=True)
        ]
        if all(quick):
            return [result for result in quick if result]

    if len(tables) == 1:
        columns, shifts = tables[0], np.array(origins).T
    else:
        columns, shifts = np.concatenate(tables, axis=1), np.repeat(origins, counts, axis=0).T
    spans = table.solve(columns, batching.gravity, shifts)
    lines = OUTPUTS[batching.output].draw(spans, batching.segments)
    readouts = Readouts(spans.length, spans.sag, spans.lowest_point, spans.status)
    results, start = [], 0
    for count in counts:
        rows, start = slice(start, start + count), start + count
        results.append((lines[:, rows], Readouts(*(part[rows] for part in readouts))))
    return results


def solve_model(
    wanted: Hanging, origin: tuple[float, ...], batching: Batching
) -> tuple[Floats, Readouts, dict[str, Floats], dict[str, Any]]:
    """For a cable that is no plain catenary. Its attributes and figures come last."""
    shapes = wanted.solve(origin)
    lines = OUTPUTS[batching.output].draw(shapes, batching.segments)
    readouts = Readouts(shapes.length, shapes.sag, shapes.lowest_point, shapes.status)
    data, model = wanted.point_data(shapes, batching.segments), wanted.model
    figures = (
        model.figures(shapes, drawing.places(shapes, batching.segments), data) if model else {}
    )
    return lines, readouts, data, figures


def _one_by_one(columns: Floats, origin: tuple[float, ...], segments: int) -> Solved | None:
    x, y, z = origin
    points, numbers = [], []
    for ax, ay, az, bx, by, bz, mode, value, scale in columns.T.tolist():
        start, end = (ax - x, ay - y, az - z), (bx - x, by - y, bz - z)
        chord = math.dist(start, end)
        if mode == CODES["FACTOR"]:
            slack = value * chord
        elif mode == CODES["LENGTH"] and value > 1.000001 * chord:  # Clear of float32 rounding.
            slack = value - chord
        else:
            return None
        drawn = single.polyline(start, end, slack * scale, segments)
        if drawn is None:
            return None
        points.append(drawn.points)
        numbers.append((drawn.length, drawn.sag, *drawn.lowest_point))
    values = np.array(numbers)
    readouts = Readouts(values[:, 0], values[:, 1], values[:, 2:], _ALL_WELL[: len(values)])
    return np.array([points]), readouts
