"""Catenary: exact, live hanging cables for Blender.

Imports stay inside the functions, so that `catenary.solver` loads where there is no bpy.
"""

__all__ = ["register", "unregister"]


def register() -> None:
    from . import operators, scene, ui

    scene.register()
    operators.register()
    ui.register()


def unregister() -> None:
    from . import operators, scene, ui

    ui.unregister()
    operators.unregister()
    scene.unregister()
