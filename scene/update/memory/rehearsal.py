"""Evaluates other frames in a scene of its own, so that the timeline stays where it is."""

from typing import Any

import bpy

from ...data import drivers, runtime, selection
from ...data.context import EvalContext
from ...models.general import surroundings
from .casts import Cast, roster


class Rehearsal:
    """Its scene is made when the first frame is asked for, and is gone after `close`."""

    def __init__(self, cast: Cast, context: EvalContext) -> None:
        self._cast, self._context = cast, context
        self._made: list[Any] = []
        self._last: EvalContext | None = None

    def at(self, frame: int) -> EvalContext:
        """Return a context on a frame. It serves until the next is asked for."""
        scene = self._made[0] if self._made else self._new_scene()
        if self._last:
            surroundings.forget(self._last)
        scene.frame_set(frame)
        self._last = self._context.on(scene.view_layers[0].depsgraph)
        return self._last

    def close(self) -> None:
        """Remove all that was made."""
        if not self._made:
            return
        if self._last:
            surroundings.forget(self._last)
        self._made[0].frame_set(int(self._context.frame))  # A user's script may have moved things.
        runtime.state.scratch_scenes.discard(self._made[0].session_uid)
        bpy.data.batch_remove(self._made)  # `scenes.remove` crashes where there is no window.
        self._made, self._last = [], None
        # Or the Outliner and a render's thread would both list the layers anew, at the same time.
        selection.refresh_layers()

    def _new_scene(self) -> Any:
        own, cast = self._context.scene, self._cast
        self._made.append(scene := bpy.data.scenes.new(".Catenary"))
        runtime.state.scratch_scenes.add(scene.session_uid)
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(scene.render, name, getattr(own.render, name))
        for name in ("use_simplify", "simplify_subdivision"):
            setattr(scene.render, name, getattr(own.render, name))
        # What the cables depend on comes along by itself, but no obstacle and no rigid body world.
        if cast.touch or cast.is_simulated:
            scene.background_set = own
        cables = list(filter(None, map(roster.find, (*cast.members, *cast.beside))))
        for cable in cables:
            scene.collection.objects.link(cable)
        if disabled := [cable for cable in cables if cable.hide_viewport]:
            self._made.append(reader := bpy.data.objects.new(".Catenary", None))
            scene.collection.objects.link(reader)
            drivers.connect(reader, drivers.shapes_of(disabled))
        return scene
