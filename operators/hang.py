import math
from pathlib import Path

import bpy
import numpy as np
from bpy.props import BoolProperty
from bpy.types import Area, Context, Event, Operator, Region

from ..scene.data import selection
from ..scene.data.context import evaluated_context
from ..scene.edit import presets
from ..scene.update import interface_lock
from ..scene.viewport import drawing
from ..scene.viewport.picking import Picker
from ..scene.viewport.sketch import Sketch
from ..scene.viewport.view import View
from ..scene.viewport.window import present, set_status, ui_scale
from ..solver import CatenaryError
from .base import Outcome, pointer
from .presets import last_preset

KEYS = (
    "Click: add a point      Drag: lay by hand      Wheel: slack      "
    "Ctrl: snap      Backspace: take back      Enter or right click: finish      Esc: cancel"
)
# A press becomes a stroke after so many pixels, which then has a point every few.
DRAG_PIXELS, STROKE_PIXELS = 20, 4
_WHEEL = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1}
_NAVIGATION = ("MIDDLEMOUSE", "NUMPAD_", "NDOF_", "TRACKPAD", "MOUSEROTATE", "WHEEL", "HOME")

# The next cable starts as slack as the last, until another preset is chosen.
_last_slack: dict[Path | None, float] = {}


class CATENARY_OT_hang(Operator):
    """Click on surfaces to hang a cable from point to point, or drag to lay one over them"""

    bl_idname = "catenary.hang"
    bl_label = "Hang Cable"
    bl_options = {"UNDO"}

    starts_here: BoolProperty(
        description="Put the first point under the pointer", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Use it in the 3D Viewport, in Object Mode")
        area = context.area
        return context.mode == "OBJECT" and area is not None and area.type == "VIEW_3D"

    def invoke(self, context: Context, event: Event) -> Outcome:
        self._preset = last_preset()
        try:
            settings = presets.settings_in(self._preset) if self._preset else {}
        except CatenaryError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._sketch = Sketch(Picker(evaluated_context(), context.space_data), settings)
        self._sketch.length_factor = _last_slack.get(self._preset, self._sketch.length_factor)
        self._held_at: tuple[int, int] | None = None
        """While the first press lasts: where it began, or where the stroke has got to."""
        if self.starts_here:
            self._aim(context, event)
            self._add(event)
        self._painter = bpy.types.SpaceView3D.draw_handler_add(
            drawing.sketch, (self._sketch,), "WINDOW", "POST_VIEW"
        )
        present(context.window).cursor_modal_set("CROSSHAIR")
        present(context.window_manager).modal_handler_add(self)
        self._show(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        sketch, key = self._sketch, event.type if event.value == "PRESS" else ""
        if key == "ESC" or context.region_data is None:
            self.cancel(context)
            return {"CANCELLED"}
        is_released = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if is_released:
            self._held_at = None
        if self._held_at and event.type in ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            self._draw(context, event, self._held_at)
            return {"RUNNING_MODAL"}
        if key in ("RET", "NUMPAD_ENTER", "SPACE", "RIGHTMOUSE") or (is_released and sketch.stroke):
            self.cancel(context)
            return self._finish(context)
        if key in _WHEEL and not (event.ctrl or event.shift or event.alt):
            sketch.slacken(_WHEEL[key])
        elif event.type.startswith(_NAVIGATION) or (event.type == "LEFTMOUSE" and event.alt):
            return {"PASS_THROUGH"}
        elif key == "BACK_SPACE" or (key == "Z" and (event.ctrl or event.oskey)):
            sketch.take_back()
        elif event.type not in ("MOUSEMOVE", "LEFTMOUSE", "LEFT_CTRL", "RIGHT_CTRL"):
            return {"RUNNING_MODAL"}
        if not sketch.stroke and self._aim(context, event) and key == "LEFTMOUSE":
            self._add(event)
        self._show(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._painter, "WINDOW")
        set_status(None)
        present(context.window).cursor_modal_restore()
        if area := context.area:
            area.header_text_set(None)
            area.tag_redraw()

    def _add(self, event: Event) -> None:
        self._sketch.add()
        if len(self._sketch.spots) == 1:
            self._held_at = event.mouse_x, event.mouse_y

    def _draw(self, context: Context, event: Event, last: tuple[int, int]) -> None:
        """Follow the pointer in small steps, so that a quick stroke still climbs each edge."""
        now, region = (event.mouse_x, event.mouse_y), _view_under(present(context.area), event)
        least = (STROKE_PIXELS if self._sketch.stroke else DRAG_PIXELS) * ui_scale()
        if region and self._sketch.spots and (apart := math.dist(last, now)) >= least:
            steps = np.linspace(last, now, int(apart / STROKE_PIXELS / ui_scale()) + 1)[1:]
            for pixel in steps - (region.x, region.y):
                self._sketch.draw_to(View.of(region), pixel)
            self._held_at = now
            self._show(context)

    def _aim(self, context: Context, event: Event) -> bool:
        """Return whether the pointer is on the view."""
        if region := _view_under(present(context.area), event):
            self._sketch.aim(View.of(region), pointer(region, event), event.ctrl, ui_scale())
        return bool(region)

    def _show(self, context: Context) -> None:
        spans, factor = max(len(self._sketch.spots) - 1, 0), self._sketch.length_factor
        area = present(context.area)
        area.header_text_set(f"Hang Cable      Spans: {spans}      Length Factor: {factor:.4f}")
        set_status(KEYS)
        area.tag_redraw()

    def _finish(self, context: Context) -> Outcome:
        if len(self._sketch.spots) < 2 - bool(self._sketch.stroke):
            self.report({"WARNING"}, "A cable needs two points or more")
            return {"CANCELLED"}
        was_locked = present(context.scene).render.use_lock_interface
        try:
            selection.select(self._sketch.finish())
        except CatenaryError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        _last_slack.clear()
        _last_slack[self._preset] = self._sketch.length_factor
        if present(context.scene).render.use_lock_interface != was_locked:
            self.report({"INFO"}, interface_lock.NOTICE)
        return {"FINISHED"}


def _view_under(area: Area, event: Event) -> Region | None:
    """A quad view has four. The sidebar, the toolbar and the headers lie on top of them."""
    under = {
        region.type: region
        for region in area.regions
        if 0 <= event.mouse_x - region.x < region.width
        and 0 <= event.mouse_y - region.y < region.height
    }
    return None if under.keys() & {"UI", "TOOLS", "HEADER", "TOOL_HEADER"} else under.get("WINDOW")
