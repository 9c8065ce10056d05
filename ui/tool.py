"""The Hang Cable tool in the toolbar, and the settings in its header."""

from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty
from bpy.types import Context, PropertyGroup, UILayout, WorkSpaceTool

from ..operators.hang import COLLIDE
from ..scene.viewport.hang_tool import NUMBERS, tool
from ..scene.viewport.window import present
from ..settings import Number
from . import preset_picker

_MANAGER: Any = bpy.types.WindowManager


def _number_property(setting: Number) -> object:
    def change(_: PropertyGroup, value: float) -> None:
        tool.set(setting, value)

    return setting.blender_property(get=lambda _: tool.get(setting), set=change, options=set())


def _toggle_property(attribute: str, **about: Any) -> object:
    return BoolProperty(
        **about,
        get=lambda _: getattr(tool, attribute),
        set=lambda _, value: setattr(tool, attribute, value),
        options=set(),
    )


class CATENARY_PG_tool(PropertyGroup):
    """Exposes the tool's settings and the preset pickers as properties that a layout can draw.

    They are getters and setters that store nothing, so neither undo nor a new file resets them.
    """

    __annotations__ = {
        **{setting.name: _number_property(setting) for setting in NUMBERS},
        "collide": _toggle_property("collide", **COLLIDE),
        "pairs": _toggle_property(
            "pairs",
            name="Pairs",
            description="Finish each cable at its second click, with no Enter",
        ),
        **preset_picker.properties(),
    }


def settings(context: Context) -> PropertyGroup:
    """Return the tool's settings and the pickers of presets, for a layout to draw."""
    manager: Any = context.window_manager
    return manager.catenary_tool


def is_active(context: Context) -> bool:
    """Return whether Hang Cable is the viewport's active tool."""
    active = present(context.workspace).tools.from_space_view3d_mode("OBJECT")
    return bool(active and active.idname == HangTool.bl_idname)


class HangTool(WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "catenary.hang_tool"
    bl_label = "Hang Cable"
    bl_description = (
        "Click from surface to surface and press Enter to hang a cable, or drag to lay one. "
        "Drag a draped cable to pull it. Shift-click a cable to coil it, or a post to wrap it"
    )
    bl_icon = "ops.curve.draw"
    bl_cursor = "CROSSHAIR"
    bl_keymap = tuple(
        (
            f"catenary.{name}",
            {"type": "LEFTMOUSE", "value": "PRESS", **keys},
            {"properties": [("starts_here", True)]},
        )
        for name, keys in (
            ("hang", {}),
            ("hang", {"ctrl": True}),
            ("coil", {"shift": True}),
            ("wrap", {"shift": True}),
        )
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: object) -> None:
        own, row = settings(context), layout.row(align=True)
        row.template_icon_view(own, "tool_preset", show_labels=True, scale=1, scale_popup=5)
        row.prop(own, "tool_preset", text="")
        for name in (*(setting.name for setting in NUMBERS), "collide", "pairs"):
            layout.prop(own, name)


def attach() -> None:
    """Put the tool in the toolbar."""
    bpy.utils.register_class(CATENARY_PG_tool)
    _MANAGER.catenary_tool = PointerProperty(
        type=CATENARY_PG_tool, description="Settings of the Hang Cable tool"
    )
    bpy.utils.register_tool(HangTool, separator=True)


def detach() -> None:
    """Undo `attach`."""
    bpy.utils.unregister_tool(HangTool)
    del _MANAGER.catenary_tool
    bpy.utils.unregister_class(CATENARY_PG_tool)
