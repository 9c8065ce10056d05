"""Long work that shows its progress in the status bar, and that Esc cancels."""

import time
from collections.abc import Generator
from typing import Generic, TypeVar

from bpy.types import Context, Event

from ..scene.export.playback import finished
from ..scene.viewport.window import present, set_status
from ..solver import CatenaryError
from .base import CatenaryOperator, Outcome

Result = TypeVar("Result")
SECONDS_BETWEEN_REDRAWS = 0.1


class Progress(CatenaryOperator, Generic[Result]):
    """Subclasses give `steps` and `conclude`. Called from a script, it runs to its end at once."""

    activity = ""
    is_interactive = False

    def steps(self, context: Context) -> Generator[float, None, Result]:
        """Return the work, which yields the share that is done."""
        raise NotImplementedError

    def conclude(self, context: Context, result: Result) -> None:
        """Report the result."""
        raise NotImplementedError

    def execute(self, context: Context) -> Outcome:
        try:
            self._steps = self.steps(context)
            if not self.is_interactive:
                self.conclude(context, finished(self._steps))
                return {"FINISHED"}
        except CatenaryError as error:
            return self.refuse(error)
        manager = present(context.window_manager)
        self._timer = manager.event_timer_add(0.01, window=context.window)
        manager.progress_begin(0, 100)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        """Other input is swallowed: an edit or an undo now would spoil the work."""
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            self.report({"INFO"}, f"{self.activity} was cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        deadline = time.monotonic() + SECONDS_BETWEEN_REDRAWS
        try:
            done = next(self._steps)
            while time.monotonic() < deadline:
                done = next(self._steps)
        except StopIteration as stop:
            self.cancel(context)
            try:
                self.conclude(context, stop.value)
            except CatenaryError as error:
                return self.refuse(error)
            return {"FINISHED"}
        except CatenaryError as error:
            self.cancel(context)
            return self.refuse(error)
        present(context.window_manager).progress_update(100 * done)
        set_status(f"{self.activity} cables: {done:.0%}. Esc to cancel")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if not hasattr(self, "_timer"):  # Only its dialog was open.
            return
        self._steps.close()
        present(context.window_manager).event_timer_remove(self._timer)
        present(context.window_manager).progress_end()
        set_status(None)
