"""The objects that a cable's weights carry."""

from typing import Any

import numpy as np
from bpy.types import Object

from ...styles import carried
from ..data import record
from ..data.cables import is_tied, settings_of
from ..geometry.lines import Lines
from . import parts


def objects(cable: Object) -> dict[int, Object]:
    """By the number of the weight."""
    settings = settings_of(cable)
    if not settings.physics or is_tied(settings):
        return {}
    found = [(number, each.object) for number, each in enumerate(settings.weights) if each.object]
    return dict([pair for pair in found if not parts.holds(pair[1], cable)][: carried.MOST])


def values(cable: Object) -> dict[str, Any]:
    found, vertices = {}, record.read(cable).figures.get("weights", ())
    lines = Lines(cable) if cable.type == "MESH" else None
    for slot, (number, obj) in enumerate(objects(cable).items()):
        place = _place(lines, vertices[number]) if lines and number < len(vertices) else 0.0
        given = obj, not parts.is_generated(obj), place
        found |= dict(zip(carried.input_names(slot), given, strict=True))
    return found


def _place(lines: Lines, vertex: float) -> float:
    """The span's number, plus the share of its length as the nodes measure it."""
    span, along = divmod(vertex, lines.points)
    if span >= lines.spans:
        return 0.0
    points = lines.positions[int(span)].astype(float)
    walked = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))
    share = np.interp(along, np.arange(lines.points), walked) / max(walked[-1], 1e-30)
    return span + min(float(share), 1 - 2e-7 * (span + 1))
