"""Turn a mesh cable into a curve cable or back, as the same object."""

import bpy
from bpy.types import Curve, Mesh, Object

from ...saved_format import GUIDE_PLAN, LAYOUTS, RESTS
from ...solver import CatenaryError
from ...styles import groups
from ..appearance import stack, traits
from ..data import library_overrides, selection
from ..data.cable_settings import settings_of
from ..data.cables import data_of, require_editable
from ..geometry import OUTPUTS, data_transfer
from ..update import callbacks
from ..update.contexts import evaluated_context
from ..update.rebuild import rebuild_or_raise
from . import apply


def convert(cable: Object, output: str) -> list[str]:
    """Change a cable's object type to `output`.

    Return the names of the modifiers, vertex groups and attributes that a curve cannot keep.
    """
    require_editable(cable)
    if cable.type == output:
        return []
    if cable.override_library:
        raise CatenaryError("A library override cannot be converted. Make it local first")
    if not cable.visible_get():
        raise CatenaryError("A hidden cable cannot be converted. Show it first")
    if stack.Stage.POLES in stack.ours(cable):
        raise CatenaryError("Poles need a mesh cable, not a curve. Clear its Pole first")
    rebuild_or_raise(cable, evaluated_context())  # Fail here, while nothing has changed.

    old, old_type = data_of(cable), cable.type
    for modifier in stack.ours(cable).values():
        groups.release(modifier)
    backup, attributes = (
        cable.copy(),
        data_transfer.attribute_names(old) if isinstance(old, Mesh) else [],
    )
    # Only Blender's own operator can change an object's type. Give it nothing to apply or copy.
    cable.modifiers.clear()
    cable.data = placeholder = _placeholder_data(cable.type)
    version, settings_of(cable).format_version = settings_of(cable).format_version, 0
    try:
        with selection.only(cable):
            bpy.ops.object.convert(target="MESH" if output == "MESH" else "CURVE")
    finally:
        unused = {placeholder, cable.data}
        if cable.type == backup.type:
            cable.data = old
        else:
            unused |= set() if old.use_fake_user else {old}
            cable.data = _replacement_data(old, output)
        _copy_slots(backup, cable)
        lost = _copy_modifiers(backup, cable) + backup.vertex_groups.keys() + attributes
        settings_of(cable).format_version = version  # At version 0 the handlers ignored it.
        name = old.name
        bpy.data.batch_remove([backup, *unused])
        data_of(cable).name = name
    if bpy.data.is_saved:
        # Blender finds an override's original by name, and crashes if that is of another type.
        cable.name = library_overrides.converted_name(cable.name, old_type)
    callbacks.refresh(cable)
    rebuild_or_raise(cable, evaluated_context())
    return lost


def to_empty_mesh(curve: Object) -> None:
    """Turn a visible curve object, which is no cable, into an empty mesh with its materials."""
    old = data_of(curve)
    curve.modifiers.clear()
    curve.data = placeholder = _placeholder_data(curve.type)
    with selection.only(curve):
        bpy.ops.object.convert(target="MESH")
    unused, name = {old, placeholder, curve.data}, old.name
    curve.data = _replacement_data(old, "MESH")
    bpy.data.batch_remove(list(unused))
    data_of(curve).name = name


def _placeholder_data(kind: str) -> Mesh | Curve:
    """Return a mesh or a curve of one segment, for Blender's Convert to work on."""
    data = OUTPUTS[kind].new_data("Stub")
    if isinstance(data, Mesh):
        data.from_pydata([(0, 0, 0), (1, 0, 0)], [(0, 1)], [])
    else:
        data.splines.new("POLY").points.add(1)
    return data


def _replacement_data(old: Mesh | Curve, output: str) -> Mesh | Curve:
    """Return empty data of the type `output`, with the old data's materials and saved layouts."""
    data = OUTPUTS[output].new_data(old.name)
    apply.copy_custom_properties(old, data)
    for name in {LAYOUTS, RESTS, GUIDE_PLAN} & set(old.keys()):
        data[name] = old[name]
    for material in old.materials:
        data.materials.append(material)
    return data


def _copy_slots(source: Object, target: Object) -> None:
    for old, new in zip(source.material_slots, target.material_slots, strict=False):
        if old.link == "OBJECT":
            new.link, new.material = "OBJECT", old.material


def _copy_modifiers(source: Object, target: Object) -> list[str]:
    """Copy the user's modifiers, and return the names of those that the target cannot have."""
    ours = list(stack.ours(source).values())
    own = (modifier for modifier in source.modifiers if modifier not in ours)
    return [modifier.name for modifier in own if not traits.copy_modifier(modifier, target)]
