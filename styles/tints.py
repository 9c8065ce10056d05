"""Twins of a colored material that differ only in the color that Solid view shows.

Solid view reads no attribute and no node. A tint renders as its finish does, from the attribute.
"""

from collections.abc import Sequence

import bpy
from bpy.types import Material

from ..saved_format import GIVEN_NAME, MATERIAL
from . import materials
from .materials import Finish


def of(finish: Finish, color: Sequence[float]) -> Finish:
    """Return the tint of a finish that is nearest to a linear color."""
    levels = (min(part, 1) ** (1 / materials.GAMMA) if part > 0 else 0 for part in color)
    code = bytes(round(255 * level) for level in levels).hex().upper()
    return finish.plain().painted().tinted(code)


def suited(present: Material, tint: Finish) -> Material:
    """Return the material for a tint, unless the user has chosen or worked on the present one."""
    if materials.finish_of(present) == tint or not materials.is_untouched_default(present):
        return present
    return material(tint)


def material(tint: Finish) -> Material:
    """Return a material for a tint. Give it a user before asking for the next.

    One that nothing uses any more is recolored, so dragging a swatch leaves no trail of them.
    """
    prefix = f"{tint.plain().painted().name} "
    twins = [m for m in bpy.data.materials if str(m.get(MATERIAL)).startswith(prefix)]
    twins = [each for each in twins if not each.library]
    candidates = [each for each in twins if each[MATERIAL] == tint.name]
    candidates += (each for each in twins if not each.users)
    found = next(filter(materials.is_untouched_default, candidates), None) or materials.build(tint)
    if found.get(MATERIAL) != tint.name:
        found.name, found.diffuse_color = tint.name, (*tint.viewport, 1)  # pyright: ignore
        found[MATERIAL], found[GIVEN_NAME] = tint.name, found.name
    return found
