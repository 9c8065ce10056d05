"""Cables as Blender objects: their settings, the way from anchors to geometry, and live updates."""

import atexit

from bpy.types import Object

from ..solver import CatenaryError
from . import live, properties

_IS_EXTENSION = __name__.startswith("bl_ext.")


def register() -> None:
    if properties.CableSettings.is_registered:  # pyright: ignore[reportAttributeAccessIssue]
        return
    properties.register()
    live.register()
    if not _IS_EXTENSION:
        atexit.register(unregister)  # The bpy module hangs at exit while a group is registered.


def unregister() -> None:
    atexit.unregister(unregister)
    live.unregister()
    properties.unregister()


def ensure_registered() -> None:
    """Installed with pip, there is no checkbox to tick, so the first use does it."""
    if hasattr(Object, "catenary"):
        return
    if _IS_EXTENSION:
        raise CatenaryError("The Catenary extension is disabled. Enable it in the preferences")
    register()
