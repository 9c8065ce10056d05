"""Catenary: exact, live hanging cables for Blender.

Imports stay inside the functions, so that `catenary.solver` loads where there is no bpy.
"""

__all__ = ["__version__", "register", "unregister"]
__version__ = "0.3.0"


def register() -> None:
    """Add the extension to Blender."""
    from . import operators, scene, ui

    scene.register()
    operators.register()
    ui.register()


def unregister() -> None:
    """Take the extension out of Blender."""
    from . import operators, scene, ui

    if scene.is_registered():
        ui.unregister()
        operators.unregister()
        scene.unregister()


def glTF2ExportUserExtension() -> object:
    """Return the hooks for one export. The glTF exporter looks for this name in every add-on."""
    from .scene.export import gltf

    return gltf.Hooks()
