"""Shows a palette in Solid view, which reads no attributes, by a tinted material for each color."""

from collections.abc import Sequence

import bpy
from bpy.types import ID, Material, Modifier, Object

from ...styles import groups, materials, paint
from ...styles.paint import Paint
from . import stack
from .inputs import Look


def give_tints(look: Look) -> None:
    """Give the Color modifier a tint for each color, if the material is ours and unchanged."""
    if not (modifier := _modifier(look.cable)):
        return
    source, worn = _colored_by_palette(look), _inputs(modifier)
    finish = materials.finish_of(source)
    colors = [getattr(look.paint, name) for name in look.paint.palette()]
    wanted = (
        [materials.tint_of(finish, color) for color in colors]
        if finish and finish.is_painted
        else []
    )
    names = paint.tint_inputs(len(colors) or 1)
    if source == worn[paint.TINTED] and wanted == [materials.finish_of(worn[n]) for n in names]:
        return
    if not (wanted and materials.is_untouched_default(source)):
        _clear_tints(modifier)
        return
    for name, tint in zip(names, wanted, strict=True):
        if materials.finish_of(worn[name]) != tint:
            groups.set_inputs(modifier, {name: materials.tint_material(tint)})
    groups.set_inputs(modifier, {paint.TINTED: source, paint.HAS_TINTS: True})


def follow(changed: Sequence[ID]) -> None:
    """Remove the tints of cables and bakes whose material was edited, so that the edit shows."""
    listed = (each.original for each in changed if isinstance(each, Material))
    shared = (m for m in listed if (f := materials.finish_of(m)) and f == f.plain().painted())
    edited = [each for each in shared if not materials.is_untouched_default(each)]
    # Blender does not list an object for a material that only its modifier has.
    for obj in bpy.data.objects if edited else ():
        modifier = None if obj.library else _modifier(obj)
        if modifier and _inputs(modifier)[paint.TINTED] in edited:
            _clear_tints(modifier)


def shows(colors: Paint) -> bool:
    """Whether Solid view shows all of a cable's colors. A panel can call it."""
    modifier, slots = _modifier(colors.cable), colors.cable.material_slots
    if colors.palette() and not (modifier and _inputs(modifier)[paint.TINTED]):
        return False
    if not colors.use_color or colors.palette_use == "STRANDS":
        return True
    finish = materials.finish_of(slots[0].material) if slots else None
    return finish is not None and finish == materials.tint_of(finish, colors.color)


def _colored_by_palette(look: Look) -> Material | None:
    """Return the material of what the palette colors: the strands or the hung parts."""
    slots, use = look.cable.material_slots, look.paint.palette_use
    if use == "HUNG" and look.hung.material_pick() in look.hung.finishes(True):
        return look.hung.material_pick().read(look.settings)
    is_plain = use == "STRANDS" and slots and not look.has_span_materials()
    return slots[0].material if is_plain else None


def _modifier(obj: Object) -> Modifier | None:
    """Return an object's Color modifier, unless its group is too old to take tints."""
    modifier = stack.ours(obj).get(stack.Stage.COLOR)
    return modifier if modifier and groups.has_input(modifier, paint.TINTED) else None


def _inputs(modifier: Modifier) -> dict[str, Material | None]:
    """Return the material in each of a modifier's inputs, or None."""
    return {
        name: value if isinstance(value, Material) else None
        for name, (_, value) in groups.inputs_of(modifier).items()
    }


def _clear_tints(modifier: Modifier) -> None:
    groups.set_inputs(modifier, {**dict.fromkeys(paint.FOR_SOLID_VIEW), paint.HAS_TINTS: False})
