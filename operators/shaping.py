"""The commands Grab, Wrap and Coil, which a script calls or a click in the viewport aims."""

import numpy as np
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ..scene.data import selection
from ..scene.data.cables import is_cable
from ..scene.edit import grabbing, shaping
from ..scene.edit.anchor_list import Anchor
from ..scene.update.contexts import evaluated_context
from ..scene.viewport.picking import Picker, Spot
from ..scene.viewport.view import View
from ..scene.viewport.window import (
    is_cancel,
    is_navigation,
    pointer,
    present,
    set_status,
    ui_scale,
    view_under,
)
from ..solver import CatenaryError
from .base import CableOperator, Outcome, chosen

# How high Shift lifts a grabbed cable, as a share of the span's length.
LIFT = 0.06
_PLACE = {"name": "Place", "default": 0.5, "min": 0, "max": 1, "subtype": "FACTOR"}
_TURNS = {"name": "Turns", "min": 1, "max": shaping.MAX_TURNS, "soft_max": 12}


class ClickOperator(CableOperator):
    """The base of operators that act on what is clicked in the viewport.

    With `starts_here` the click that invoked it counts. Otherwise it shows `prompt` and waits for
    one.
    """

    prompt = ""

    starts_here: BoolProperty(description="Act under the pointer", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        # In the tool, the cable that is clicked on need not be the active one.
        area = context.area
        is_in_view = (
            area and area.type == "VIEW_3D" and context.region and context.region.type == "WINDOW"
        )
        return bool(is_in_view and context.mode == "OBJECT") or super().poll(context)

    def clicked(self, context: Context, spot: Spot, view: View) -> Outcome:
        """Act on the spot that was clicked, or return PASS_THROUGH if it does not suit."""
        raise NotImplementedError

    def cable(self, context: Context) -> Object:
        """Return the active cable, or raise."""
        if reason := self.why_not(context):
            raise CatenaryError(reason)
        return self.active(context)

    def say(self, notes: str) -> None:
        """Report the notes on the settings that were changed, if there are any."""
        if notes:
            self.report({"INFO"}, notes)

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not (context.area and context.area.type == "VIEW_3D"):
            return self.execute(context)
        if self.starts_here:
            return self._click(context, event)
        set_status(f"{self.prompt}      Esc: cancel")
        present(context.window).cursor_modal_set("EYEDROPPER")
        present(context.window_manager).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        if is_cancel(event):
            self.cancel(context)
            return {"CANCELLED"}
        if is_navigation(context, event) or event.type.startswith("WHEEL"):
            return {"PASS_THROUGH"}
        if (event.type, event.value) != ("LEFTMOUSE", "PRESS"):
            return {"RUNNING_MODAL"}
        if (outcome := self._click(context, event)) in ({"FINISHED"}, {"CANCELLED"}):
            self.cancel(context)
            return outcome
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        set_status(None)
        present(context.window).cursor_modal_restore()

    def _click(self, context: Context, event: Event) -> Outcome:
        if not (region := view_under(present(context.area), event)):
            return {"PASS_THROUGH"}
        self.picker, view = Picker(evaluated_context(), context.space_data), View.of(region)
        spot = self.picker.aim(view, pointer(region, event), False, ui_scale())
        return self.clicked(context, spot, view) if spot else {"PASS_THROUGH"}

    def _take_cable(self, spot: Spot) -> bool:
        """Make the cable at a spot active and set `place`. Return whether there is a cable."""
        if not (picked := spot.on_cable()):
            return False
        cable, self.place = picked
        selection.select(cable)
        return True


class CATENARY_OT_grab(ClickOperator):
    """Take hold of a cable and pull it over the surfaces. It keeps its length"""

    bl_idname = "catenary.grab"
    bl_label = "Grab"
    bl_options = {"UNDO"}
    prompt = "Press on a cable and drag"
    _held: grabbing.Grab | None = None

    place: FloatProperty(description="Where the cable is held, from 0 to 1", **_PLACE)
    to: FloatVectorProperty(
        name="To", description="The world point to pull it to", subtype="TRANSLATION"
    )

    def run(self, context: Context) -> None:
        if not self.properties.is_property_set("to", ghost=False):
            raise CatenaryError("Use it in the 3D Viewport, or give a point to pull the cable to")
        self.say(grabbing.grab(self.cable(context), self.place, self.to[:]))

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not self.properties.is_property_set("place", ghost=False):
            return super().invoke(context, event)
        # The tool has seen a drag begin on the active cable.
        self.picker = Picker(evaluated_context(), context.space_data)
        if (outcome := self._hold(context, View.of(context.region))) == {"RUNNING_MODAL"}:
            present(context.window_manager).modal_handler_add(self)
        return outcome

    def clicked(self, context: Context, spot: Spot, view: View) -> Outcome:
        return self._hold(context, view) if self._take_cable(spot) else {"PASS_THROUGH"}

    def modal(self, context: Context, event: Event) -> Outcome:
        if not (held := self._held) or event.type in ("ESC", "RIGHTMOUSE"):
            return super().modal(context, event)
        try:
            if (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
                self._held = None
                self.cancel(context)
                with held:
                    self.say(". ".join(held.let_go()))
                return {"FINISHED"}
            if event.type == "MOUSEMOVE" or event.type.endswith("_SHIFT"):
                self._follow(held, context, event)
        except CatenaryError as error:
            self.cancel(context)
            return self.refuse(error)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._held:
            self._held.cancel()
        super().cancel(context)

    def _hold(self, context: Context, view: View) -> Outcome:
        """Take hold of the active cable at `place`, to begin the drag."""
        try:
            self._held = held = grabbing.Grab(self.cable(context), self.place)
        except CatenaryError as error:
            return self.refuse(error)
        self._view, self._start, self._is_lying = view, held.position, held.is_lying()
        set_status("Drag: pull      Shift: lift it over things      Esc: put it back")
        present(context.window).cursor_modal_set("HAND")
        return {"RUNNING_MODAL"}

    def _follow(self, held: grabbing.Grab, context: Context, event: Event) -> None:
        """Pull the cable towards the pointer.

        A point that was lying slides over the surfaces. One that was hanging keeps its depth in the
        view, unless a surface is nearer.
        """
        if not (region := view_under(present(context.area), event)):
            return
        view, pixel = self._view, pointer(region, event)
        goal = view.at_depth_of(held.position if self._is_lying else self._start, pixel)
        spot = self.picker.on_surface(view, pixel)
        if spot and (self._is_lying or (spot.position - goal) @ view.forward < 0):
            goal = spot.position + held.radius * spot.normal
        held.pull_to(goal + event.shift * LIFT * held.size * held.up)
        held.show()
        present(context.area).tag_redraw()


class CATENARY_OT_wrap(ClickOperator):
    """Wrap the selected cable round a post, a pipe or a branch that you select or click"""

    bl_idname = "catenary.wrap"
    bl_label = "Wrap"
    prompt = "Click what the cable is to go round"

    turns: IntProperty(description="How many times it goes round", default=3, **_TURNS)
    around: StringProperty(
        description="The object that was clicked", options={"HIDDEN", "SKIP_SAVE"}
    )
    near: FloatVectorProperty(description="Where it was clicked", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Outcome:
        is_picked = not self.starts_here and len(chosen(context)) == 2
        return self.execute(context) if is_picked else super().invoke(context, event)

    def clicked(self, context: Context, spot: Spot, view: View) -> Outcome:
        if not (
            isinstance(spot.anchor, Anchor)
            and isinstance(spot.anchor.object, Object)
            and spot.normal.any()
        ):
            return {"PASS_THROUGH"}
        outside = spot.position + 1e-3 * np.linalg.norm(spot.position - view.pivot) * spot.normal
        self.around, self.near = spot.anchor.object.name, outside.tolist()
        return self.execute(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if any(map(is_cable, chosen(context))) else "Select a cable"

    def run(self, context: Context) -> None:
        things = sorted(chosen(context), key=lambda each: not is_cable(each))
        if reason := self.why_not(context):
            raise CatenaryError(reason)
        if self.around:
            post, near = present(context.scene).objects.get(self.around), np.array(self.near)
        else:
            post, near = things[1] if len(things) == 2 else None, None
        self.say(shaping.wrap(things[0], post, self.turns, near))


class CATENARY_OT_coil(ClickOperator):
    """Coil a cable where you click it: on what is beneath, or over what it hangs on"""

    bl_idname = "catenary.coil"
    bl_label = "Coil"
    prompt = "Click the cable where the coil is to be"

    place: FloatProperty(
        description="Where the coil is, from 0 at the start to 1 at the end", **_PLACE
    )
    turns: IntProperty(description="How many loops it has", default=6, **_TURNS)
    diameter: FloatProperty(
        name="Diameter",
        description="About how wide it is",
        default=shaping.COIL_METRES,
        min=0,
        unit="LENGTH",
    )

    def clicked(self, context: Context, spot: Spot, view: View) -> Outcome:
        return self.execute(context) if self._take_cable(spot) else {"PASS_THROUGH"}

    def run(self, context: Context) -> None:
        cable = self.cable(context)
        if not self.properties.is_property_set("diameter"):
            self.diameter = shaping.usual_diameter(cable)
        self.say(shaping.coil(cable, self.place, self.turns, self.diameter))
