"""The base of operators whose long work shows its progress in the status bar, and stops on Esc."""

import time
from collections.abc import Generator
from typing import Generic, TypeVar

from bpy.types import Context, Event

from ..scene.export.playback import finished
from ..scene.viewport.window import present, set_status
from ..solver import CatenaryError
from .base import SECONDS_BETWEEN_REDRAWS, CatenaryOperator, Outcome

Result = TypeVar("Result")


class Progress(CatenaryOperator, Generic[Result]):
    """Runs a generator of work as a modal operator. A subclass defines `steps` and `conclude`.

    Unless `is_interactive` is set, as in a call from a script, the work runs to its end at once.
    """

    activity = ""
    """What the status bar calls the work, such as "Baking"."""
    is_interactive = False

    def steps(self, context: Context) -> Generator[float, None, Result]:
        """Return a generator that does the work, yielding the share that is done so far."""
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
        """Work for a moment on each timer event.

        Other input is blocked, since an edit or an undo now would spoil the work.
        """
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
