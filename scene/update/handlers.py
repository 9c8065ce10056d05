"""The application handlers that keep cables up to date.

They work from Blender's list of what has changed, so nothing scans the scene.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.app.handlers import persistent
from bpy.types import Collection, Depsgraph, Object, Scene

from ...styles import duplicates
from ..appearance import solid_view
from ..data import caches, library_overrides, limits, runtime
from ..data.cables import is_cable
from ..data.context import EvalContext
from ..geometry import pile
from ..models.general import broad_phase
from . import (
    cancelled_moves,
    dependents,
    depsgraph_updates,
    interface_lock,
    memory,
    obstacle_changes,
    old_substitutes,
    own_anchors,
    repair,
    substitutes,
    unedited,
    watch,
)
from .contexts import new_context
from .rebuild import rebuild


@persistent
def before_edit(*_: object) -> None:
    """Merge newly appended node groups and materials into our own that are the same."""
    state = runtime.state
    if state.block_counts != _block_counts():
        for block in duplicates.appended():
            if block.session_uid not in state.checked_appends:
                state.checked_appends.add(block.session_uid)
                duplicates.merge(block)
        state.block_counts = _block_counts()


def _block_counts() -> tuple[int, int]:
    return len(bpy.data.node_groups), len(bpy.data.materials)


@persistent
def after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    """Update the cables that an edit has touched."""
    state, context = runtime.state, new_context(depsgraph)
    has_moved_empty = _update(scene, context, depsgraph)
    # Blender evaluates a handler's writes, but calls no handler for what depends on them.
    is_read = any(cable.session_uid in state.shapes_read for cable in context.rewritten)
    if context.is_edit and (is_read or has_moved_empty) and state.nested_updates < limits.MAX_DEPTH:
        state.nested_updates += 1
        try:
            depsgraph.update()
        finally:
            state.nested_updates -= 1


@persistent
def before_frame_change(scene: Scene, *_: object) -> None:
    """Note what a script has edited since the last update.

    Once the frame has changed, such an edit could not be told from animation.
    """
    if scene.session_uid in runtime.state.scratch_scenes:
        return
    memory.leave_frame()
    if not bpy.app.is_job_running("RENDER"):  # Its thread must not read the viewport's graph.
        layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
        if layer and layer.depsgraph:
            memory.note_pending_edits(layer.depsgraph, scene)


@persistent
def after_frame_change(scene: Scene, depsgraph: Depsgraph | None = None) -> None:
    """Update the cables that a new frame has touched."""
    if before_frame_change not in bpy.app.handlers.frame_change_pre:  # Scripts often clear these.
        bpy.app.handlers.frame_change_pre.insert(0, before_frame_change)
        memory.invalidate_all()
    if depsgraph is not None and scene.session_uid not in runtime.state.scratch_scenes:
        _update(scene, new_context(depsgraph, frame_change=True), depsgraph)


@persistent
def before_save(*_: object) -> None:
    """Update the cables, since a script may have moved an anchor with no redraw since."""
    if layer := bpy.context.view_layer:
        layer.update()
    library_overrides.note_changes()


@persistent
def after_load(*_: object) -> None:
    """Start the run's state anew, and update the file's cables.

    A file's first evaluation calls no other handler.
    """
    caches.clear_all()
    runtime.reset()
    if bpy.app.background and not {"-s", "--frame-start"}.isdisjoint(sys.argv):
        runtime.state.start_frames = {s.session_uid: s.frame_start for s in bpy.data.scenes}
    runtime.state.checked_appends.update(block.session_uid for block in duplicates.appended())
    library_overrides.restore_changes()
    repair.return_to_library_data()
    if bpy.context.view_layer and bpy.context.scene:
        old_substitutes.migrate(bpy.data.objects)
        for copy in substitutes.follow(bpy.data.objects[:], True, new_context()):
            substitutes.remove(copy)
        after_edit(bpy.context.scene, bpy.context.evaluated_depsgraph_get())


@persistent
def after_undo(*_: object) -> None:
    """Drop what was known of the scene before an undo or a redo."""
    runtime.state.active = runtime.ActiveObject()
    pile.roster.forget()
    memory.invalidate_all()
    runtime.state.layouts_before_move.clear()
    unedited.forget()
    broad_phase.forget_all()


@contextmanager
def holding(cables: Iterable[Object], even_if_read: bool = False) -> Iterator[None]:
    """Keep the handlers from updating some cables inside the block.

    A cable whose shape another one reads is still updated, unless `even_if_read` is set.
    """
    state, uids = runtime.state, {cable.session_uid for cable in cables}
    state.held |= uids if even_if_read else uids - state.shapes_read
    try:
        yield
    finally:
        state.held.clear()


@contextmanager
def watching() -> Iterator[set[Object]]:
    """Yield a set to which each cable is added whenever Blender lists it as changed."""
    watchers = runtime.state.watchers
    watchers.append(set())
    try:
        yield watchers[-1]
    finally:
        watchers.pop()


def _update(scene: Scene, context: EvalContext, depsgraph: Depsgraph) -> bool:
    """Update the cables that a depsgraph update concerns. Return whether one moved an empty."""
    assert depsgraph.view_layer
    state, active = runtime.state, depsgraph.view_layer.objects.active
    layer = scene.session_uid, depsgraph.view_layer.name
    # Unit scale is no dependency, so after a change of it everything counts as changed.
    is_first_update = layer not in state.unit_scales
    if state.unit_scales.get(layer) != context.metres_per_unit:
        state.unit_scales[layer] = context.metres_per_unit
        changed = list(depsgraph.ids)
    else:
        changed = depsgraph_updates.changed(depsgraph, layer, context.is_edit)
    kinds = set(map(type, changed))
    is_regrouped = Collection in kinds
    if context.is_edit or is_regrouped:
        unedited.forget()
    else:
        unedited.forget_changed(changed)
    objects = [each.original for each in changed if isinstance(each, Object)]
    # Not every version lists a cable whose anchor was deleted. Its panel must know all the same.
    if context.is_edit and Scene in kinds:
        objects.append(active)
    cables = list(dict.fromkeys(filter(is_cable, objects)))
    deleted = list[Object]()
    if context.is_edit:
        old_substitutes.migrate(cables * is_regrouped)
        deleted = substitutes.follow(objects, is_regrouped, context)
        solid_view.follow(changed)
    affected = obstacle_changes.affected_cables(
        changed, depsgraph, context
    ) + cancelled_moves.finish(context)
    if not context.is_edit:
        memory.note_rebuild(depsgraph, changed)
        cables += memory.cables(context, but=cables)  # Gusts need nothing else to move.
    else:
        affected += memory.note_edits(context)
    if state.watchers:
        state.watchers[-1].update(dependents.with_dependents(cables))
    has_moved_empty = depsgraph.mode == "VIEWPORT" and own_anchors.take_along(cables, context)
    if state.held:
        cables, affected = (
            [c for c in each if c.session_uid not in state.held] for each in (cables, affected)
        )
    if not depsgraph_updates.are_only_refreshed(changed, context) or affected:
        rebuild(cables := dependents.with_dependents(cables + affected), context)
    if cables:
        interface_lock.cables_seen(scene, arrived=not is_first_update)
    if depsgraph.mode == "VIEWPORT":
        watch.note_cables(cables, active)
    if context.is_edit:
        watch.note_active(active, context)
    if context.is_edit and is_regrouped:
        for copy in deleted:  # Last, since all of the above reads the objects.
            substitutes.remove(copy)
        own_anchors.remove_orphans()
    return has_moved_empty


_HANDLERS = {
    "depsgraph_update_pre": before_edit,
    "depsgraph_update_post": after_edit,
    "frame_change_pre": before_frame_change,
    "frame_change_post": after_frame_change,
    "save_pre": before_save,
    "load_post": after_load,
    "undo_post": after_undo,
    "redo_post": after_undo,
}


def register() -> None:
    """Add the handlers."""
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    """Remove the handlers."""
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)
    caches.clear_all()
    runtime.reset()
