"""Turns on Lock Interface, which Blender's manual asks for when a frame handler writes data."""

import logging

from bpy.types import Object, Scene

from ..data import runtime
from ..data.cables import is_cable

NOTICE = "Turned on Render > Lock Interface, which keeps live cables safe in a render"


def cables_seen(scene: Scene, arrived: bool) -> None:
    """Note that a scene has cables, and turn on Lock Interface if they are its first.

    `arrived` says that they were made, appended or pasted just now, and not loaded with the scene.
    """
    is_first = arrived and scene.session_uid not in runtime.state.scenes_with_cables
    runtime.state.scenes_with_cables.add(scene.session_uid)
    if is_first and not (scene.render.use_lock_interface or scene.library):
        scene.render.use_lock_interface = True
        logging.getLogger(__name__).warning("Catenary: %s", NOTICE)


def cable_made(cable: Object, scene: Scene) -> None:
    """Turn on Lock Interface for a scene's first cable."""
    # Undo can take a scene's first cable away again, so what is remembered is not enough.
    if scene.render.use_lock_interface or any(o != cable and is_cable(o) for o in scene.objects):
        runtime.state.scenes_with_cables.add(scene.session_uid)
    else:
        runtime.state.scenes_with_cables.discard(scene.session_uid)
        cables_seen(scene, arrived=True)
