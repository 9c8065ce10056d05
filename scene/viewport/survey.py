"""Where a cable's spans are now, read from what the last rebuild stored. It never solves."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from numpy.typing import NDArray

from ...solver.arrays import Floats, Indices
from ...solver.solution import unit
from ..data import record, table
from ..data.cable_settings import settings_of
from ..data.caches import Cache
from ..data.context import transform
from ..geometry import OUTPUTS
from ..models import features
from .bulge_input import off_chord
from .view import View

NEARBY = 6
_kept = Cache[tuple[int, str], "Survey"](max_bytes=1e6)


class Survey(NamedTuple):
    """In world space. Of a bundle, a span has its strands' mean place and its worst status."""

    starts: Floats
    middles: Floats
    ends: Floats
    length: Floats
    sag: Floats
    lowest_point: Floats
    status: NDArray[np.uint8]


def of(cable: Object) -> Survey | None:
    """Return a cable's survey, unless its geometry is out of date."""
    last, data = record.read(cable), cable.data
    if last.problem or not last.digest or data is None:
        return None
    key = data.session_uid, last.digest
    found = _kept.get(key)
    if found is None and (found := _read(cable, last)):
        _kept.put(key, found, 10_000 + 150 * last.spans)
    return found


def nearby(survey: Survey, view: View) -> Indices:
    """Return the spans on screen that are nearest the view's pivot, nearest first."""
    distance = np.linalg.norm(survey.middles - view.pivot, axis=1)
    rows = np.argpartition(distance, 200)[:200] if len(distance) > 200 else np.arange(len(distance))
    seen = view.shows(np.stack([part[rows] for part in survey[:3]])).any(axis=0)
    rows = rows[seen]
    return rows[np.argsort(distance[rows], kind="stable")][:NEARBY]


def belly(cable: Object, survey: Survey, span: int) -> Floats:
    """Return the place on a span that is furthest from its chord."""
    if bows(cable):
        line = _line(cable, span)
        apart = np.linalg.norm(off_chord(line), axis=1)
        return line[apart.argmax() if apart.max() > 1e-6 * survey.length[span] else len(line) // 2]
    start, end = survey.starts[span], survey.ends[span]
    if survey.sag[span] < 1e-6 * survey.length[span] or not survey.length[span]:
        return (start + end) / 2
    line = _line(cable, span)
    up = table.up_of(settings_of(cable).gravity)
    chord = end - start
    upward = up * (chord @ chord) - chord * (chord @ up)
    if np.linalg.norm(upward) < 1e-6 * (chord @ chord) or not chord.any():
        upward = up
    return line[int((line @ upward).argmin())]


def is_stiff(cable: Object) -> bool:
    """Whether a cable is solved as a rod."""
    return features.has(settings_of(cable), "stiffness")


def bows(cable: Object) -> bool:
    """Whether a span may stand away from its chord in any direction, and not only hang below it."""
    return features.solver_of(settings_of(cable)) in ("rod", "path", "general")


def outward(cable: Object, span: int) -> Floats:
    """Return the way from a span's chord to its belly. For a straight one, that is down."""
    ways, up = off_chord(line := _line(cable, span)), table.up_of(settings_of(cable).gravity)
    furthest = ways[np.linalg.norm(ways, axis=1).argmax()]
    return unit(furthest - 1e-5 * np.linalg.norm(line[-1] - line[0]) * up)


def leaving(cable: Object, span: int, end: int) -> Floats:
    """Return the way in which a span is drawn to leave its start (0) or its end (1)."""
    data: Any = cable.data
    last = record.read(cable)
    row, at = span * last.strands, end * (last.points - 1)
    if cable.type == "CURVE":
        point = data.splines[row].bezier_points[at]
        pair = point.co[:], (point.handle_left if end else point.handle_right)[:]
    else:
        pair = [data.vertices[row * last.points + at + step].co[:] for step in (0, 1 - 2 * end)]
    return unit(np.diff(transform(cable.matrix_world, pair), axis=0)[0])


def _line(cable: Object, span: int) -> Floats:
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


def _read(cable: Object, last: record.Record) -> Survey | None:
    strands, points = last.strands, last.points
    output, numbers = OUTPUTS[cable.type], record.read_spans(cable)
    if output.size(cable.data) != tuple(last.size) or len(numbers) != last.lines:
        return None
    lines = output.read(cable.data)[: len(numbers) * points].reshape(-1, strands, points, 3)
    places = lines[:, :, [0, points // 2, -1]].astype(np.float64).mean(axis=1)
    starts, middles, ends = transform(cable.matrix_world, places).transpose(1, 0, 2)
    numbers = numbers.reshape(last.spans, strands, -1)
    first, status = numbers[:, 0], numbers[..., 5].max(axis=1).astype(np.uint8)
    return Survey(starts, middles, ends, first[:, 0], first[:, 1], first[:, 2:5], status)
