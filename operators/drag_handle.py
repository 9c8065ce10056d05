from typing import Any

import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Event

from ..scene.viewport import handles
from ..scene.viewport.view import View
from ..scene.viewport.window import present, set_status
from ..solver import CatenaryError
from .base import CableOperator, Outcome, pointer

FINE = 0.1
_TIPS = {
    "BELLY": "Drag to make the span slacker or tauter",
    "START": "Drag to move this anchor",
    "END": "Drag to move this anchor",
    "START_DIRECTION": "Drag to turn the way in which the cable leaves this anchor",
    "END_DIRECTION": "Drag to turn the way in which the cable leaves this anchor",
}


class CATENARY_OT_drag_handle(CableOperator):
    """Move or turn an anchor of the active cable, or move the belly of a span"""

    bl_idname = "catenary.drag_handle"
    bl_label = "Shape Cable"
    bl_options = {"UNDO", "INTERNAL", "BLOCKING"}

    kind: EnumProperty(
        description="What is moved",
        items=[(kind, kind.replace("_", " ").title(), _TIPS[kind]) for kind in handles.KINDS],
    )
    span: IntProperty(description="The number of the span", min=0)
    offset: FloatVectorProperty(description="How far, in world space", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return _TIPS[properties.kind]

    def run(self, context: Context) -> None:
        cable = self.active(context)
        if not np.isfinite(self.offset[:]).all():
            raise CatenaryError("The offset is not a number")
        drag = handles.begin(cable, handles.locate(cable, self.kind, self.span))
        drag.move(np.array(self.offset))
        handles.auto_key(drag)

    def invoke(self, context: Context, event: Event) -> Outcome:
        cable = self.active(context)
        try:
            self._handle = handles.locate(cable, self.kind, self.span)
            self._drag = handles.begin(cable, self._handle)
        except CatenaryError as error:
            return self.refuse(error)
        self._view = View.of(region := present(context.region))
        pressed = event.mouse_prev_press_x, event.mouse_prev_press_y
        self._start = np.subtract(pressed, (region.x, region.y), dtype=float)
        self._last, self._aim = self._start, self._start
        set_status("Shift: fine control      Esc: cancel")
        present(context.window_manager).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        if event.type == "MOUSEMOVE":
            now = np.array(pointer(present(context.region), event), float)
            self._aim = self._aim + (now - self._last) * (FINE if event.shift else 1)
            self._last, cable = now, self.active(context)
            self._drag.move(handles.way(cable, self._handle, self._view, self._start, self._aim))
            present(context.area).tag_redraw()
        elif event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            set_status(None)
            handles.auto_key(self._drag)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        set_status(None)
        self._drag.cancel()
