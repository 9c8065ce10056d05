"""The glTF exporter drops instances that nodes make, so they are real while it runs."""

import logging

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ..appearance import review, stack
from ..data.cables import is_cable, locked_reason
from . import realize


def before_export(options: dict[str, object]) -> None:
    """Make the instances of the cables that will be exported real."""
    after_export()  # An export that fails never reports its end.
    if not options.get("gltf_apply") or options.get("gltf_gn_mesh"):
        return
    for obj in _dressed():
        is_wanted = obj.select_get() or not options["gltf_selected"]
        if is_wanted and review.read(obj).triangles:
            try:
                realize.check_size(obj)
                realize.start(obj)
            except CatenaryError as error:
                logging.getLogger(__name__).warning('Catenary: "%s": %s', obj.name, error)


def after_export() -> None:
    """Undo `before_export`."""
    for obj in _dressed():
        realize.stop(obj)


def _dressed() -> list[Object]:
    """Cables, and the bakes and simulated lines that wear a cable's style."""
    meshes = [obj for obj in bpy.data.objects if obj.type == "MESH" and stack.ours(obj)]
    return [obj for obj in meshes if not (locked_reason(obj) if is_cable(obj) else obj.library)]
