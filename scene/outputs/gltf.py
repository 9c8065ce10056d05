"""The glTF exporter drops instances that nodes make, so they are real while it runs."""

import logging
from typing import Any

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ..cables import is_cable, why_untouchable
from ..look import review
from ..look.dressing import MANY_SPANS
from ..look.lines import Lines
from . import realize


def before_export(options: dict[str, Any]) -> None:
    after_export()  # An export that fails never reports its end.
    if not options.get("gltf_apply") or options.get("gltf_gn_mesh"):
        return
    for cable in _cables():
        # A long line makes its UVs when it finds a modifier after its own.
        is_lacking = review.read(cable).triangles or Lines(cable).spans >= MANY_SPANS
        if is_lacking and (cable.select_get() or not options["gltf_selected"]):
            try:
                realize.check_size(cable)
                realize.start(cable)
            except CatenaryError as error:
                logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, error)


def after_export() -> None:
    for cable in _cables():
        realize.stop(cable)


def _cables() -> list[Object]:
    cables = [thing for thing in bpy.data.objects if is_cable(thing)]
    return [cable for cable in cables if cable.type == "MESH" and not why_untouchable(cable)]
