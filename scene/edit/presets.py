"""Finds and applies presets: Blender's preset scripts, which set the active cable's settings."""

import math
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...saved_format import RETIRED_IN_PRESETS
from ...settings import Setting, Use
from ...solver import CatenaryError
from ...styles.hung import Hung
from ...styles.hung.settings import starts_with
from ...styles.paint import Paint
from ..appearance import finishes
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.context import EvalContext
from ..data.stiffness import FINER, Stiffness
from ..models.general import saved
from ..sources import source_of, span_values
from ..update import callbacks, registry

ROOT = Path(__file__).parents[2]
SUBFOLDER = "catenary"
# The user's own value of these stays, even if the preset has one.
NEVER_TAKEN = {"length_factor", "bending_length", "segments", "sway", "sway_speed"}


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
    """Run a preset on a cable. What it leaves out of the look is reset.

    The user's own sway and segments stay, and so does the whole shape once they have shaped it.
    Their strands stay unless the preset has some.
    """
    require_editable(cable)
    settings, given = settings_of(cable), settings_in(path)
    stiffness, own = settings.view(Stiffness), _users_own(settings)
    if _is_shaped(settings, own):
        own |= {*registry.settings(Use.PRESET | Use.SHAPE), "segments"}
    own -= given.keys() & registry.settings(Use.KEPT).keys() - NEVER_TAKEN
    kept = {name: getattr(settings.stored, name) for name in own}
    reset = registry.settings(Use.PRESET).keys() - own
    scaled = registry.scaled_defaults(EvalContext().metres_per_unit)
    with suppress_updates():
        for name in reset:
            settings.stored.property_unset(name)
        settings.assign({name: scaled[name] for name in reset & scaled.keys()})
        _run(path, cable)
        settings.assign(starts_with(given) | given | kept)
        settings.assign(dict.fromkeys(registry.settings(Use.DERIVED), 0))
        settings.view(Hung).note_parts()
        if "segments" not in own:
            stiffness.limp_segments = 0  # The preset's segments are a limp cable's.
        elif stiffness.is_rod() and not stiffness.limp_segments:
            stiffness.limp_segments = settings.segments
        finishes.suit_material(settings)
        note(cable, path, given.keys() - own)
        callbacks.refresh(cable)


def note(cable: Object, path: Path, given: Iterable[str]) -> None:
    """Remember that a cable's look is that of a preset, which set the `given` settings."""
    settings = settings_of(cable)
    settings.preset_took = " ".join(sorted(_may_be_own() & set(given)))
    settings.preset, settings.preset_digest = label_of(path), _digest(settings)


def _may_be_own() -> set[str]:
    """Return the settings whose user-set values can survive a preset."""
    return {*registry.settings(Use.KEPT), *NEVER_TAKEN}


def _users_own(settings: CableSettings) -> set[str]:
    """Return the settings that the user has keyed or changed since the last preset set them."""
    gave = registry.scaled_defaults(EvalContext().metres_per_unit)
    if last := available().get(settings.preset):
        with suppress(CatenaryError):
            took = settings.preset_took.split()
            gave |= {name: value for name, value in settings_in(last).items() if name in took}
    found, limp = set[str](), settings.view(Stiffness).limp_segments
    for name in _may_be_own():
        declared: Any = settings.stored.bl_rna.properties[name]
        value: Any = getattr(settings.stored, name)
        ours: Any = gave.get(name, declared.default)
        if name == "segments" and value == FINER * limp:
            value = limp
        is_same = math.isclose(value, ours, rel_tol=1e-6) if type(value) is float else value == ours
        if settings.is_animated(name) or not is_same:
            found.add(name)
    return found


def _is_shaped(settings: CableSettings, own: set[str]) -> bool:
    """Return whether the user has given a cable a slack, a stiffness or a layout of its own."""
    cable = settings.cable
    has_own_spans = settings.overrides or span_values.stored_mode(cable)
    has_layout = source_of(settings).is_laid() or saved.is_shaped(cable)
    is_set = settings.mode != "FACTOR" or own & registry.settings(Use.SHAPE).keys()
    return bool(is_set or has_own_spans or has_layout)


def of_cable(cable: Object) -> str:
    """Return the label of the preset whose look a cable has, or an empty string."""
    settings = settings_of(cable)
    return (
        settings.preset if settings.preset and settings.preset_digest == _digest(settings) else ""
    )


def _digest(settings: CableSettings) -> str:
    """Return a digest of a cable's look, by which a change since its preset shows.

    It leaves out what belongs to the one cable: shape, sway, segments and its material's color.
    """
    left_out = registry.settings(Use.KEPT).keys() - settings.preset_took.split()
    left_out |= {
        "segments",
        "sway",
        "sway_speed",
        *["color"] * (not settings.view(Paint).use_color),
    }
    look = registry.settings(Use.PRESET | Use.LOOK)
    # Defaults are left out, so that a later version's new settings change nothing.
    values = [(name, _changed(look[name], settings)) for name in sorted(look.keys() - left_out)]
    return f"{zlib.crc32(repr([pair for pair in values if pair[1] is not None]).encode()):x}"


def _changed(setting: Setting[Any], settings: CableSettings) -> object:
    """Return a setting's value, or None if that is its default."""
    value = setting.read(settings)
    declared: Any = settings.stored.bl_rna.properties[setting.name]
    default = declared.default_array[:] if isinstance(value, tuple) else declared.default
    return None if value == default else value


def settings_in(path: Path) -> dict[str, object]:
    """Return what a preset sets, as keywords for a new cable."""
    stand_in = bpy.data.objects.new("Preset", None)
    try:
        _run(path, stand_in)
        settings, held = settings_of(stand_in), registry.settings(Use.PRESET)
        return {name: each.read(settings) for name, each in held.items() if settings.is_set(name)}
    finally:
        bpy.data.objects.remove(stand_in)


def picture_of(path: Path) -> Path:
    """Return the picture that lies beside a preset, if it has one."""
    return path.with_suffix(".png")


def _run(path: Path, obj: Object) -> None:
    """Run a preset's script with an object as the active one."""
    active: Any = bpy.context.temp_override(object=obj, active_object=obj)
    try:
        with active, tempfile.TemporaryDirectory() as folder:
            # A saved preset sets every setting, so also those that have since been removed.
            lines = path.read_text("utf-8").splitlines(keepends=True)
            text = "".join(line for line in lines if not line.startswith(RETIRED_IN_PRESETS))
            (script := Path(folder, path.name)).write_text(text, "utf-8")
            bpy.utils.execfile(str(script))
    except Exception as error:
        raise CatenaryError(f'The preset "{path.stem}" failed: {error}') from None


def _plain(name: str) -> str:
    return name.lower().replace("_", " ")
