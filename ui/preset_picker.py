"""The two pickers that show presets as pictures: one for the active cable, one for the tool."""

from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
from bpy.props import EnumProperty

from ..scene.data.cables import is_readable, locked_reason
from ..scene.edit import presets
from ..scene.viewport.hang_tool import tool
from ..solver import CatenaryError

NO_PRESET = "No Preset"
Item = tuple[str, str, str, int | str, int]
_pictures: list[Any] = []
# Blender does not copy the strings of dynamic enum items, so they must be kept alive here.
_items: list[Item] = []
_paths: dict[int, Path] = {}


def properties() -> dict[str, object]:
    """Return the two pickers, as annotations of a property group."""
    about: dict[str, Any] = {"name": "Preset", "items": _enum_items, "options": set()}
    return {
        "cable_preset": EnumProperty(
            description="Give the selected cables a ready-made look",
            get=lambda _: _number(label_of_active()),
            set=lambda _, number: _apply(number),
            **about,
        ),
        "tool_preset": EnumProperty(
            description="The look of the cables that the Hang Cable tool makes",
            get=lambda _: _number(_label_of_tool()),
            set=lambda _, number: _choose(number),
            **about,
        ),
    }


def label_of_active() -> str:
    """Name the preset that the active cable has."""
    cable = bpy.context.active_object
    return (presets.of_cable(cable) if is_readable(cable) else "") or NO_PRESET


def _label_of_tool() -> str:
    """Name the tool's preset."""
    return presets.label_of(tool.preset) if tool.preset else NO_PRESET


def _enum_items(_owner: object = None, _context: object = None) -> list[Item]:
    """Return the pickers' items, made anew only if the list of presets has changed."""
    known = presets.available()
    labels = sorted(known, key=lambda label: label != "Plain")
    if list(_paths.values()) != (paths := [known[label] for label in labels]):
        _paths.clear()
        _paths.update(enumerate(paths, start=1))
        _items[:] = (
            (label, label, f"The look of the preset {label}", _picture(known[label]), number)
            for number, label in enumerate(labels, start=1)
        )
        _items.append((NO_PRESET, NO_PRESET, "Leave the look as it is", _picture(None), 0))
    return _items


def _picture(preset: Path | None) -> int | str:
    """Return the icon of a preset's picture, loading it on first use, or else a stock icon."""
    path = presets.picture_of(preset or presets.ROOT / "presets" / "No_Preset.py")
    if not path.exists():
        return "PRESET"
    if (name := str(path)) not in _pictures[0]:
        _pictures[0].load(name, name, "IMAGE")
    return _pictures[0][name].icon_id


def _number(label: str) -> int:
    """Return the enum number of a preset's label, or 0 for No Preset."""
    return next((item[4] for item in _items or _enum_items() if item[0] == label), 0)


def _apply(number: int) -> None:
    """Apply a preset to the selected cables through its operator, which makes an undo step."""
    operators: Any = bpy.ops
    cable = bpy.context.active_object
    if number and is_readable(cable) and not locked_reason(cable):
        try:
            operators.catenary.apply_preset("EXEC_DEFAULT", True, filepath=str(_paths[number]))
        except RuntimeError as error:
            _show_error(str(error).removeprefix("Error: ").strip())


def _choose(number: int) -> None:
    try:
        tool.choose(_paths.get(number))
    except CatenaryError as error:
        _show_error(str(error))


def _show_error(message: str) -> None:
    """Show an error in a popup, since a property's setter cannot report one."""
    manager: Any = bpy.context.window_manager
    manager.popup_menu(
        lambda menu, _: menu.layout.label(text=message), title="Preset", icon="ERROR"
    )


def attach() -> None:
    """Create the preview collection that holds the pictures."""
    _pictures.append(bpy.utils.previews.new())


def detach() -> None:
    """Undo `attach`."""
    _paths.clear()
    _items.clear()
    bpy.utils.previews.remove(_pictures.pop())
