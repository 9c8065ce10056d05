"""Assigns the default materials to a cable and its built-in parts.

A material that the user has chosen or edited is never replaced.
"""

from bpy.types import Material
from mathutils import Vector

from ...settings import Settings
from ...styles import materials, style_of
from ...styles.kit import fittings
from ..sources.structures import structure_of
from .inputs import Look


def own_material(settings: Settings) -> Material:
    """Return the default material for a cable's style and structure."""
    style = style_of(settings)
    of_structure = structure_of(settings).finish if style.is_round() else None
    return materials.material(of_structure or style.finish)


def suit_material(settings: Settings) -> None:
    """Swap an unedited default material for the one that suits the present style."""
    slots = settings.cable.material_slots
    if slots and materials.is_untouched_default(slots[0].material):
        slots[0].material = own_material(settings)


def suit_color(look: Look) -> None:
    """Keep the cable's default material and its Color swatch in step.

    With Own Color or a palette, the material is swapped for a twin that reads the color attribute.
    Without, the swatch is set to the material's color.
    """
    cable, paint = look.cable, look.paint
    if not (cable.material_slots and (present := cable.material_slots[0].material)):
        return
    if not (finish := materials.finish_of(present)):
        return
    wanted = finish.plain().painted(paint.covers_cable() and cable.type == "MESH")
    if not wanted.is_painted or paint.palette_use == "STRANDS":
        suited = materials.suited(present, wanted)
    elif finish.is_painted and look.settings.is_animated("color"):
        suited = present  # A new tint on each edited frame would put its bake out of date.
    elif finish == wanted and look.settings.substitute_kind:
        suited = present  # So would a tint in place of an untinted material of an older file.
    else:
        suited = materials.suited_tint(present, materials.tint_of(wanted, paint.color))
    if suited != present:
        cable.material_slots[0].material = suited
    if not paint.use_color and Vector(paint.color) != Vector(finish.colour):
        paint.color = finish.colour


def give_part_materials(look: Look) -> None:
    """Give a default material to each built-in part in use, and to a shell or a deck."""
    settings = look.settings
    wanted = dict(look.hung.finishes(look.paint.palette_use == "HUNG"))
    if settings.has_ties() and not settings.tie_piece:
        wanted[type(settings).tie_material] = fittings.TIE_FINISH
    for pick, finish in wanted.items():
        present = pick.read(settings)
        if (suited := materials.suited(present, finish)) != present:
            settings.assign({pick.name: suited})
    if look.sheet and not settings.face_material:
        settings.face_material = materials.material(look.sheet.finish)
