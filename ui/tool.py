"""The Hang Cable tool in the toolbar."""

import bpy
from bpy.types import Context, UILayout, WorkSpaceTool

from .menus import CATENARY_MT_presets


class HangTool(WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "catenary.hang_tool"
    bl_label = "Hang Cable"
    bl_description = (
        "Click from surface to surface and press Enter to hang a cable, or drag to lay one"
    )
    bl_icon = "ops.curve.draw"
    bl_cursor = "CROSSHAIR"
    bl_keymap = tuple(
        (
            "catenary.hang",
            {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": ctrl},
            {"properties": [("starts_here", True)]},
        )
        for ctrl in (False, True)
    )

    @staticmethod
    def draw_settings(_context: Context, layout: UILayout, _tool: object) -> None:
        layout.menu(CATENARY_MT_presets.__name__, text=CATENARY_MT_presets.bl_label, icon="PRESET")


def attach() -> None:
    """Put the tool in the toolbar."""
    bpy.utils.register_tool(HangTool, separator=True)


def detach() -> None:
    """Undo `attach`."""
    bpy.utils.unregister_tool(HangTool)
