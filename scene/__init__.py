"""Cables as Blender objects: their settings, the way from anchors to geometry, and live updates."""

import atexit

import bpy
from bpy.types import Addons, Object

from ..saved_format import SETTINGS
from ..solver import CatenaryError
from .update import faults, handlers, properties
from .update.properties import is_registered

_IS_EXTENSION = __name__.startswith("bl_ext.")
_PACKAGE = __name__.removesuffix(".scene")


def register() -> None:
    """Add the settings and the handlers. Raise if another copy of Catenary has added its own."""
    if is_registered():
        return
    if other := getattr(Object, SETTINGS, None):
        package = other.keywords["type"].__module__.partition(".scene")[0]
        raise CatenaryError(f"Another copy of Catenary is enabled ({package}). Disable it first")
    properties.register()
    faults.register()
    handlers.register()
    if not _IS_EXTENSION:
        _addons().new().module = _PACKAGE  # The glTF exporter asks only add-ons for hooks.
        atexit.register(unregister)  # The bpy module hangs at exit while a group is registered.


def unregister() -> None:
    """Undo `register`."""
    atexit.unregister(unregister)
    if not _IS_EXTENSION and _PACKAGE in _addons():
        _addons().remove(_addons()[_PACKAGE])
    handlers.unregister()
    faults.unregister()
    properties.unregister()


def ensure_registered() -> None:
    """Register on first use, since a package from pip has no checkbox to enable it."""
    if _IS_EXTENSION and not hasattr(Object, SETTINGS):
        raise CatenaryError("The Catenary extension is disabled. Enable it in the preferences")
    register()


def _addons() -> Addons:
    assert bpy.context.preferences
    return bpy.context.preferences.addons
