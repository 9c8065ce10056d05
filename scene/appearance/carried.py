"""The inputs of the group that shows an object at each of a cable's weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ...solver.general.drapes import gaps_in
from ...styles import carried
from ...styles.style import Inputs, needs_copy
from ..data import record
from ..data.cable_settings import CableSettings
from ..geometry.lines import Lines, segment_lengths
from ..geometry.parts import ScenePartReader
from ..models import features
from ..models.elastic.physics import Physics


def objects(settings: CableSettings, parts: ScenePartReader) -> dict[int, Object]:
    """Return the objects that the weights show, by the index of their weight."""
    weights = settings.view(Physics).weights
    if not weights or features.barred_by(settings, "weights"):
        return {}
    found = [
        (number, obj) for number, each in enumerate(weights) if (obj := parts.usable(each.object))
    ]
    return dict(found[: carried.MOST])


def inputs(
    settings: CableSettings,
    parts: ScenePartReader,
    drawn: tuple[Floats, Mapping[str, Any]] | None = None,
) -> Inputs:
    """Return each carried object with its place on the line and its axes, as group inputs.

    The line is read from the cable's mesh. A bake passes `drawn` instead: its own (lines, points,
    3) positions, and the solver's figures for them.
    """
    found, cable = {}, settings.cable
    if not (shown := objects(settings, parts)) or cable.type != "MESH":
        return found
    lines, figures = drawn or (Lines(cable).positions, record.read(cable).figures)
    vertices, axes = figures.get("weights", ()), np.reshape(figures.get("axes", ()), (-1, 2, 3))
    for slot, (number, obj) in enumerate(shown.items()):
        place = _place_on_line(lines, vertices[number]) if number < len(vertices) else 0.0
        own = map(tuple, axes[number].tolist() if number < len(axes) else [(0.0, 0.0, 0.0)] * 2)
        names = *carried.input_names(slot), *carried.axis_names(slot)
        found.update(zip(names, (obj, not needs_copy(obj), place, *own), strict=True))
    return found


def _place_on_line(lines: Floats, vertex: float) -> float:
    """Convert a fractional vertex index to a line's number plus a share of its length.

    Lines are numbered as the nodes see them, where each half of a broken span is a line.
    """
    row, along = divmod(vertex, lines.shape[1])
    if (row := int(row)) >= len(lines):
        return 0.0
    gaps, steps = gaps_in(lines[: row + 1]), segment_lengths(lines[row])
    number, is_beyond = row + int(gaps[:row].sum()), gaps[row].cumsum() > 0
    if gaps[row].any():  # Each half is a line of its own.
        is_second = along > gaps[row].argmax()
        number, steps = number + is_second, steps * (is_beyond == is_second) * ~gaps[row]
    walked = np.cumsum([0, *steps])
    share = np.interp(along, np.arange(len(walked)), walked) / max(walked[-1], 1e-30)
    return float(number + min(share, 1 - 2e-7 * (number + 1)))
