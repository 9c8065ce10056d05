"""Reads the Physics panel into plain numbers, in Blender units and newtons."""

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ...data import drivers, table
from ...data.cables import settings_of
from ...data.context import EvalContext
from ...sources import places
from . import floors

GRAVITY = 9.80665
ICE_WEIGHT = 9001.1  # Newtons per cubic metre: 57.3 lb/ft³, as line design takes it.
MAX_WEIGHTS = 1000


class Conditions(NamedTuple):
    bare_weight: float
    weight: float
    """With ice."""
    stiffness: float
    thermal_strain: float
    wind: tuple[float, ...]
    """The force on one unit of cable that lies square to it."""
    floor: float
    lift: float
    """How far the centre line stays above the floor."""
    free_end: bool
    seed: int
    strands: int
    weights: tuple[tuple[float, float, bool], ...]
    """The place, the force, and whether it slides."""


def read(cable: Object, settings_eval: Any, context: EvalContext) -> Conditions:
    settings, metres = settings_of(cable), context.metres_per_unit
    if len(settings.weights) > MAX_WEIGHTS:
        raise CatenaryError(f"A cable takes {MAX_WEIGHTS:,} weights at most")
    diameter, ice = (
        (settings_eval.diameter or 2 * settings_eval.radius) * metres,
        settings_eval.ice * metres,
    )
    iced = settings_eval.weight + ICE_WEIGHT * math.pi * ice * (diameter + ice)
    push = settings_eval.wind_pressure * (diameter + 2 * ice) * metres
    direction = settings_eval.wind_direction[:]
    push = push / math.hypot(*direction) if any(direction) else 0  # Keys may pass through none.
    keyed = (
        settings_eval.weights
        if len(settings_eval.weights) == len(settings.weights)
        else settings.weights
    )
    upward_scale = math.hypot(
        *table.up_of(settings_eval.gravity) @ np.array(context.matrix(cable))[:3, :3]
    )
    found = Conditions(
        bare_weight=settings_eval.weight * metres,
        weight=iced * metres,
        stiffness=settings_eval.stiffness or math.inf,
        thermal_strain=settings_eval.expansion
        * 1e-6
        * (settings_eval.temperature - settings_eval.reference_temperature),
        wind=tuple(push and push * part for part in direction),
        floor=_floor(cable, settings_eval, context),
        lift=settings_eval.radius * _LIFT.get(settings.style, 1) * upward_scale,
        free_end=settings.free_end,
        seed=settings.seed,
        strands=settings.strands,
        weights=tuple((each.place, each.mass * GRAVITY, each.slides) for each in keyed),
    )
    if "nan" in repr(found):
        raise CatenaryError("A setting under Physics is not a number")
    return found


def dependencies(settings: Any) -> list[drivers.Link]:
    if not settings.physics:
        return []
    floor = settings.floor_object if settings.floor == "OBJECT" else None
    named = {"floor": floor, "terrain": settings.clearance_terrain}
    if floor and floor.instance_collection:
        named |= {
            f"floor_{n}": each for n, each in enumerate(floor.instance_collection.all_objects)
        }
    return [
        drivers.Link(drivers.OF_MODEL + name, obj, path=drivers.GEOMETRY if obj.data else "")
        for name, obj in named.items()
        if obj and obj != settings.id_data
    ]


def _floor(cable: Object, settings_eval: Any, context: EvalContext) -> float:
    settings = settings_of(cable)
    if settings.floor != "OBJECT":
        return settings_eval.floor_height if settings.floor == "HEIGHT" else -math.inf
    obj = places.usable(cable, settings.floor_object, "floor", context, is_shape=True)
    return floors.top_of(obj, table.up_of(settings_eval.gravity), context)


# In radii.
_LIFT = {"LINE": 0, "CHAIN": 2.3, "COIL": 4.5, "RIBBON": 0.05}
