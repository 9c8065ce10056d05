"""Which vertices of a guide hold a net: those of a vertex group, or a stored list."""

from typing import Any

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Indices
from ..data.cables import read_only_reason, settings_of, suppress_updates
from ..data.context import EvalContext

KEY = "_catenary_pins"
GROUPS_KEY = "_catenary_guide_groups"


def store(cable: Object, pins: Any) -> None:
    cable[KEY] = {"vertices": np.unique(np.asarray(pins, np.intc))}


def read(cable: Object, guide: Object, mesh: Any, context: EvalContext) -> Indices:
    if settings_of(cable).pin_group:
        index = _group_index(cable, guide, context)
        found = [
            vertex.index
            for vertex in mesh.vertices
            for member in vertex.groups
            if member.group == index and member.weight > 0.5
        ]
    else:
        found = list(cable[KEY]["vertices"]) if KEY in cable else []
    if not found:
        raise CatenaryError("Nothing pins the net. Pick a vertex group with weights above 0.5")
    if max(found) >= len(mesh.vertices):
        raise CatenaryError(f'"{guide.name}" has no vertex {max(found)} to pin')
    return np.array(found)


def _group_index(cable: Object, guide: Object, context: EvalContext) -> int:
    """Blender reports no renaming, so it is told from the names that the groups had last time."""
    settings, now = settings_of(cable), guide.vertex_groups.keys()
    name, before = settings.pin_group, list(cable.get(GROUPS_KEY, ()))
    if name not in now and name in before and len(before) == len(now):
        successor = now[before.index(name)]
        name = name if successor in before else successor
    if context.is_edit and not read_only_reason(cable):
        cable[GROUPS_KEY] = now
        if name != settings.pin_group:
            with suppress_updates():
                settings.pin_group = name
    if name not in now:
        raise CatenaryError(f'"{guide.name}" has no vertex group "{name}". Pick another')
    return now.index(name)
