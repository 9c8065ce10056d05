import time
from typing import Any

from bpy.props import IntProperty
from bpy.types import Context, Event

from ..scene.data import selection
from ..scene.export.bake import Baked, bake, baking
from ..solver import CatenaryError
from .base import CableOperator, Outcome

SECONDS_BETWEEN_REDRAWS = 0.1


class CATENARY_OT_bake(CableOperator):
    """Make a plain copy that plays the animation without the extension, as a render farm needs"""

    bl_idname = "catenary.bake"
    bl_label = "Bake Cable"
    bl_options = {"UNDO"}

    frame_start: IntProperty(
        name="Start",
        description="The first frame to bake. By default, the scene's",
        options={"SKIP_SAVE"},
    )
    frame_end: IntProperty(
        name="End",
        description="The last frame to bake. By default, the scene's",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        self._announce(bake(self.active(context), *self._frames(context)))

    def invoke(self, context: Any, event: Event) -> Outcome:
        self._steps = baking(self.active(context), *self._frames(context))
        manager = context.window_manager
        self._timer = manager.event_timer_add(0.01, window=context.window)
        manager.progress_begin(0, 100)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> Outcome:
        """Other input is swallowed: an edit or an undo now would spoil the bake."""
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            self.report({"INFO"}, "Bake cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        deadline = time.monotonic() + SECONDS_BETWEEN_REDRAWS
        try:
            done = next(self._steps)
            while time.monotonic() < deadline:
                done = next(self._steps)
        except StopIteration as finished:
            self.cancel(context)
            self._announce(finished.value)
            return {"FINISHED"}
        except CatenaryError as error:
            self.cancel(context)
            return self.refuse(error)
        context.window_manager.progress_update(100 * done)
        context.workspace.status_text_set(f"Baking cable: {done:.0%}. Esc to cancel")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        self._steps.close()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        context.workspace.status_text_set(None)

    def _frames(self, context: Any) -> tuple[int, int]:
        for name in ("frame_start", "frame_end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene, name))
        return self.frame_start, self.frame_end

    def _announce(self, baked: Baked) -> None:
        selection.select(baked.copy)
        self.report(
            {"INFO"}, f'Made "{baked.copy.name}". The live cable is now hidden from renders'
        )
        if baked.notice:
            self.report({"WARNING"}, baked.notice)
