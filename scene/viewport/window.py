"""Access to Blender's window: the status bar, the interface's scale, and input events."""

from typing import TypeVar

import bpy
from bpy.types import Area, Context, Event, Region

Part = TypeVar("Part")
# The keys that change the slack while a cable is placed, with the step of each.
SLACK_KEYS = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1, "UP_ARROW": -1, "DOWN_ARROW": 1}
_NAVIGATION = ("MIDDLEMOUSE", "NDOF_", "TRACKPAD", "MOUSEROTATE", "WHEEL")
_VIEW_OPERATORS = tuple(f"view3d.{each}" for each in ("view", "rotate", "move", "zoom", "dolly"))


def present(part: Part | None) -> Part:
    """Assert that a part of the context is not None, and return it.

    The type stubs make many parts optional that always exist while drawing or handling an event.
    """
    assert part is not None
    return part


def ui_scale() -> float:
    """Return the interface's scale, which is 1 with no window."""
    return present(bpy.context.preferences).system.ui_scale or 1.0


def set_status(text: str | None) -> None:
    """Show a text in the status bar, or give the bar back to Blender."""
    present(bpy.context.workspace).status_text_set(text)


def is_cancel(event: Event) -> bool:
    """Return whether an event is a press of Esc or of the right mouse button."""
    return event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS"


def pointer(region: Region, event: Event) -> tuple[int, int]:
    """Return the pointer's pixel in a region."""
    return event.mouse_x - region.x, event.mouse_y - region.y


def is_navigation(context: Context, event: Event) -> bool:
    """Return whether an event moves the view in the user's keymap.

    The wheel without a modifier key does not count, since it changes the slack.
    """
    is_plain = not (event.ctrl or event.shift or event.alt)
    if (event.type in SLACK_KEYS and is_plain) or event.type in ("NUMPAD_ENTER", "SPACE"):
        return False
    if event.type.startswith(_NAVIGATION) or (event.alt and event.type.endswith("MOUSE")):
        return True
    keymap = present(present(context.window_manager).keyconfigs.user).keymaps.get("3D View")
    item = keymap and keymap.keymap_items.match_event(event)
    return bool(item and item.idname.startswith(_VIEW_OPERATORS))


def view_under(area: Area, event: Event) -> Region | None:
    """Return the 3D view's region under the pointer, or None over a sidebar or a header.

    A quad view has four such regions.
    """
    under = {
        region.type: region
        for region in area.regions
        if 0 <= event.mouse_x - region.x < region.width
        and 0 <= event.mouse_y - region.y < region.height
    }
    return None if under.keys() & {"UI", "TOOLS", "HEADER", "TOOL_HEADER"} else under.get("WINDOW")
