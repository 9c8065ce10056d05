"""The objects that a cable's weights carry."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ...styles import carried
from ...styles.style import Inputs, is_generated
from ..data import record
from ..data.cable_settings import CableSettings
from ..geometry.lines import Lines, steps_of
from ..geometry.parts import Parts
from ..models import features
from ..models.elastic.physics import Physics


def objects(settings: CableSettings, parts: Parts) -> dict[int, Object]:
    """Return those that are shown, by the number of their weight."""
    weights = settings.view(Physics).weights
    if not weights or features.barred_by(settings, "weights"):
        return {}
    found = [
        (number, obj) for number, each in enumerate(weights) if (obj := parts.usable(each.object))
    ]
    return dict(found[: carried.MOST])


def inputs(settings: CableSettings, parts: Parts) -> Inputs:
    """Return the inputs of the group that shows them."""
    found, cable = {}, settings.cable
    if not (shown := objects(settings, parts)) or cable.type != "MESH":
        return found
    lines, vertices = Lines(cable), record.read(cable).figures.get("weights", ())
    for slot, (number, obj) in enumerate(shown.items()):
        place = _place(lines, vertices[number]) if number < len(vertices) else 0.0
        found.update(
            zip(carried.input_names(slot), (obj, not is_generated(obj), place), strict=True)
        )
    return found


def at_places(settings: CableSettings, parts: Parts, places: Sequence[tuple[int, float]]) -> Inputs:
    """Return the inputs that put the objects at their weights' lines and shares of those."""
    shown = (places[number] for number in objects(settings, parts))
    return {carried.input_names(slot)[2]: _joined(*place) for slot, place in enumerate(shown)}


def pulled(
    settings: CableSettings, parts: Parts, are_pulled: Sequence[bool], pull: Floats
) -> Inputs:
    """Return the inputs that have some weights' objects hang along a world direction."""
    slots = (slot for slot, number in enumerate(objects(settings, parts)) if are_pulled[number])
    return dict.fromkeys(map(carried.pull_name, slots), tuple(pull.tolist()))


def _joined(line: float, share: float) -> float:
    return line + min(float(share), 1 - 2e-7 * (line + 1))


def _place(lines: Lines, vertex: float) -> float:
    """The span's number, plus the share of its length as the nodes measure it."""
    span, along = divmod(vertex, lines.points)
    if span >= lines.spans:
        return 0.0
    walked = np.cumsum([0, *steps_of(lines.positions[int(span)])])
    share = np.interp(along, np.arange(lines.points), walked) / max(walked[-1], 1e-30)
    return _joined(span, float(share))
