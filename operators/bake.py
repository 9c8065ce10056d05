import time

from bpy.props import IntProperty
from bpy.types import Context, Event

from ..scene.data import selection
from ..scene.export.bake import Baked, bake, baking
from ..scene.viewport.window import present, set_status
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

    def invoke(self, context: Context, event: Event) -> Outcome:
        self._steps = baking(self.active(context), *self._frames(context))
        manager = present(context.window_manager)
        self._timer = manager.event_timer_add(0.01, window=context.window)
        manager.progress_begin(0, 100)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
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
        present(context.window_manager).progress_update(100 * done)
        set_status(f"Baking cable: {done:.0%}. Esc to cancel")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._steps.close()
        present(context.window_manager).event_timer_remove(self._timer)
        present(context.window_manager).progress_end()
        set_status(None)

    def _frames(self, context: Context) -> tuple[int, int]:
        for name in ("frame_start", "frame_end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene, name))
        return self.frame_start, self.frame_end

    def _announce(self, baked: Baked) -> None:
        selection.select(baked.copy)
        made = f'Made "{baked.copy.name}". The live cable is now hidden from renders'
        self.report({"INFO"}, made)
        if baked.notice:
            self.report({"WARNING"}, baked.notice)
