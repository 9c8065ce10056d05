"""Give a game mesh plain materials for its colors, and textures for its simplified styles.

Viewers either multiply by a mesh's vertex colors or ignore them, so the cable's color attribute is
turned into materials.
"""

import math
import zlib
from typing import Any

import numpy as np
from bpy.types import Material

from ....saved_format import DISTANCE, PAINT, PATTERN_NUMBER, UV
from ....solver.arrays import Flags, Floats
from ....styles import materials
from ....styles.light import patterns, shapes, textures
from ...appearance.inputs import Look
from ...data import mesh_arrays
from .. import realize

MOST_TILES = 256  # Along one texture. Each then has 8 pixels.
LONGEST_TILE = 100  # Of a bundle's texture, in outer radii. A slower twist is left out.


def give_materials(mesh: Any) -> None:
    """Give each face with a pattern or a color its own material, and remove those attributes."""
    numbers, slots = np.zeros((2, len(mesh.polygons)), np.intc)
    if marks := mesh.attributes.get(PATTERN_NUMBER):
        marks.data.foreach_get("value", numbers)
        mesh.attributes.remove(marks)
    elif PAINT not in mesh.attributes:
        return
    mesh.polygons.foreach_get("material_index", slots)
    if not mesh.materials:
        mesh.materials.append(None)
    rows = np.column_stack((slots, numbers, _face_colors(mesh)))
    kinds, kind_of = np.unique(rows, axis=0, return_inverse=True)
    for kind, (slot, number, red, green, blue) in enumerate(kinds.tolist()):
        source, pattern = mesh.materials[int(slot)], patterns.BY_NUMBER.get(int(number))
        is_painted = PAINT in mesh.attributes and materials.shows_paint(source)
        faces = kind_of.reshape(-1) == kind
        if pattern and materials.has_textures(source):
            made = textures.over_own(source, pattern, _scale_uvs_to_metres(mesh, faces))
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


def _scale_uvs_to_metres(mesh: Any, faces: Flags) -> tuple[int, int]:
    """Scale some faces' UVs from tiles to those of a live cable.

    Return how many tiles then fit in one unit of U and of V.
    """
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


def _face_colors(mesh: Any) -> Floats:
    """Return each face's color, read at its first corner."""
    firsts, colours = np.empty(len(mesh.polygons), np.intc), np.zeros((len(mesh.vertices), 4))
    mesh.polygons.foreach_get("loop_start", firsts)
    if (paint := mesh.attributes.get(PAINT)) and paint.domain == "POINT":
        paint.data.foreach_get("color", colours.reshape(-1))
    return colours[mesh_arrays.corner_vertices(mesh)[firsts], :3]


def bundle_tube(look: Look) -> shapes.LowPolyShape:
    """Return the one textured tube that replaces a packed bundle's strands.

    A tile of its texture runs from tie to tie, or without ties for one turn.
    """
    packing = look.packing
    assert packing
    radius, settings = packing.outer_radius(), look.settings
    turn = math.tau / abs(packing.twist) if packing.twist else math.inf
    tile = settings.tie_spacing if settings.has_ties() else min(turn, LONGEST_TILE * radius)
    return shapes.LowPolyShape(shapes.BUNDLE, radius - packing.strand_radius / 4, tile)


def bundle_material(look: Look, source: Any) -> Material:
    """Return that tube's material, which shows the colors of the outer strands, and the ties."""
    packing = look.packing
    assert packing
    finish, tile = materials.likeness(source, None), bundle_tube(look).tile
    x, y, radii = packing.strands.T
    reach = np.hypot(x, y) + radii
    outer = np.flatnonzero(reach > reach.max() - radii.mean())
    outer = outer[np.argsort(np.arctan2(y, x)[outer])]
    own = look.paint.color if look.paint.use_color else finish.colour
    palette = [getattr(look.paint, name) for name in look.paint.palette()]
    palette = palette if look.paint.palette_use == "STRANDS" else [own]
    colors = np.array(palette)[outer % len(palette)]
    turns = round(packing.twist * tile / math.tau)  # Whole ones, since a tile must repeat.
    tie = 1.3 * packing.strand_radius / tile * look.settings.has_ties()
    name = f"Bundle {zlib.crc32(repr((colors.tolist(), turns, round(tie, 3))).encode()):X}"
    pattern = patterns.of_bundle(name, colors, turns, tie, materials.NYLON.colour)
    return textures.for_engines(finish._replace(colour=(1, 1, 1), viewport=own), pattern)
