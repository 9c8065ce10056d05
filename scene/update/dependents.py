"""Cables that use other cables.

A rider solves the cable that holds it for itself, so the order of updates does not matter. It only
has to be updated whenever that one is.
"""

import bpy
from bpy.types import Object

from ..data.cables import is_cable, settings_of

MAX_DEPTH = 30


def with_dependents(cables: list[Object]) -> list[Object]:
    """Add all that point at these cables, directly or through others."""
    found = dict.fromkeys(cables)
    # A pointer counts as a user, which spares nearly every cable the walk through the file.
    while used := [cable for cable in cables if cable.users > 1]:
        users = bpy.data.user_map(subset=used, value_types={"OBJECT"}).values()
        cables = [user for each in users for user in each if is_cable(user) and user not in found]  # pyright: ignore[reportAssignmentType]
        found |= dict.fromkeys(cables)
    return list(found)


def holders(cable: Object) -> list[Object]:
    anchors = settings_of(cable).anchors
    return [each.object for each in anchors if each.kind == "CABLE" and is_cable(each.object)]
