"""Gives a cable a script's material, or one for each span."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Material, Object

from ...saved_format import SPAN_SLOTS
from ..data.cables import data_of
from ..sources import span_values


def give(cable: Object, materials: Sequence[Material]) -> None:
    """Assign one material to a cable, or one to each of its spans.

    The first replaces the first slot's. Each other one gets a new slot, unless it has one.
    """
    data, slots = data_of(cable), cable.material_slots
    for number, material in enumerate(dict.fromkeys(materials)):
        if number == 0 and len(slots):
            slots[0].material = material
        elif material not in [slot.material for slot in slots]:
            data.materials.append(material)
    numbers = {slot.material: number for number, slot in reversed(list(enumerate(slots)))}
    had_slots = cable.pop(SPAN_SLOTS, None) is not None
    if len(set(materials)) > 1:
        span_values.store_slots(cable, np.array([numbers[each] for each in materials]))
    elif had_slots:
        for spline in getattr(data, "splines", ()):
            spline.material_index = 0
