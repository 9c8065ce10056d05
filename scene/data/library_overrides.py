"""What a library override needs beyond a cable of this file."""

from typing import Any

from bpy.types import Material, Object

from ...saved_format import LIBRARY_MATERIALS
from ...solver import CatenaryError
from ...styles import materials
from .cables import data_of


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
    for slot, material in enumerate(reference.data.materials):
        if slot >= len(data.materials):
            data.materials.append(material)
        elif _gives_way(data.materials[slot], material, before):
            data.materials[slot] = material
    data[LIBRARY_MATERIALS] = names


def _gives_way(own: Material | None, librarys: Material | None, before: list[str] | None) -> bool:
    """A default of the override's own style gives way only to a material that somebody chose."""
    if own is None or own.library:
        return own is None or before is None or own.name_full in before
    return materials.is_untouched_default(own) and not materials.is_untouched_default(librarys)
