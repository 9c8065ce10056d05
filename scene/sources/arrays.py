"""Spans between fixed world points, kept on the object in float64."""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import hash_random
from ..data.context import EvalContext
from ..data.drivers import Link
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings

KEY = "_catenary_spans"


def store(cable: Object, starts: Floats, ends: Floats) -> None:
    cable[KEY] = {"points": np.concatenate((starts.T, ends.T)).reshape(-1)}


def layout(cable: Object, settings_eval: "CableSettings", context: EvalContext) -> SpanSet:
    if KEY not in cable:
        raise CatenaryError(f"The spans are gone: the custom property {KEY} was deleted")
    starts, ends = np.array(cable[KEY]["points"]).reshape(2, 3, -1)

    def identities() -> tuple[hash_random.Keys, hash_random.Keys]:
        return hash_random.mix(*(starts + 0.0).view(np.uint64)), hash_random.mix(
            *(ends + 0.0).view(np.uint64)
        )

    return SpanSet(starts.T, ends.T, identities, is_fixed=True)


def dependencies(cable: Object) -> list[Link]:
    return []
