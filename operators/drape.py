"""The commands for draped cables: Lay, Drop Again, Pass Through, and settling in the background."""

import time

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, Operator

from ..scene.data import selection
from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_cable, suppress_updates
from ..scene.data.collision import Collision
from ..scene.edit import laying
from ..scene.update import callbacks, dependents, pending
from ..scene.update.contexts import evaluated_context
from ..scene.update.rebuild import rebuild
from ..scene.viewport.window import present, set_status
from ..settings import Objects
from ..solver import CatenaryError
from .base import SECONDS_BETWEEN_REDRAWS, AddOperator, CableOperator, Outcome, chosen


class CATENARY_OT_lay(AddOperator):
    """Lay a cable along the active curve. It follows that curve, and rests on the scene"""

    bl_idname = "catenary.lay"
    bl_label = "Lay Cable Along Curve"
    takes = ("settle", "style")

    @classmethod
    def why_not(cls, context: Context) -> str:
        curve = context.active_object
        is_path = curve and curve.type == "CURVE" and not is_cable(curve)
        return "" if is_path else "Select a curve to lay the cable along"

    def run(self, context: Context) -> None:
        curve = present(context.active_object)
        # Settle is turned on afterwards, as an edit, so that Esc can cancel a long solve.
        cable = laying.along_curve(curve, "Cable", "MESH", self.given("style") | {"settle": False})
        settings_of(cable).assign(self.given("settle"))
        selection.select(cable)
        evaluated_context()
        self.show_warning(cable)


class CATENARY_OT_drop_again(CableOperator):
    """Forget how the selected cables lie, and let them fall from the straight line again"""

    bl_idname = "catenary.drop_again"
    bl_label = "Drop Again"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, laying.drop_again)


class CATENARY_OT_pass_through(CableOperator):
    """Let the active cable pass through an object, or have it rest on that again"""

    bl_idname = "catenary.pass_through"
    bl_label = "Pass Through"
    bl_options = {"UNDO"}

    name: StringProperty(
        name="Object",
        description="Its name. By default, the other selected objects",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        cable, named = self.active(context), bpy.data.objects.get(self.name)
        picked = [named] if named else [] if self.name else chosen(context)[1:]
        if not picked:
            raise CatenaryError("Select the objects that it is to pass through, and the cable last")
        passed = settings_of(cable).view(Collision).pass_through
        toggled = [each for each in (*passed, *picked) if (each in passed) != (each in picked)]
        with suppress_updates():
            settings_of(cable).assign({"pass_through": Objects(toggled)})
        callbacks.refresh(cable)


class CATENARY_OT_settle(Operator):
    """Go on settling the cables that take more than a second"""

    bl_idname = "catenary.settle"
    bl_label = "Settle Cables"
    bl_options = {"INTERNAL", "UNDO"}
    is_running = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.window is not None

    def invoke(self, context: Context, event: Event) -> Outcome:
        if self.is_running or not pending.count():
            return {"CANCELLED"}
        type(self).is_running, self._most = True, pending.count()
        self._has_settled = False
        manager = present(context.window_manager)
        self._timer = manager.event_timer_add(0.01, window=context.window)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        """Solve for a moment on each timer event.

        Other input passes through, so that the user can work on. An edit to a cable restarts its
        solve.
        """
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        self._has_settled |= pending.is_settling()
        if (share := pending.advance(SECONDS_BETWEEN_REDRAWS)) is None:
            deadline = time.monotonic() + SECONDS_BETWEEN_REDRAWS
            rebuild(
                dependents.with_dependents(pending.take()), evaluated_context(), deadline=deadline
            )
        if not (left := pending.count()):
            self.cancel(context)
            # Catching up changes no layout, so it makes no undo step. One would follow each undo.
            return {"FINISHED"} if self._has_settled else {"CANCELLED"}
        self._most = max(self._most, left)
        if (done := pending.progress()) is None:
            set_status(
                f"Settling cables: {1 - (left - (share or 0)) / self._most:.0%}. Esc to cancel"
            )
        else:
            set_status(f"Catching up with this frame: {done:.0%}. Esc to cancel")
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        type(self).is_running = False
        pending.cancel()
        present(context.window_manager).event_timer_remove(self._timer)
        set_status(None)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
