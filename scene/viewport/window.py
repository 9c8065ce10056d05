"""The parts of Blender's context that only a window has."""

from typing import TypeVar

import bpy

Part = TypeVar("Part")


def present(part: Part | None) -> Part:
    """Return what the stubs allow to be None, but is always there in drawing and in events."""
    assert part is not None
    return part


def ui_scale() -> float:
    """Return the interface's scale, which is 1 with no window."""
    return present(bpy.context.preferences).system.ui_scale or 1.0


def set_status(text: str | None) -> None:
    """Show a text in the status bar, or give the bar back to Blender."""
    present(bpy.context.workspace).status_text_set(text)
