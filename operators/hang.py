"""The modal operator of the Hang Cable tool, which places a cable by clicks or by a stroke."""

import math
import zlib
from contextlib import suppress

import bpy
import numpy as np
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ..scene.data import selection
from ..scene.data.stiffness import Stiffness
from ..scene.edit import presets
from ..scene.geometry import pile
from ..scene.update.contexts import evaluated_context
from ..scene.viewport import drawing, hang_tool
from ..scene.viewport.hang_tool import NUMBERS, Sketch, tool
from ..scene.viewport.picking import Picker
from ..scene.viewport.view import View
from ..scene.viewport.window import (
    SLACK_KEYS,
    is_navigation,
    pointer,
    present,
    set_status,
    ui_scale,
    view_under,
)
from ..settings import Options
from .base import AddOperator, Outcome

KEYS = (
    "Click: add a point      Drag: lay by hand      Wheel, ↑ ↓: slack      "
    "Ctrl: snap      Backspace: take back      Enter or right click: finish      Esc: cancel"
)
KEYS_FOR_PAIRS = (
    "Click: place the other end      Wheel, ↑ ↓: slack      Ctrl: snap      Esc: cancel"
)
FINISH_KEYS = ("RET", "NUMPAD_ENTER", "SPACE", "RIGHTMOUSE")
COLLIDE: Options = {
    "name": "Collide",
    "description": "Let the new cable rest on the scene's meshes",
}
# How far a press must move to become a stroke. A hasty click moves a few pixels too.
DRAG_PIXELS = 20
# The distance between a stroke's points.
STROKE_PIXELS = 4
# How far a press on a draped cable must move to become a grab. It must be below `DRAG_PIXELS`.
GRAB_PIXELS = 8


