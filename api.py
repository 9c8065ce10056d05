"""Catenary for scripts. Nothing here needs a selection, a window or an operator's context."""

import logging
from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from .scene import create, ensure_registered, hanging, messages
from .scene.create import Anchor
from .scene.outputs import bake as baking
from .scene.world import evaluated_world
from .solver import CatenaryError, Spans, Status

__all__ = ["Anchor", "CatenaryError", "Status", "bake", "hang", "measure"]


def hang(
    *anchors: Object | Anchor | Sequence[float],
    name: str = "Cable",
    output: str = "MESH",
    **settings: Any,
) -> Object:
    """Hang a live cable through objects, `Anchor`s or world points, and return the new object.

    `output` is "MESH" or "CURVE". Settings are named as on `Object.catenary`, and a shape input
    such as `length=12` sets the mode too. An unknown setting raises `TypeError`, and a bad value
    `CatenaryError`; nothing is then left in the file.
    """
    ensure_registered()
    return _reported(create.through_anchors(anchors, name, output, settings))


def measure(cable: Object) -> Spans:
    """Solve a cable for where its anchors are now, in world space and Blender units.

    The result has one entry for each span in `.length`, `.sag`, `.lowest_point` and `.status`,
    and everything else that `solver.solve` gives.
    """
    ensure_registered()
    return hanging.measure(cable, evaluated_world())


def bake(cable: Object, frame_start: int, frame_end: int) -> Object:
    """Return a plain copy that plays these frames without the extension.

    The live cable stays, but is hidden from renders, where it would double the copy.
    """
    ensure_registered()
    return baking.bake(cable, frame_start, frame_end)


def _reported(cable: Object) -> Object:
    """A script has no panel in which to see that a span is drawn straight."""
    if warning := messages.warning(cable):
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable
