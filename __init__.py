"""Catenary: exact, live hanging cables for Blender.

Imports stay inside the functions, so that `catenary.solver` loads where there is no bpy.
"""

__all__ = ["__version__", "register", "unregister"]
__version__ = "0.2.0"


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


# Blender's glTF exporter looks for these two names in every enabled add-on.
def glTF2_pre_export_callback(options: dict[str, object]) -> None:
    from .scene.export import gltf

    gltf.before_export(options)


def glTF2_post_export_callback(_: dict[str, object]) -> None:
    from .scene.export import gltf

    gltf.after_export()
