"""Which cables hang from which objects, and settings passed from one cable to another."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object

from ..appearance import parts
from ..data import look_definitions, modes
from ..data import physics_definitions as physics
from ..data.cables import has_factor_only, is_cable, require_editable, settings_of, suppress_updates
from ..sources import source_of, span_values
from ..update import callbacks

_INPUT = ["mode", *modes.INPUTS, "previous_mode", "held_mode", "held_value"]
_LOOK = ["style", "radius", "sides", "segments", "strands", "spread", "slack_variation"]
# The phase and the seeds are what keeps cables with one look from being all alike.
_LOOK += [
    "radius_variation",
    *(n for n in look_definitions.NAMES if n not in ("sway_phase", "hung_seed")),
]


def anchors_of(cable: Object) -> list[Object]:
    """The objects that hold a cable: its anchors, its poles, or its guide."""
    settings = settings_of(cable)
    found = [entry.object for entry in settings.anchors if entry.kind != "POINT"]
    return [obj for obj in dict.fromkeys((*found, settings.guide)) if obj]


def cables_on(things: Iterable[Object]) -> list[Object]:
    """Docks count too. It goes through the whole file."""
    wanted = set(things)
    users = {user for found in bpy.data.user_map(subset=list(wanted)).values() for user in found}
    cables: list[Object] = [user for user in users if is_cable(user)]  # pyright: ignore[reportAssignmentType]
    hung = [cable for cable in cables if cable.users and not wanted.isdisjoint(targets(cable))]
    return sorted(hung, key=lambda cable: cable.name)


def copy_settings(source: Object, cable: Object, shape: bool, look: bool) -> None:
    require_editable(cable)
    given, settings = settings_of(source), settings_of(cable)
    with suppress_updates():
        for name in (_shape_settings(given, settings, look) if shape else []) + _LOOK * look:
            setattr(settings, name, getattr(given, name))
            if name in parts.WORDS:
                parts.remember(settings, name)
        if shape:
            span_values.remove(cable)
        if look and source.material_slots and cable.material_slots:
            cable.material_slots[0].material = source.material_slots[0].material
        callbacks.refresh(cable)


def _shape_settings(given: Any, settings: Any, with_look: bool) -> list[str]:
    """Those that suit: a net has no use for a sag, and an arch must not come to hang."""
    takes_input = given.mode == "FACTOR" or not has_factor_only(settings)
    style = given.style if with_look else settings.style
    are_alike = (given.style == "ARCH" or given.shell) == (style == "ARCH" or settings.shell)
    return [*_INPUT * takes_input, *["gravity"] * are_alike, "weight", *physics.NAMES]


def targets(cable: Object) -> list[Object]:
    return [link.target for link in source_of(settings_of(cable)).dependencies(cable)]
