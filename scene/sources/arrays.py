"""Spans between fixed world points, kept on the object in float64."""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from .. import chance
from ..links import Link
from ..world import World
from .layout import Layout

if TYPE_CHECKING:
    from ..properties import CableSettings

KEY = "_catenary_spans"


def store(cable: Object, starts: Floats, ends: Floats) -> None:
    cable[KEY] = {"points": np.concatenate((starts.T, ends.T)).reshape(-1)}


def layout(cable: Object, animated: "CableSettings", world: World) -> Layout:
    if KEY not in cable:
        raise CatenaryError(f"The spans are gone: the custom property {KEY} was deleted")
    starts, ends = np.array(cable[KEY]["points"]).reshape(2, 3, -1)

    def identities() -> tuple[chance.Keys, chance.Keys]:
        return chance.mix(*(starts + 0.0).view(np.uint64)), chance.mix(
            *(ends + 0.0).view(np.uint64)
        )

    return Layout(starts.T, ends.T, identities, is_fixed=True)


def dependencies(cable: Object) -> list[Link]:
    return []
