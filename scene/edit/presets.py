"""Looks by name. They are Blender's preset scripts, which set the active cable's settings."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...settings import Setting, Use
from ...solver import CatenaryError
from ...styles.hung import Hung
from ...styles.hung.settings import starts_with
from ...styles.paint import Paint
from ..appearance import finishes
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..update import callbacks, registry

ROOT = Path(__file__).parents[2]
SUBFOLDER = "catenary"


def available() -> dict[str, Path]:
    """Return the presets' files by label. The user's own come last, and so win."""
    folders = [ROOT / "presets" / SUBFOLDER, *map(Path, bpy.utils.preset_paths(SUBFOLDER))]
    files = [path for folder in dict.fromkeys(folders) for path in sorted(folder.glob("*.py"))]
    return {label_of(path): path for path in files}


def is_own(label: str) -> bool:
    """Whether there is such a preset, and it is the user's."""
    return (path := available().get(label)) is not None and not path.is_relative_to(ROOT)


def label_of(path: Path) -> str:
    """Return the name under which Blender's menu lists a preset."""
    return bpy.path.display_name(path.name, title_case=False)


def find(name: str) -> Path:
    """Look a preset up by its label. Case counts only where two would match."""
    known = available()
    alike = [label for label in known if isinstance(name, str) and _plain(label) == _plain(name)]
    if not alike:
        raise CatenaryError(f"there is no preset {name!r}. There are: {', '.join(known)}")
    return known[name if name in alike else alike[-1]]


def apply(cable: Object, path: Path) -> None:
    """Run a preset on a cable, which stays in its mode. What it leaves out is reset.

    Its strands and its stiffness stay, unless they came from the last preset.
    """
    require_editable(cable)
    settings, given = settings_of(cable), settings_in(path)
    kept = registry.settings(Use.KEPT).keys() - settings.preset_took.split()
    reset = registry.settings(Use.PRESET).keys() - kept
    scaled = registry.scaled_defaults(EvalContext().metres_per_unit)
    with suppress_updates():
        for name in reset:
            settings.stored.property_unset(name)
        settings.assign({name: scaled[name] for name in reset & scaled.keys()})
        _run(path, cable)
        settings.assign(starts_with(given) | given)
        settings.assign(dict.fromkeys(registry.settings(Use.DERIVED), 0))
        settings.view(Hung).note_parts()
        settings.view(Stiffness).limp_segments = 0  # The preset's segments are a limp cable's.
        finishes.suit_material(settings)
        note(cable, path, given)
        callbacks.refresh(cable)


def note(cable: Object, path: Path, given: Iterable[str]) -> None:
    """Remember that a cable's look is that of a preset, which set the `given` settings."""
    settings = settings_of(cable)
    settings.preset_took = " ".join(sorted(registry.settings(Use.KEPT).keys() & set(given)))
    settings.preset, settings.preset_digest = label_of(path), _digest(settings)


def of_cable(cable: Object) -> str:
    """Return the label of the preset whose look a cable has, or an empty string."""
    settings = settings_of(cable)
    return (
        settings.preset if settings.preset and settings.preset_digest == _digest(settings) else ""
    )


def _digest(settings: CableSettings) -> str:
    """Slack, stiffness and segments belong to the one cable, and so does its material's color."""
    left_out = registry.settings(Use.KEPT).keys() - settings.preset_took.split()
    left_out |= {"segments", *["color"] * (not settings.view(Paint).use_color)}
    look = registry.settings(Use.PRESET | Use.LOOK)
    # Defaults are left out, so that a later version's new settings change nothing.
    values = [(name, _changed(look[name], settings)) for name in sorted(look.keys() - left_out)]
    return f"{zlib.crc32(repr([pair for pair in values if pair[1] is not None]).encode()):x}"


def _changed(setting: Setting[Any], settings: CableSettings) -> object:
    value = setting.read(settings)
    declared: Any = settings.stored.bl_rna.properties[setting.name]
    default = declared.default_array[:] if isinstance(value, tuple) else declared.default
    return None if value == default else value


def settings_in(path: Path) -> dict[str, object]:
    """Return what a preset sets, as keywords for a new cable."""
    stand_in = bpy.data.objects.new("Preset", None)
    try:
        _run(path, stand_in)
        settings, saved = settings_of(stand_in), registry.settings(Use.PRESET)
        return {name: each.read(settings) for name, each in saved.items() if settings.is_set(name)}
    finally:
        bpy.data.objects.remove(stand_in)


def picture_of(path: Path) -> Path:
    """Return the picture that lies beside a preset, if it has one."""
    return path.with_suffix(".png")


def _run(path: Path, obj: Object) -> None:
    active: Any = bpy.context.temp_override(object=obj, active_object=obj)
    try:
        with active:
            bpy.utils.execfile(str(path))
    except Exception as error:
        raise CatenaryError(f'The preset "{path.stem}" failed: {error}') from None


def _plain(name: str) -> str:
    return name.lower().replace("_", " ")
