"""From a cable's settings and the state of the scene to the spans that it should show."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from bpy.types import Object

from ..solver import CatenaryError, Spans
from ..solver.arrays import LARGEST, Floats
from . import links, modes, table
from .cables import require_cable, settings_of
from .sources import source_of
from .world import World

if TYPE_CHECKING:
    from .properties import CableSettings

MAX_POINTS = 10_000_000


class Hanging(NamedTuple):
    table: Floats
    gravity: table.Gravity

    def solve(self) -> Spans:
        return table.solve(self.table, self.gravity)


def animated_settings(cable: Object, world: World) -> "CableSettings":
    """Keyed and driven values are right only on the evaluated copy."""
    if world.depsgraph and links.has_own_animation(cable):
        return settings_of(world.evaluated(cable))
    return settings_of(cable)


def read(cable: Object, world: World, mode: str = "") -> Hanging:
    """Raises CatenaryError if there is nothing that could be drawn."""
    settings, animated = settings_of(cable), animated_settings(cable, world)
    gravity = animated.gravity[:]
    if not 0 < math.hypot(*gravity) <= LARGEST:
        raise CatenaryError("Gravity must be a direction: it is zero or not a number")
    layout = source_of(settings).layout(cable, animated, world)
    check_size(len(layout.starts), settings.segments)

    mode = modes.mode_in_effect(animated, mode or settings.mode)
    value = modes.to_solver(
        mode, modes.value_of(animated, mode), animated.weight, world.metres_per_unit
    )
    spans = table.new_table(layout.starts, layout.ends, mode, value)
    if not np.abs(spans[: table.END.stop]).max() < 1e18:
        raise CatenaryError("An anchor's position is not a number, or is impossibly far away")
    return Hanging(spans, gravity)


def measure(cable: Object, world: World) -> Spans:
    require_cable(cable)
    return read(cable, world).solve()


def check_size(spans: int, segments: int) -> None:
    if (points := spans * (segments + 1)) > MAX_POINTS:
        raise CatenaryError(
            f"{spans:,} spans of {segments} segments make {points:,} points. "
            f"The limit for one cable is {MAX_POINTS:,}"
        )
