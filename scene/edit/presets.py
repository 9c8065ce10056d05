"""Looks by name. They are Blender's preset scripts, which set the active cable's settings."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ..appearance import parts, sync
from ..data import look_definitions
from ..data.cables import require_editable, settings_of, suppress_updates
from ..data.context import EvalContext
from ..data.shared_properties import DEFAULT_METRES
from ..update import callbacks

ROOT = Path(__file__).parents[1]
SUBFOLDER = "catenary"
# Objects belong to one file, and the phase and the turns to one cable.
_LEFT_OUT = (*parts.WORDS, "bulb_material", "sway_phase", "coil_turns")
SAVED = ["style", "radius", "sides", "segments", "length_factor"]
SAVED += [name for name in look_definitions.NAMES if name not in _LEFT_OUT]


def available() -> dict[str, Path]:
    """The user's own presets come last, and so win."""
    folders = [ROOT / "presets" / SUBFOLDER, *map(Path, bpy.utils.preset_paths(SUBFOLDER))]
    files = [path for folder in dict.fromkeys(folders) for path in sorted(folder.glob("*.py"))]
    return {label_of(path): path for path in files}


def label_of(path: Path) -> str:
    """The name under which Blender's menu lists a preset."""
    return bpy.path.display_name(path.name, title_case=False)


def find(name: Any) -> Path:
    """Look a preset up by its label. Case counts only where two would match."""
    known = available()
    alike = [label for label in known if isinstance(name, str) and _plain(label) == _plain(name)]
    if not alike:
        raise CatenaryError(f"there is no preset {name!r}. There are: {', '.join(known)}")
    return known[name if name in alike else alike[-1]]


def apply(cable: Object, path: Path) -> None:
    """What a preset leaves out goes back to its default. It leaves the cable in its mode."""
    require_editable(cable)
    settings = settings_of(cable)
    before = {name: getattr(settings, name) for name in SAVED}
    with suppress_updates():
        for name in SAVED:
            settings.property_unset(name)
            if metres := DEFAULT_METRES.get(name):
                setattr(settings, name, metres / EvalContext().metres_per_unit)
        try:
            _run(path, cable)
        except CatenaryError:
            for name, value in before.items():
                setattr(settings, name, value)
            raise
        settings.coil_turns = 0
        sync.suit_material(cable)
        callbacks.refresh(cable)


def settings_in(path: Path) -> dict[str, Any]:
    """What a preset sets, as keywords for a new cable."""
    stand_in = bpy.data.objects.new("Preset", None)
    try:
        _run(path, stand_in)
        settings = settings_of(stand_in)
        return {name: getattr(settings, name) for name in SAVED if settings.is_property_set(name)}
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
