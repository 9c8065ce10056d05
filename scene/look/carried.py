"""The objects that a cable's weights carry."""

from typing import Any

from bpy.types import Object

from ...styles import carried
from .. import record
from ..cables import settings_of
from . import parts


def objects(cable: Object) -> dict[int, Object]:
    """By the number of the weight."""
    settings = settings_of(cable)
    if not settings.physics:
        return {}
    found = [(number, each.object) for number, each in enumerate(settings.weights) if each.object]
    return dict([pair for pair in found if not parts.holds(pair[1], cable)][: carried.MOST])


def values(cable: Object) -> dict[str, Any]:
    found, places = {}, record.read(cable).figures.get("weights", ())
    for slot, (number, thing) in enumerate(objects(cable).items()):
        given = (
            thing,
            not parts.is_generated(thing),
            places[number] if number < len(places) else 0.0,
        )
        found |= dict(zip(carried.input_names(slot), given, strict=True))
    return found
