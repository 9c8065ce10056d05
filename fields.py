"""Shows values to the user: with their units, and with a word for a 0 that means "Automatic"."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
from bpy.types import PropertyGroup, UILayout

LABEL_SHARE = 0.4  # Of a row, as Blender splits it.


class Zero(NamedTuple):
    """What a setting's 0 stands for, and the value that it gets on leaving that."""

    word: str
    start: str | float | Callable[[Any], float]
    """The node input that has the value in effect, a value in metres, or a function of the view."""


def automatic(start: str | Callable[[Any], float]) -> Zero:
    """Declare that a setting's 0 means "Automatic"."""
    return Zero("Automatic", start)


def labelled(layout: UILayout, label: str) -> UILayout:
    """Draw a label as Blender's property split does, and return the row to its right."""
    halves = layout.split(factor=LABEL_SHARE)
    halves.use_property_split = False
    (left := halves.row()).alignment = "RIGHT"
    left.label(text=label)
    return halves.row(align=True)


def draw(layout: UILayout, stored: PropertyGroup, name: str, label: str | None = None) -> None:
    """Draw a setting of one of the extension's property groups."""
    setting = vars(type(stored))["declared"][name]
    if not (setting.suffix or setting.zero):
        layout.prop(stored, name, text=setting.options["name"] if label is None else label)
        return
    row = labelled(layout, label or setting.options["name"])
    if setting.zero and not getattr(stored, name):
        row.operator("catenary.set_automatic", text=setting.zero.word).setting = name
        return
    with_suffix(row, stored, name, setting.suffix)
    if setting.zero:
        row.operator("catenary.set_automatic", text="", icon="LOOP_BACK").setting = name


def with_suffix(row: UILayout, owner: Any, name: str, suffix: str) -> None:
    """Fill a row with a field and its unit."""
    row.prop(owner, name, text="")
    if suffix:
        (unit := row.row()).ui_units_x = 0.5 + 0.42 * len(suffix)
        unit.label(text=f" {suffix}", translate=False)


def length_text(length: float, scene: Any = None) -> str:
    """Format a length in Blender units as a scene shows it, by default the active one."""
    units = (scene or bpy.context.scene).unit_settings
    if units.system == "NONE":
        return f"{length:.4g}"
    metres = round(length * units.scale_length, 6)
    return bpy.utils.units.to_string(units.system, "LENGTH", metres, precision=4)
