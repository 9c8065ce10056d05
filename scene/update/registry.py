"""All settings of a cable, gathered from the kinds that declare them."""

from functools import cache
from typing import Any

from bpy.types import Object

from ...settings import Setting, Settings, Use
from ...styles import STYLES, StyleChoice
from ...styles.hung import Hung
from ...styles.kinks import Kinks
from ...styles.paint import Paint
from ...styles.preview import Preview
from ...styles.sway import Sway
from ...styles.taper import Taper
from ..data.cable_settings import CableSettings, settings_of
from ..models import Model
from ..sources import SOURCES, SourceChoice
from ..sources.structures import STRUCTURES, StructureChoice


@cache
def settings(use: Use = Use.NONE) -> dict[str, Setting[Any]]:
    """Return the settings that have a given use, by name. Registering clears the cache."""
    classes: list[type[Settings]] = [CableSettings, SourceChoice, StructureChoice, StyleChoice]
    classes += [Hung, Kinks, Paint, Sway, Taper, Preview]
    classes += [*SOURCES.values(), *STRUCTURES.values(), Model, *STYLES.values()]
    found = {}
    for name, setting in (pair for each in classes for pair in each.declared().items()):
        assert found.setdefault(name, setting) is setting, f"two kinds declare {name}"
    return {name: setting for name, setting in found.items() if use in setting.use}


def counts(cable: Object) -> dict[str, float]:
    """Return the settings that decide a cable's number of points."""
    own = settings_of(cable)
    return {"lines": own.lines, **{name: getattr(own.stored, name) for name in settings(Use.COUNT)}}


def scaled_defaults(metres_per_unit: float) -> dict[str, float]:
    """Return, in scene units, the defaults of the settings that are declared in metres."""
    scaled = settings(Use.METRES).items()
    return {name: setting.options["default"] / metres_per_unit for name, setting in scaled}
