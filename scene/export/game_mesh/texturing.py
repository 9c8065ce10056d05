"""Gives the faces of a light style the materials that show its pattern."""

from typing import Any

import numpy as np

from ....saved_format import PATTERN_NUMBER
from ....styles.light import patterns, textures
from .. import realize


def show_patterns(mesh: Any) -> None:
    """Swap the material of each marked face, and drop the marks."""
    if PATTERN_NUMBER not in mesh.attributes:
        return
    numbers, slots = np.zeros((2, len(mesh.polygons)), np.intc)
    mesh.attributes[PATTERN_NUMBER].data.foreach_get("value", numbers)
    mesh.attributes.remove(mesh.attributes[PATTERN_NUMBER])
    mesh.polygons.foreach_get("material_index", slots)
    if not mesh.materials:
        mesh.materials.append(None)
    for slot, number in np.unique(np.stack((slots, numbers), 1)[numbers > 0], axis=0).tolist():
        slots[(slots == slot) & (numbers == number)] = len(mesh.materials)
        mesh.materials.append(textures.patterned(mesh.materials[slot], patterns.BY_NUMBER[number]))
    mesh.polygons.foreach_set("material_index", slots)
    realize.drop_unused_materials(mesh)
