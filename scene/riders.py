"""Cables that hang from other cables.

A rider solves the cable that holds it for itself, so the order of updates does not matter. It only
has to be updated whenever that one is.
"""

import bpy
from bpy.types import Object

from .cables import Name, is_cable, name_of, named, settings_of

MAX_DEPTH = 30
# Names, by a cable's session id and its number of users, which counts its riders' pointers.
_known: dict[int, tuple[int, list[Name]]] = {}


def with_riders(cables: list[Object]) -> list[Object]:
    found, seen = list(cables), set(cables)
    for cable in found:
        if cable.users > 1:
            found += (new := [rider for rider in _riders(cable) if rider not in seen])
            seen.update(new)
    return found


def holders(cable: Object) -> list[Object]:
    anchors = settings_of(cable).anchors
    return [each.object for each in anchors if each.kind == "CABLE" and is_cable(each.object)]


def leads_back(holder: Object, cable: Object) -> bool:
    """Whether an anchor on `holder` would close a circle."""
    found = [holder]
    for member in found:
        found += [other for other in dict.fromkeys(holders(member)) if other not in found]
    return cable in found


def forget() -> None:
    _known.clear()


def _riders(cable: Object) -> list[Object]:
    users, names = _known.get(cable.session_uid, (0, []))
    found = named(names)
    if users != cable.users or not all(map(is_cable, found)):
        # One walk through the file serves every cable that has other users.
        shared = [thing for thing in bpy.data.objects if thing.users > 1 and is_cable(thing)]
        for held, others in bpy.data.user_map(subset=shared, value_types={"OBJECT"}).items():
            names = [name_of(other) for other in others if is_cable(other)]  # pyright: ignore[reportArgumentType]
            _known[held.session_uid] = held.users, names
        found = named(_known.get(cable.session_uid, (0, []))[1])
    return [rider for rider in found if cable in holders(rider)]
