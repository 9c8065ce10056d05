"""One textured tube that stands in for a packed bundle, with its strands' colors and its ties."""

import math
import zlib
from typing import Any

import numpy as np
from bpy.types import Material

from ....styles import materials
from ....styles.light import patterns, shapes, textures
from ...appearance.inputs import Look

LONGEST_TILE = 100  # In outer radii. A slower twist is left out.


def light(look: Look) -> shapes.Light:
    """Return the tube. A tile of its texture is one stretch from tie to tie, or else one turn."""
    packing = look.packing
    assert packing
    radius, settings = packing.outer_radius(), look.settings
    turn = math.tau / abs(packing.twist) if packing.twist else math.inf
    tile = settings.tie_spacing if settings.is_tied_up() else min(turn, LONGEST_TILE * radius)
    return shapes.Light(shapes.BUNDLE, radius - packing.strand_radius / 4, tile)


def material(look: Look, source: Any) -> Material:
    """Return the material that shows the strands which lie outermost."""
    packing = look.packing
    assert packing
    finish, tile = materials.likeness(source, None), light(look).tile
    x, y, radii = packing.strands.T
    reach = np.hypot(x, y) + radii
    outer = np.flatnonzero(reach > reach.max() - radii.mean())
    outer = outer[np.argsort(np.arctan2(y, x)[outer])]
    own = look.paint.color if look.paint.use_color else finish.colour
    palette = [getattr(look.paint, name) for name in look.paint.palette()]
    palette = palette if look.paint.palette_use == "STRANDS" else [own]
    colors = np.array(palette)[outer % len(palette)]
    turns = round(packing.twist * tile / math.tau)  # Whole ones, since a tile must repeat.
    tie = 1.3 * packing.strand_radius / tile * look.settings.is_tied_up()
    name = f"Bundle {zlib.crc32(repr((colors.tolist(), turns, round(tie, 3))).encode()):X}"
    pattern = patterns.of_bundle(name, colors, turns, tie, materials.NYLON.colour)
    return textures.for_engines(finish._replace(colour=(1, 1, 1), viewport=own), pattern)
