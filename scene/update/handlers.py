"""Handlers that keep cables up to date. Blender lists what changed, so nothing scans the scene."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ...styles import duplicates
from ..data.cables import is_cable
from ..data.context import EvalContext
from ..models import settling
from . import dependents, interface_lock, repair, watch
from .cache import memos
from .rebuild import rebuild

# By view layer. Unit scale is no dependency, and a layer that is not here is looked at in full.
_unit_scales: dict[tuple[int, str], float] = {}
_shared_counts = [0, 0]
_rounds: list[None] = []  # One entry for each evaluation that `after_edit` has started itself.


@persistent
def before_edit(*_: Any) -> None:
    """The counts only say when to look. `merge` goes by each data-block's own origin."""
    if _shared_counts != [len(bpy.data.node_groups), len(bpy.data.materials)]:
        duplicates.merge()
        _shared_counts[:] = len(bpy.data.node_groups), len(bpy.data.materials)


@persistent
def after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    _update(scene, context := EvalContext(depsgraph), depsgraph)
    # Blender evaluates a handler's writes, but calls no handler for what depends on them.
    is_read = any(cable.session_uid in repair.shapes_read for cable in context.rewritten)
    if context.is_edit and is_read and len(_rounds) < dependents.MAX_DEPTH:
        _rounds.append(None)
        try:
            depsgraph.update()
        finally:
            _rounds.pop()


@persistent
def after_frame_change(scene: Scene, depsgraph: Depsgraph | None = None) -> None:
    if depsgraph is not None:
        _update(scene, EvalContext(depsgraph, frame_change=True), depsgraph)


@persistent
def before_save(*_: Any) -> None:
    """A script may have moved an anchor with no redraw since."""
    if layer := bpy.context.view_layer:
        layer.update()


@persistent
def after_load(*_: Any) -> None:
    """The first evaluation of a file calls no handler."""
    _forget()
    duplicates.keep_present()
    if bpy.context.view_layer:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        after_edit(bpy.context.scene, depsgraph)  # pyright: ignore[reportArgumentType]


@persistent
def after_undo(*_: Any) -> None:
    watch.forget_active()


def _forget() -> None:
    _unit_scales.clear()
    interface_lock.scenes_with_cables.clear()
    memos.clear()
    repair.shapes_read.clear()
    watch.forget()
    settling.forget()


def _update(scene: Scene, context: EvalContext, depsgraph: Any) -> None:
    layer = scene.session_uid, depsgraph.view_layer.name
    first_look = layer not in _unit_scales
    if _unit_scales.get(layer) != context.metres_per_unit:
        _unit_scales[layer] = context.metres_per_unit
        changed = list(depsgraph.ids)
    else:
        changed = [update.id for update in depsgraph.updates]
    objects: set[Any] = {obj.original for obj in changed if isinstance(obj, Object)}
    # Not every version lists a cable whose anchor was deleted. Its panel must know all the same.
    if context.is_edit and any(isinstance(obj, Scene) for obj in changed):
        objects.add(depsgraph.view_layer.objects.active)
    if cables := [candidate for candidate in objects if is_cable(candidate)]:
        rebuild(cables := dependents.with_dependents(cables), context)
        interface_lock.cables_seen(scene, arrived=not first_look)
        if depsgraph.mode == "VIEWPORT":
            watch.note_cables(cables, depsgraph.view_layer.objects.active)
    if context.is_edit:
        watch.note_active(depsgraph.view_layer.objects.active, context)


_HANDLERS = {
    "depsgraph_update_pre": before_edit,
    "depsgraph_update_post": after_edit,
    "frame_change_post": after_frame_change,
    "save_pre": before_save,
    "load_post": after_load,
    "undo_post": after_undo,
    "redo_post": after_undo,
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)
    _forget()
