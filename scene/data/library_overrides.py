"""Keeps a library override's materials and changes in step with its library's cable."""

from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Material, Object, bpy_prop_array
from mathutils import Color, Euler, Quaternion, Vector

from ...saved_format import CHANGES, LIBRARY_MATERIALS
from ...solver import CatenaryError
from ...styles import materials
from .cables import data_of, is_cable, suppress_updates

MOST_BYTES = 63  # In a name, before Blender 5.


def require_local(cable: Object, what: str) -> None:
    """Raise for a change that Blender would drop when the file is opened again."""
    if cable.override_library:
        raise CatenaryError(f"{what} of a library override can be changed only in its own file")


def follow_materials(cable: Object) -> None:
    """Pass the library's materials on to the local mesh, unless the user has picked others."""
    data = data_of(cable)
    reference: Any = cable.override_library and cable.override_library.reference
    if not reference or reference.type != cable.type:
        return
    names = [material.name_full if material else "" for material in reference.data.materials]
    before = list(data[LIBRARY_MATERIALS]) if LIBRARY_MATERIALS in data else None
    if names == before:
        return
    own, librarys = list(data.materials), list(reference.data.materials)
    for slot in reversed(_removed(before or names, names)):
        if slot < len(own) and getattr(own[slot], "name_full", "") in (before or ()):
            data.materials.pop(index=slot)
        elif slot < len(own):  # The user's pick stays, but after the library's.
            data.materials.append(data.materials.pop(index=slot))
    for slot, material in enumerate(librarys):
        if slot >= len(data.materials):
            data.materials.append(material)
        elif _gives_way(data.materials[slot], material, before):
            data.materials[slot] = material
    data[LIBRARY_MATERIALS] = names


def _removed(before: list[str], now: list[str]) -> list[int]:
    """Return the material slots that the library has removed, as against refilled."""
    edits = SequenceMatcher(None, before, now).get_opcodes()
    return [slot for _, a, b, c, d in edits for slot in range(a + d - c, b)]


def _gives_way(own: Material | None, librarys: Material | None, before: list[str] | None) -> bool:
    """Return whether the library's material replaces the override's in a slot.

    One that the user picked stays. A default stays too, unless somebody chose the library's.
    """
    if own is None or own.library:
        return own is None or before is None or own.name_full in before
    return materials.is_untouched_default(own) and not materials.is_untouched_default(librarys)


def converted_name(name: str, old_type: str) -> str:
    """Return the name that a cable has as the other type of object. Twice gives the first again."""
    old, new = (" Mesh", " Curve") if old_type == "MESH" else (" Curve", " Mesh")
    if name.endswith(old):
        return name.removesuffix(old)
    return name.encode()[: MOST_BYTES - len(new)].decode(errors="ignore") + new


def note_changes() -> None:
    """Store each override's changed properties on its mesh or curve, before a save."""
    for cable in filter(is_cable, bpy.data.objects if bpy.data.libraries else ()):
        if (override := cable.override_library) and not (cable.library or data_of(cable).library):
            override.operations_update()
            paths = (each.rna_path for each in override.properties if each.rna_path != "data")
            found = [{"path": p, "value": v} for p in paths if (v := _value(cable, p)) is not None]
            original: Any = override.reference
            successor = converted_name(original.name, cable.type)
            data_of(cable)[CHANGES] = {"for": successor, "changes": found}


def restore_changes() -> None:
    """Give those changes to the override that Blender has made anew for a converted cable.

    Blender has deleted the old one, but its mesh or curve is left until the next save.
    """
    left = [d for d in (*bpy.data.meshes, *bpy.data.curves) if not d.users and CHANGES in d]
    for cable in filter(is_cable, bpy.data.objects if left else ()):
        override: Any = cable.override_library
        name = override and not cable.library and data_of(cable).library and override.reference.name
        if old := next((data for data in left if data[CHANGES]["for"] == name), None):
            left.remove(old)
            override.is_system_override = False
            for change in old[CHANGES]["changes"]:
                above, _, field = change["path"].rpartition(".")
                with suppress(ValueError, AttributeError, TypeError), suppress_updates():
                    setattr(cable.path_resolve(above) if above else cable, field, change["value"])


def _value(cable: Object, path: str) -> object:
    """Return the value at a data path if a custom property can hold it, or else None."""
    with suppress(ValueError):
        value: Any = cable.path_resolve(path)
        if isinstance(value, ID | str | int | float):
            return value
        if isinstance(value, bpy_prop_array | Vector | Euler | Quaternion | Color):
            return np.ravel(value).tolist()  # pyright: ignore
    return None