class CATENARY_OT_hang(AddOperator):
    """Click on surfaces or cables to hang a cable from point to point, or drag to lay one"""

    bl_idname = "catenary.hang"
    bl_label = "Hang Cable"
    takes = forgets = tuple(setting.name for setting in NUMBERS)

    starts_here: BoolProperty(
        description="Put the first point under the pointer", options={"HIDDEN", "SKIP_SAVE"}
    )
    clicks: StringProperty(description="What was clicked on", options={"HIDDEN", "SKIP_SAVE"})
    collide: BoolProperty(**COLLIDE, options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Use it in the 3D Viewport, in Object Mode")
        area = context.area
        return context.mode == "OBJECT" and area is not None and area.type == "VIEW_3D"

    def invoke(self, context: Context, event: Event) -> Outcome:
        self._sketch = Sketch(Picker(evaluated_context(), context.space_data), tool)
        self._held_at: tuple[int, int] | None = None
        """The pixel of the first press, or of the stroke's end, until the button is released."""
        if self.starts_here:
            self._aim(context, event)
            self._add(event)
        self._draw_handler = bpy.types.SpaceView3D.draw_handler_add(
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
        is_over_panel = not (self._held_at or view_under(present(context.area), event))
        if (is_over_panel and "MOUSE" in event.type) or is_navigation(context, event):
            return {"PASS_THROUGH"}
        is_released = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if is_released:
            self._held_at = None
        if self._held_at and event.type in ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            if self._start_grab(context, event, self._held_at):
                return {"CANCELLED"}
            self._extend_stroke(context, event, self._held_at)
            return {"RUNNING_MODAL"}
        if key in FINISH_KEYS or (is_released and sketch.is_complete()):
            self.cancel(context)
            return self._finish(context)
        if key in SLACK_KEYS:
            sketch.slacken(SLACK_KEYS[key])
        elif key == "BACK_SPACE" or (key == "Z" and (event.ctrl or event.oskey)):
            sketch.take_back()
        elif event.type not in ("MOUSEMOVE", "LEFTMOUSE", "LEFT_CTRL", "RIGHT_CTRL"):
            return {"RUNNING_MODAL"}
        if not sketch.stroke and self._aim(context, event) and key == "LEFTMOUSE":
            self._add(event)
        self._show(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._draw_handler, "WINDOW")
        set_status(None)
        present(context.window).cursor_modal_restore()
        if area := context.area:
            area.tag_redraw()

    def _add(self, event: Event) -> None:
        self._sketch.add()
        if len(self._sketch.spots) == 1:
            self._held_at = event.mouse_x, event.mouse_y

    def _start_grab(self, context: Context, event: Event, pressed: tuple[int, int]) -> bool:
        """Hand over to Grab if a drag began on a draped cable, and return whether it did."""
        if not (self._sketch.spots and (picked := self._sketch.spots[0].on_cable())):
            return False
        cable, place = picked
        is_dragged = math.dist(pressed, (event.mouse_x, event.mouse_y)) >= GRAB_PIXELS * ui_scale()
        if not (is_dragged and pile.collides(cable)):
            return False
        self.cancel(context)
        selection.select(cable)
        with suppress(RuntimeError):  # It has reported why.
            bpy.ops.catenary.grab("INVOKE_DEFAULT", True, place=place)  # pyright: ignore
        return True

    def _extend_stroke(self, context: Context, event: Event, last: tuple[int, int]) -> None:
        """Extend the stroke to the pointer in small steps, so that a quick one misses no edge."""
        now, region = (event.mouse_x, event.mouse_y), view_under(present(context.area), event)
        least = (STROKE_PIXELS if self._sketch.stroke else DRAG_PIXELS) * ui_scale()
        if region and self._sketch.spots and (apart := math.dist(last, now)) >= least:
            steps = np.linspace(last, now, int(apart / STROKE_PIXELS / ui_scale()) + 1)[1:]
            for pixel in steps - (region.x, region.y):
                self._sketch.draw_to(View.of(region), pixel)
            self._held_at = now
            self._show(context)

    def _aim(self, context: Context, event: Event) -> bool:
        """Aim the next point at the pointer, and return whether that is over the 3D view."""
        if region := view_under(present(context.area), event):
            self._sketch.aim(View.of(region), pointer(region, event), event.ctrl, ui_scale())
        return bool(region)

    def _show(self, context: Context) -> None:
        set_status(KEYS_FOR_PAIRS if tool.pairs and self._sketch.spots else KEYS)
        present(context.area).tag_redraw()

    def _finish(self, context: Context) -> Outcome:
        """Copy the clicks and the tool's settings into the properties, and make the cable."""
        if len(self._sketch.spots) < (1 if self._sketch.stroke else 2):
            self.report({"WARNING"}, "A cable needs two points or more. Click each, then finish")
            return {"CANCELLED"}
        self.clicks, self.collide = self._sketch.as_text(), tool.collide
        for setting in NUMBERS:
            setattr(self, setting.name, tool.get(setting))
        return self.execute(context)

    def run(self, context: Context) -> None:
        preset = tool.preset if tool.preset and tool.preset.exists() else None
        of_preset = presets.settings_in(preset) if preset else {}
        own = self.given(*self.takes) | ({"collide": "SCENE"} if self.collide else {})
        if not self.value(Stiffness.bending_length) and "bending_length" not in of_preset:
            del own["bending_length"]  # Left unset, so that an anchor's direction stiffens it.
        if of_preset.get("kinks"):  # A seed of its own, so that no two vines are alike.
            own |= dict.fromkeys(("seed", "hung_seed"), zlib.crc32(self.clicks.encode()) % 10_000)
        with self.reporting_lock(context):
            selection.select(cable := hang_tool.cable_from_clicks(self.clicks, of_preset | own))
        if preset:
            presets.note(cable, preset, of_preset)
        tool.collide = self.collide
        for setting in NUMBERS:  # A change in the redo panel lasts too.
            tool.set(setting, self.value(setting))
        self.show_warning(cable)

    def draw(self, context: Context) -> None:
        layout, is_stroke = self.redo_layout(), hang_tool.is_stroke(self.clicks)
        for name in ("radius", "bending_length") if is_stroke else (*self.takes, "collide"):
            layout.prop(self, name)
