"""Looks by name. They are Blender's preset scripts, which set the active cable's settings."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...settings import Use
from ...solver import CatenaryError
from ..appearance import sync
from ..data.cable_settings import settings_of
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
    """Run a preset on a cable, which stays in its mode. What it leaves out is reset."""
    require_editable(cable)
    settings, saved = settings_of(cable), registry.settings(Use.PRESET)
    before = {name: setting.read(settings) for name, setting in saved.items()}
    scaled = registry.scaled_defaults(EvalContext().metres_per_unit)
    with suppress_updates():
        for name in saved:
            settings.stored.property_unset(name)
        settings.assign({name: value for name, value in scaled.items() if name in saved})
        try:
            _run(path, cable)
        except CatenaryError:
            settings.assign(before)
            raise
        settings.assign(dict.fromkeys(registry.settings(Use.DERIVED), 0))
        settings.view(Stiffness).limp_segments = 0  # The preset's segments are a limp cable's.
        sync.suit_material(settings)
        callbacks.refresh(cable)


def settings_in(path: Path) -> dict[str, object]:
    """Return what a preset sets, as keywords for a new cable."""
    stand_in = bpy.data.objects.new("Preset", None)
    try:
        _run(path, stand_in)
        settings, saved = settings_of(stand_in), registry.settings(Use.PRESET)
        return {name: each.read(settings) for name, each in saved.items() if settings.is_set(name)}
    finally:
        bpy.data.objects.remove(stand_in)


def _run(path: Path, obj: Object) -> None:
    active: Any = bpy.context.temp_override(object=obj, active_object=obj)
    try:
        with active:
            bpy.utils.execfile(str(path))
    except Exception as error:
        raise CatenaryError(f'The preset "{path.stem}" failed: {error}') from None


def _plain(name: str) -> str:
    return name.lower().replace("_", " ")
