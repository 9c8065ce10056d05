"""Which cables use which objects.

A cable that hangs from another solves that one for itself, so the order of updates does not matter.
It only has to be updated whenever that one is.
"""

from collections.abc import Iterable

import bpy
from bpy.types import Object

from ..data.cable_settings import settings_of
from ..data.cables import is_cable
from ..sources import source_of


def with_dependents(cables: list[Object]) -> list[Object]:
    """Add all cables that point at these, directly or through others."""
    found = dict.fromkeys(cables)
    while cables := [cable for cable in _users(cables) if cable not in found]:
        found |= dict.fromkeys(cables)
    return list(found)


def cables_on(objects: list[Object]) -> list[Object]:
    """List the cables whose spans move with any of these. It goes through the whole file."""
    hung = {
        each for each in _users(objects) if each.users and not targets(each).isdisjoint(objects)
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


def _users(objects: Iterable[Object]) -> list[Object]:
    """A pointer counts as a user, which spares nearly every object the walk through the file."""
    used = [obj for obj in objects if obj.users > 1]
    users = bpy.data.user_map(subset=used, value_types={"OBJECT"}).values() if used else ()
    return [user for each in users for user in each if is_cable(user)]
