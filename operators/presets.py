"""The commands that apply, save and remove presets."""

from pathlib import Path
from typing import Any

import bpy
from bl_operators.presets import AddPresetBase
from bpy.props import StringProperty
from bpy.types import Context, Operator

from ..scene.data.cables import is_cable
from ..scene.edit import presets
from ..scene.update import registry
from ..scene.viewport.hang_tool import tool
from ..scene.viewport.window import present
from ..settings import Use
from .base import CableOperator

MENU = "CATENARY_MT_presets"
_GIVEN_BY_MENU: dict[str, Any] = {"options": {"HIDDEN", "SKIP_SAVE"}}


class CATENARY_OT_apply_preset(CableOperator):
    """Give this look to the selected cables, and to those that the Hang Cable tool makes"""

    bl_idname = "catenary.apply_preset"
    bl_label = "Apply Cable Preset"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: StringProperty(description="The preset's file", **_GIVEN_BY_MENU)
    menu_idname: StringProperty(description="The menu that lists it", **_GIVEN_BY_MENU)

    @classmethod
    def why_not(cls, context: Context) -> str:
        return super().why_not(context) if is_cable(context.active_object) else ""

    def run(self, context: Context) -> None:
        path = Path(self.filepath)
        if is_cable(context.active_object):
            self.for_each_selected(context, lambda cable: presets.apply(cable, path))
        tool.choose(path)


class CATENARY_OT_add_preset(AddPresetBase, Operator):
    """Save the active cable's look as a preset, or remove the preset that it has"""

    bl_idname = "catenary.add_preset"
    bl_label = "Save Preset"
    preset_menu = MENU
    preset_subdir = presets.SUBFOLDER
    preset_defines = ["settings = bpy.context.object.catenary"]

    @property
    def preset_values(self) -> list[str]:
        return [f"settings.{name}" for name in registry.settings(Use.PRESET)]

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a cable")
        return is_cable(context.active_object)

    def execute(self: Any, context: Context) -> Any:
        label = presets.of_cable(cable := present(context.active_object))
        if self.remove_active and not presets.is_own(label):
            self.report({"WARNING"}, "Choose one of your own presets first. Built-in ones stay")
            return {"CANCELLED"}
        menu = getattr(bpy.types, MENU)
        title, menu.bl_label = menu.bl_label, label  # Blender removes the preset of that name.
        try:
            outcome = super().execute(context)
        finally:
            menu.bl_label = title
        saved = presets.available().get(presets.label_of(Path(f"{self.as_filename(self.name)}.py")))
        if saved and outcome == {"FINISHED"} and not (self.remove_active or self.remove_name):
            presets.note(cable, saved, registry.settings(Use.PRESET).keys() - presets.NEVER_TAKEN)
        return outcome
