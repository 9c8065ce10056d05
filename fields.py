"""Draws one setting, with its unit and with a word in place of a 0 that is no amount."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bpy.types import PropertyGroup, UILayout

LABEL_SHARE = 0.4  # Of a row, as Blender splits it.


class Zero(NamedTuple):
    """What a setting's 0 stands for, and the value that it gets on leaving that."""

    word: str
    start: str | float | Callable[[Any], float]
    """The node input that has the value in effect, a value in metres, or a function of the view."""


def automatic(start: str | Callable[[Any], float]) -> Zero:
    """Declare that 0 has the value worked out."""
    return Zero("Automatic", start)


def labelled(layout: UILayout, label: str) -> UILayout:
    """Return a row beside a label, for what Blender would not give one."""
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
