"""The commands. Each reads the selection, calls into `scene`, and reports the outcome.

Every class in this package whose name begins with `CATENARY_OT_` is registered.
"""

import importlib
import pkgutil

import bpy

from .base import CatenaryOperator

_MODULES = [
    importlib.import_module(f".{each.name}", __name__) for each in pkgutil.iter_modules(__path__)
]
CLASSES = [
    cls for each in _MODULES for name, cls in vars(each).items() if name.startswith("CATENARY_OT_")
]
_register, unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    """Give each operator the settings that it takes, and register it."""
    for cls in CLASSES:
        if issubclass(cls, CatenaryOperator):
            cls.__annotations__ |= cls.declared_properties()
    _register()
