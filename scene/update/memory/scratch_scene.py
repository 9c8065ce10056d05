"""Evaluates other frames in a temporary scene, so that the timeline stays where it is."""

from typing import Any

import bpy

from ...data import drivers, runtime, selection
from ...data.context import EvalContext
from ...models.general import broad_phase
from .islands import Island, roster

# Those that change how a frame is evaluated.
_RENDER_SETTINGS = (
    *("fps", "fps_base", "frame_map_old", "frame_map_new"),
    *("use_simplify", "simplify_subdivision"),
)


class ScratchScene:
    """A scene that links an island's cables. It is made on first use, and `close` removes it."""

    def __init__(self, island: Island, context: EvalContext) -> None:
        self._island, self._context = island, context
        self._made: list[Any] = []
        self._last: EvalContext | None = None

    def at(self, frame: int) -> EvalContext:
        """Evaluate a frame, and return a context on it, which is valid until the next call."""
        scene = self._made[0] if self._made else self._new_scene()
        if self._last:
            broad_phase.forget(self._last)
        scene.frame_set(frame)
        self._last = self._context.on(scene.view_layers[0].depsgraph)
        return self._last

    def close(self) -> None:
        """Remove the scene and whatever was made for it."""
        if not self._made:
            return
        if self._last:
            broad_phase.forget(self._last)
        self._made[0].frame_set(int(self._context.frame))  # A user's script may have moved things.
        runtime.state.scratch_scenes.discard(self._made[0].session_uid)
        bpy.data.batch_remove(self._made)  # `scenes.remove` crashes where there is no window.
        self._made, self._last = [], None
        # Or the Outliner and a render's thread would both list the layers anew, at the same time.
        selection.refresh_layers()

    def _new_scene(self) -> Any:
        own, island = self._context.scene, self._island
        self._made.append(scene := bpy.data.scenes.new(".Catenary"))
        runtime.state.scratch_scenes.add(scene.session_uid)
        for name in _RENDER_SETTINGS:
            setattr(scene.render, name, getattr(own.render, name))
        # The cables' dependencies are evaluated with them. Obstacles and rigid bodies are not.
        if island.collides or island.is_simulated:
            scene.background_set = own
        cables = list(filter(None, map(roster.find, (*island.members, *island.neighbours))))
        for cable in cables:
            scene.collection.objects.link(cable)
        # A disabled object is evaluated only if a visible one depends on it.
        if disabled := [cable for cable in cables if cable.hide_viewport]:
            self._made.append(reader := bpy.data.objects.new(".Catenary", None))
            scene.collection.objects.link(reader)
            drivers.connect(reader, drivers.shapes_of(disabled))
        return scene
