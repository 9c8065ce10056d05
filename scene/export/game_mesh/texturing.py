"""Puts a light style's pattern, and a swatch's color, into materials of their own.

A material that read the color from the mesh would have glTF put that ahead of the sway data.
"""

from typing import Any

import numpy as np

from ....saved_format import PAINT, PATTERN_NUMBER
from ....solver.arrays import Floats
from ....styles import materials
from ....styles.light import patterns, textures
from ...data import mesh_arrays
from .. import realize


def give_materials(mesh: Any) -> None:
    """Swap the material of each face that has a pattern or a color, and drop the marks."""
    numbers, slots = np.zeros((2, len(mesh.polygons)), np.intc)
    if marks := mesh.attributes.get(PATTERN_NUMBER):
        marks.data.foreach_get("value", numbers)
        mesh.attributes.remove(marks)
    elif PAINT not in mesh.attributes:
        return
    mesh.polygons.foreach_get("material_index", slots)
    if not mesh.materials:
        mesh.materials.append(None)
    facts = np.column_stack((slots, numbers, _paints(mesh)))
    kinds, kind_of = np.unique(facts, axis=0, return_inverse=True)
    for kind, (slot, number, red, green, blue) in enumerate(kinds.tolist()):
        source, pattern = mesh.materials[int(slot)], patterns.BY_NUMBER.get(int(number))
        is_painted = PAINT in mesh.attributes and materials.shows_paint(source)
        if pattern or (is_painted and materials.is_untouched_default(source)):
            finish = materials.likeness(source, (red, green, blue) if is_painted else None)
            if (made := textures.for_engines(finish, pattern)) not in mesh.materials[:]:
                mesh.materials.append(made)
            slots[kind_of.reshape(-1) == kind] = mesh.materials[:].index(made)
    mesh.polygons.foreach_set("material_index", slots)
    realize.drop_unused_materials(mesh)


def _paints(mesh: Any) -> Floats:
    """Each face's color, at its first corner."""
    firsts, colours = np.empty(len(mesh.polygons), np.intc), np.zeros((len(mesh.vertices), 4))
    mesh.polygons.foreach_get("loop_start", firsts)
    if (paint := mesh.attributes.get(PAINT)) and paint.domain == "POINT":
        paint.data.foreach_get("color", colours.reshape(-1))
    return colours[mesh_arrays.corner_vertices(mesh)[firsts], :3]
