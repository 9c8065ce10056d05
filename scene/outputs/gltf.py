"""The glTF exporter drops instances that nodes make, so they are real while it runs."""

import logging
from typing import Any

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ..cables import is_cable, why_untouchable
from ..look import review, stack
from ..look.dressing import MANY_SPANS
from ..look.lines import Lines
from . import realize


def before_export(options: dict[str, Any]) -> None:
    after_export()  # An export that fails never reports its end.
    if not options.get("gltf_apply") or options.get("gltf_gn_mesh"):
        return
    for thing in _dressed():
        # A long line makes its UVs when it finds a modifier after its own.
        is_long = is_cable(thing) and Lines(thing).spans >= MANY_SPANS
        is_wanted = thing.select_get() or not options["gltf_selected"]
        if is_wanted and (is_long or review.read(thing).triangles):
            try:
                realize.check_size(thing)
                realize.start(thing)
            except CatenaryError as error:
                logging.getLogger(__name__).warning('Catenary: "%s": %s', thing.name, error)


def after_export() -> None:
    for thing in _dressed():
        realize.stop(thing)


def _dressed() -> list[Object]:
    """Cables, and the bakes and simulated lines that wear a cable's style."""
    meshes = [thing for thing in bpy.data.objects if thing.type == "MESH" and stack.ours(thing)]
    return [
        thing
        for thing in meshes
        if not (why_untouchable(thing) if is_cable(thing) else thing.library)
    ]
