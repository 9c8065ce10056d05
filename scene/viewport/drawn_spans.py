"""The positions and measurements of a cable's spans, as the last rebuild drew them.

Handles and the overlay read these while drawing, so nothing here solves or writes.
"""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from numpy.typing import NDArray

from ...solver.arrays import Floats, Indices
from ...solver.lines import unit
from ..data import record, table
from ..data.cable_settings import settings_of
from ..data.caches import Cache
from ..data.context import transform
from ..geometry import OUTPUTS
from ..models import features
from .view import View

# The most spans that show handles at once. More would hide the cable.
NEARBY = 6
_kept = Cache[tuple[int, str], "DrawnSpans"](max_bytes=1e6)


class DrawnSpans(NamedTuple):
    """Arrays with a row for each of a cable's spans, in world space.

    A bundle's span has the mean position of its strands, and the worst of their statuses.
    """

    starts: Floats
    middles: Floats
    ends: Floats
    length: Floats
    sag: Floats
    lowest_point: Floats
    status: NDArray[np.uint8]


def of(cable: Object) -> DrawnSpans | None:
    """Return a cable's spans as drawn, or None if it has an error or its geometry is stale."""
    last, data = record.read(cable), cable.data
    if last.problem or not last.digest or data is None:
        return None
    key = data.session_uid, last.digest
    found = _kept.get(key)
    if found is None and (found := _read(cable, last)):
        _kept.put(key, found, 10_000 + 150 * last.spans)
    return found


def nearby(spans: DrawnSpans, view: View) -> Indices:
    """Return the spans on screen that are nearest the view's pivot, nearest first."""
    distance = np.linalg.norm(spans.middles - view.pivot, axis=1)
    rows = np.argpartition(distance, 200)[:200] if len(distance) > 200 else np.arange(len(distance))
    seen = view.shows(np.stack([part[rows] for part in spans[:3]])).any(axis=0)
    rows = rows[seen]
    return rows[np.argsort(distance[rows], kind="stable")][:NEARBY]


def belly(cable: Object, spans: DrawnSpans, span: int) -> Floats:
    """Return a span's belly: the point on it that is furthest from its chord."""
    if bows(cable):
        line = _points_of(cable, span)
        apart = np.linalg.norm(off_chord(line), axis=1)
        return line[apart.argmax() if apart.max() > 1e-6 * spans.length[span] else len(line) // 2]
    start, end = spans.starts[span], spans.ends[span]
    if spans.sag[span] < 1e-6 * spans.length[span] or not spans.length[span]:
        return (start + end) / 2
    line = _points_of(cable, span)
    up = table.up_of(settings_of(cable).gravity)
    chord = end - start
    upward = up * (chord @ chord) - chord * (chord @ up)
    if np.linalg.norm(upward) < 1e-6 * (chord @ chord) or not chord.any():
        upward = up
    return line[int((line @ upward).argmin())]


def off_chord(line: Floats) -> Floats:
    """Return the vector to each point of a polyline from the nearest point on its chord."""
    offsets, chord = line - line[0], line[-1] - line[0]
    along = (offsets @ chord / max(chord @ chord, 1e-300)).clip(0, 1)
    return offsets - along[:, None] * chord


def is_stiff(cable: Object) -> bool:
    """Whether a cable is solved as a rod."""
    return features.has(settings_of(cable), "stiffness")


def bows(cable: Object) -> bool:
    """Whether a span may stand away from its chord in any direction, and not only hang below it."""
    return features.solver_of(settings_of(cable)) in ("rod", "path", "general")


def outward(cable: Object, span: int) -> Floats:
    """Return the unit vector from a span's chord to its belly, or down for a straight span."""
    ways, up = off_chord(line := _points_of(cable, span)), table.up_of(settings_of(cable).gravity)
    furthest = ways[np.linalg.norm(ways, axis=1).argmax()]
    return unit(furthest - 1e-5 * np.linalg.norm(line[-1] - line[0]) * up)


def leaving(cable: Object, span: int, end: int) -> Floats:
    """Return the unit tangent with which a span leaves its start (0) or its end (1)."""
    data: Any = cable.data
    last = record.read(cable)
    row, at = span * last.strands, end * (last.points - 1)
    if cable.type == "CURVE":
        point = data.splines[row].bezier_points[at]
        pair = point.co[:], (point.handle_left if end else point.handle_right)[:]
    else:
        pair = [data.vertices[row * last.points + at + step].co[:] for step in (0, 1 - 2 * end)]
    return unit(np.diff(transform(cable.matrix_world, pair), axis=0)[0])


def _points_of(cable: Object, span: int) -> Floats:
    """Return world points along a span's first strand. Of a mesh, about a hundred at most."""
    data: Any = cable.data
    last = record.read(cable)
    points, row = last.points, span * last.strands
    if cable.type == "CURVE":
        found = data.splines[row].bezier_points
    else:
        found = [
            data.vertices[row * points + at]
            for at in (*range(0, points - 1, points // 100 + 1), points - 1)
        ]
    return transform(cable.matrix_world, np.array([point.co[:] for point in found]))


def _read(cable: Object, last: record.Record) -> DrawnSpans | None:
    """Read the spans from the cable's data, or return None if that does not match its record."""
    strands, points = last.strands, last.points
    output, numbers = OUTPUTS[cable.type], record.read_spans(cable)
    if output.size(cable.data) != tuple(last.size) or len(numbers) != last.lines:
        return None
    lines = output.read(cable.data)[: len(numbers) * points].reshape(-1, strands, points, 3)
    places = lines[:, :, [0, points // 2, -1]].astype(np.float64).mean(axis=1)
    starts, middles, ends = transform(cable.matrix_world, places).transpose(1, 0, 2)
    numbers = numbers.reshape(last.spans, strands, -1)
    first, status = numbers[:, 0], numbers[..., 5].max(axis=1).astype(np.uint8)
    return DrawnSpans(starts, middles, ends, first[:, 0], first[:, 1], first[:, 2:5], status)
