"""Cables as Blender objects: their settings, the way from anchors to geometry, and live updates."""

import atexit

from bpy.types import Object

from ..solver import CatenaryError
from .data import cable_settings
from .update import handlers

_IS_EXTENSION = __name__.startswith("bl_ext.")


def register() -> None:
    """Raises if another copy of Catenary is enabled, whose classes this one would replace."""
    if is_registered():
        return
    if other := Object.bl_rna.properties.get("catenary"):
        package = type(other.fixed_type).__module__.partition(".scene")[0]  # pyright: ignore[reportAttributeAccessIssue]
        raise CatenaryError(f"Another copy of Catenary is enabled ({package}). Disable it first")
    cable_settings.register()
    handlers.register()
    if not _IS_EXTENSION:
        atexit.register(unregister)  # The bpy module hangs at exit while a group is registered.


def unregister() -> None:
    atexit.unregister(unregister)
    handlers.unregister()
    cable_settings.unregister()


def is_registered() -> bool:
    return cable_settings.CableSettings.is_registered  # pyright: ignore[reportAttributeAccessIssue]


def ensure_registered() -> None:
    """Installed with pip, there is no checkbox to tick, so the first use does it."""
    if _IS_EXTENSION and not hasattr(Object, "catenary"):
        raise CatenaryError("The Catenary extension is disabled. Enable it in the preferences")
    register()
