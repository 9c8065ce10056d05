"""The modal operator that a gizmo starts, to drag one of the active cable's handles."""

from typing import Any

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Event

from ..scene.viewport import handles
from ..scene.viewport.anchor_drop import AnchorDrop
from ..scene.viewport.picking import Spot
from ..scene.viewport.view import View
from ..scene.viewport.window import is_cancel, pointer, present, set_status, ui_scale
from ..solver import CatenaryError
from .base import CableOperator, Outcome

# The share of the pointer's motion that counts while Shift is held, as in Blender's transforms.
FINE = 0.1
_MODIFIER_KEYS = "_CTRL", "_ALT"
_MOVE = "Drag this anchor over a surface or a cable to attach it there. Ctrl snaps, and Alt is free"
_ENDS = "START", "END"
_END_KEYS = "Ctrl: snap      Alt: move freely"
_KEYS = {"BELLY": "Ctrl: this span alone", "START": _END_KEYS, "END": _END_KEYS}
_TIPS = {
    "BELLY": "Drag to make the cable slacker or tauter. With Ctrl, this span alone",
    "START": _MOVE,
    "END": _MOVE,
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
    alone: BoolProperty(description="Shape this span, and no other", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return _TIPS[properties.kind]

    def run(self, context: Context) -> None:
        cable = self.active(context)
        if not np.isfinite(self.offset[:]).all():
            raise CatenaryError("The offset is not a number")
        drag = handles.begin(cable, handles.locate(cable, self.kind, self.span), self.alone)
        drag.move(np.array(self.offset))
        handles.auto_key(drag)

    def invoke(self, context: Context, event: Event) -> Outcome:
        cable = self.active(context)
        try:
            self._handle = handles.locate(cable, self.kind, self.span)
            self.alone = event.ctrl and self.kind == "BELLY"
            self._drag = handles.begin(cable, self._handle, self.alone)
            given = cable, self._handle, self._drag, context.space_data
            self._drop = AnchorDrop(*given) if self.kind in _ENDS else None
        except CatenaryError as error:
            return self.refuse(error)
        self._view = View.of(region := present(context.region))
        pressed = event.mouse_prev_press_x, event.mouse_prev_press_y
        self._start = np.subtract(pressed, (region.x, region.y), dtype=float)
        self._last, self._aim = self._start, self._start
        self._spot: Spot | None = None
        set_status(f"{_KEYS.get(self.kind, '')}      Shift: fine control      Esc: cancel".strip())
        present(context.window_manager).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        if is_cancel(event):
            self.cancel(context)
            return {"CANCELLED"}
        try:
            if event.type == "LEFTMOUSE" and event.value == "RELEASE":
                set_status(None)
                if not (self._drop and self._spot and self._drop.drop_on(self._spot)):
                    handles.auto_key(self._drag)
                return {"FINISHED"}
            # Letting go of a key just before the button must not undo what it did.
            is_modifier = event.type.endswith(_MODIFIER_KEYS) and event.value == "PRESS"
            if event.type == "MOUSEMOVE" or is_modifier:
                self._follow(context, event)
        except CatenaryError as error:
            self.cancel(context)
            return self.refuse(error)
        return {"RUNNING_MODAL"}

    def _follow(self, context: Context, event: Event) -> None:
        """Move the handle after the pointer. Without Alt, an anchor slides over surfaces."""
        now = np.array(pointer(present(context.region), event), float)
        self._aim = self._aim + (now - self._last) * (FINE if event.shift else 1)
        self._last, cable, view = now, self.active(context), self._view
        if self.kind == "BELLY" and event.ctrl != self.alone:
            self._drag.cancel()
            self.alone, self._drag = event.ctrl, handles.begin(cable, self._handle, event.ctrl)
        self._spot = None
        if self._drop and not event.alt:
            pixel = view.project(self._drop.origin) + self._aim - self._start
            self._spot = self._drop.picker.aim(view, pixel, event.ctrl, ui_scale())
        if self._drop and self._spot:
            self._drop.slide_to(self._spot)
        else:
            self._drag.move(handles.displacement(cable, self._handle, view, self._start, self._aim))
        present(context.area).tag_redraw()

    def cancel(self, context: Context) -> None:
        set_status(None)
        self._drag.cancel()
