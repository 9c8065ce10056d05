"""What a library override needs beyond a cable of this file."""

from typing import Any

from bpy.types import Object

from ...solver import CatenaryError
from ...styles import materials

KEY = "_catenary_library_materials"


def require_local(cable: Object, what: str) -> None:
    """Raise for a change that Blender would drop when the file is opened again."""
    if cable.override_library:
        raise CatenaryError(f"{what} of a library override can be changed only in its own file")


def follow_materials(cable: Object) -> None:
    """Pass the library's materials on to the local mesh, unless the user has picked others."""
    data: Any = cable.data
    reference: Any = cable.override_library and cable.override_library.reference
    if not reference or reference.type != cable.type:
        return
    theirs = {str(slot): each for slot, each in enumerate(reference.data.materials) if each}
    before = dict(data[KEY]) if KEY in data else None
    if theirs == before:
        return
    for slot, material in enumerate(reference.data.materials):
        if slot >= len(data.materials):
            data.materials.append(material)
        elif _is_librarys(data.materials[slot], before, str(slot)):
            data.materials[slot] = material
    data[KEY] = theirs


def _is_librarys(material: Any, before: dict[str, Any] | None, slot: str) -> bool:
    if before is None:  # Just overridden, or saved in format 1.
        return material is None or bool(material.library)
    return material == before.get(slot) or (
        not (material and material.library) and materials.is_untouched_default(material)
    )
