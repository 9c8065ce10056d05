"""Applies, saves and removes presets."""

from pathlib import Path
from typing import Any

import bpy
from bl_operators.presets import AddPresetBase
from bpy.props import StringProperty
from bpy.types import Context, Operator

from ..scene.data.cables import is_cable
from ..scene.edit import presets
from ..scene.update import registry
from ..settings import Use
from .base import CableOperator

MENU = "CATENARY_MT_presets"
_GIVEN_BY_MENU: dict[str, Any] = {"options": {"HIDDEN", "SKIP_SAVE"}}


def last_preset() -> Path | None:
    """Return the file of the preset in use, if there is one."""
    return presets.available().get(getattr(bpy.types, MENU).bl_label)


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
        # Blender takes a preset menu's label for the preset in use.
        getattr(bpy.types, MENU).bl_label = presets.label_of(path)


class CATENARY_OT_add_preset(AddPresetBase, Operator):
    """Save the active cable's look as a preset, or remove the preset in use"""

    bl_idname = "catenary.add_preset"
    bl_label = "Add Cable Preset"
    preset_menu = MENU
    preset_subdir = presets.SUBFOLDER
    preset_defines = ["settings = bpy.context.object.catenary"]

    @property
    def preset_values(self) -> list[str]:
        return [f"settings.{name}" for name in registry.settings(Use.PRESET)]

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_cable(context.active_object)

    def execute(self: Any, context: Context) -> Any:
        in_use = last_preset()
        if self.remove_active and (in_use is None or in_use.is_relative_to(presets.ROOT)):
            self.report({"WARNING"}, "Choose one of your own presets first. Built-in ones stay")
            return {"CANCELLED"}
        known = presets.available()
        outcome = super().execute(context)
        # Blender would show a new preset in title case, and then not find it to remove it.
        for label in presets.available().keys() - known.keys():
            getattr(bpy.types, MENU).bl_label = label
        return outcome
