"""Small buttons of the sidebar."""

from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from ..scene.appearance.inputs import Look
from ..scene.data.cable_settings import settings_of
from ..scene.update import registry
from ..scene.update.contexts import evaluated_context
from ..scene.viewport.window import present
from ..solver import CatenaryError
from .base import CableOperator, CatenaryOperator

TOOL, SELECT_TOOL = "catenary.hang_tool", "builtin.select_box"


class CATENARY_OT_use_tool(CatenaryOperator):
    """Hang cables by clicking from surface to surface. Press again to go back to selecting"""

    bl_idname = "catenary.use_tool"
    bl_label = "Hang Cable"
    bl_options = {"INTERNAL"}

    @classmethod
    def why_not(cls, context: Context) -> str:
        return (
            "" if context.area and context.area.type == "VIEW_3D" else "Use it in the 3D Viewport"
        )

    def run(self, context: Context) -> None:
        active = present(context.workspace).tools.from_space_view3d_mode("OBJECT")
        is_on, space = active and active.idname == TOOL, present(context.space_data)
        bpy.ops.wm.tool_set_by_id(name=SELECT_TOOL if is_on else TOOL)
        if isinstance(space, bpy.types.SpaceView3D) and not is_on:
            space.show_region_tool_header = True


class CATENARY_OT_set_automatic(CableOperator):
    """Switch a setting between a value of your own and its automatic one"""

    bl_idname = "catenary.set_automatic"
    bl_label = "Automatic Value"
    bl_options = {"UNDO", "INTERNAL"}

    setting: StringProperty(description="The name of the cable's setting")

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        setting = registry.settings().get(properties.setting)
        if not (setting and setting.zero):
            return str(cls.__doc__)
        about = setting.options["description"]
        return f'{about}.\nClick to switch between "{setting.zero.word}" and a value of your own'

    def run(self, context: Context) -> None:
        setting, cable = registry.settings().get(self.setting), self.active(context)
        if not (setting and setting.zero):
            raise CatenaryError(f'"{self.setting}" is not a setting with an automatic value')
        settings, world, start = settings_of(cable), evaluated_context(), setting.zero.start
        if setting.read(settings):
            value = 0
        elif isinstance(start, str):
            value = Look(cable, world).inputs().get(start, 0)
        elif callable(start):
            value = start(settings.view(setting.owner))
        else:
            value = setting.in_units(start, world.metres_per_unit)
        settings.assign({setting.name: value})
