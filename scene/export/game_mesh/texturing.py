"""Puts a light style's pattern, and a swatch's color, into materials of their own.

Viewers multiply by a mesh's colors, or ignore them, so a game mesh has none of ours.
"""

from typing import Any

import numpy as np

from ....saved_format import DISTANCE, PAINT, PATTERN_NUMBER, UV
from ....solver.arrays import Flags, Floats
from ....styles import materials
from ....styles.light import patterns, textures
from ...data import mesh_arrays
from .. import realize

MOST_TILES = 256  # Each then has 8 pixels.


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
        faces = kind_of.reshape(-1) == kind
        if pattern and materials.has_textures(source):
            made = textures.over_own(source, pattern, _in_metres(mesh, faces))
        elif pattern or (is_painted and materials.is_untouched_default(source)):
            finish = materials.likeness(source, (red, green, blue) if is_painted else None)
            made = textures.for_engines(finish, pattern)
        else:
            continue
        if made not in mesh.materials[:]:
            mesh.materials.append(made)
        slots[faces] = mesh.materials[:].index(made)
    mesh.polygons.foreach_set("material_index", slots)
    realize.drop_unused_materials(mesh)
    if PAINT in mesh.attributes and not any(map(materials.shows_paint, mesh.materials)):
        mesh.attributes.remove(mesh.attributes[PAINT])


def _in_metres(mesh: Any, faces: Flags) -> tuple[int, int]:
    """Give some faces the UVs of a live cable, and return how many tiles are then in one unit."""
    starts, uvs = np.empty(len(faces), np.intc), realize.read_uvs(mesh, UV)
    mesh.polygons.foreach_get("loop_start", starts)
    metres = mesh_arrays.floats(mesh, DISTANCE)[mesh_arrays.corner_vertices(mesh)]
    tiles, length = (
        np.maximum.reduceat(each, starts) - np.minimum.reduceat(each, starts)
        for each in (uvs[:, 0], metres)
    )
    is_side, corners = faces & (length > 0), np.repeat(faces, np.diff(starts, append=len(uvs)))
    per_metre = np.median(tiles[is_side] / length[is_side]) if is_side.any() else 1
    counts = min(max(round(per_metre), 1), MOST_TILES), max(round(uvs[corners, 1].max()), 1)
    uvs[corners] /= counts
    realize.write_uvs(mesh, UV, uvs)
    return counts


def _paints(mesh: Any) -> Floats:
    """Each face's color, at its first corner."""
    firsts, colours = np.empty(len(mesh.polygons), np.intc), np.zeros((len(mesh.vertices), 4))
    mesh.polygons.foreach_get("loop_start", firsts)
    if (paint := mesh.attributes.get(PAINT)) and paint.domain == "POINT":
        paint.data.foreach_get("color", colours.reshape(-1))
    return colours[mesh_arrays.corner_vertices(mesh)[firsts], :3]
