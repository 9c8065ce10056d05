"""Handlers that keep cables up to date. Blender lists what changed, so nothing scans the scene."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from .cables import is_cable
from .rebuild import rebuild
from .world import World

# By scene. Unit scale is no dependency, and a scene that is not here has not been looked at yet.
_unit_scales: dict[int, float] = {}


@persistent
def after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    _update(scene, World(depsgraph), depsgraph)


@persistent
def after_frame_change(scene: Scene, depsgraph: Depsgraph | None = None) -> None:
    if depsgraph is not None:
        _update(scene, World(depsgraph, frame_change=True), depsgraph)


@persistent
def before_save(*_: Any) -> None:
    """A script may have moved an anchor with no redraw since."""
    if layer := bpy.context.view_layer:
        layer.update()


@persistent
def before_load(*_: Any) -> None:
    _unit_scales.clear()


def _update(scene: Scene, world: World, depsgraph: Depsgraph) -> None:
    if _unit_scales.get(scene.session_uid) != world.metres_per_unit:
        _unit_scales[scene.session_uid] = world.metres_per_unit
        changed: list[Any] = list(depsgraph.ids)
    else:
        changed = [update.id for update in depsgraph.updates]
    objects = {thing.original for thing in changed if isinstance(thing, Object)}
    # Not every version lists a cable whose anchor was deleted. Its panel must know all the same.
    if world.is_edit and any(isinstance(thing, Scene) for thing in changed):
        objects.add(depsgraph.view_layer.objects.active)  # pyright: ignore
    if cables := [candidate for candidate in objects if is_cable(candidate)]:
        rebuild(cables, world)


_HANDLERS = {
    "depsgraph_update_post": after_edit,
    "frame_change_post": after_frame_change,
    "save_pre": before_save,
    "load_pre": before_load,
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)
    _unit_scales.clear()
