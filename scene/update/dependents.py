"""Finds the cables that use an object, and the objects that a cable uses.

A cable that hangs from another solves that one for itself, so the order of updates does not matter.
It only has to be updated whenever that one is.
"""

from bpy.types import Object

from ..data.cable_settings import settings_of
from ..sources import source_of
from ..sources.on_cable import cables_using


def with_dependents(cables: list[Object]) -> list[Object]:
    """Return some cables and all that point at them, directly or through others."""
    found = dict.fromkeys(cables)
    while cables := [cable for cable in cables_using(cables) if cable not in found]:
        found |= dict.fromkeys(cables)
    return list(found)


def cables_on(objects: list[Object]) -> list[Object]:
    """List the cables whose spans move with any of these. It goes through the whole file."""
    hung = {
        each
        for each in cables_using(objects)
        if each.users and not targets(each).isdisjoint(objects)
    }
    return sorted(hung, key=lambda cable: cable.name)


def targets(cable: Object) -> set[Object]:
    """Return the objects that a cable's spans move with."""
    return {link.target for link in source_of(settings_of(cable)).links()}


def anchors_of(cable: Object) -> list[Object]:
    """List the objects that hold a cable: its anchors, its poles, or its guide."""
    source = source_of(settings_of(cable))
    found = [entry.object for entry in source.anchors if entry.kind != "POINT"]
    return [obj for obj in dict.fromkeys((*found, source.carrier())) if obj]
