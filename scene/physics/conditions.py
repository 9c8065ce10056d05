"""Reads the Physics panel into plain numbers, in Blender units and newtons."""

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from .. import links, table
from ..cables import settings_of
from ..sources import places
from ..world import World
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


def read(cable: Object, animated: Any, world: World) -> Conditions:
    settings, metres = settings_of(cable), world.metres_per_unit
    if len(settings.weights) > MAX_WEIGHTS:
        raise CatenaryError(f"A cable takes {MAX_WEIGHTS:,} weights at most")
    diameter, ice = (animated.diameter or 2 * animated.radius) * metres, animated.ice * metres
    iced = animated.weight + ICE_WEIGHT * math.pi * ice * (diameter + ice)
    push = animated.wind_pressure * (diameter + 2 * ice) * metres
    direction = animated.wind_direction[:]
    push = push / math.hypot(*direction) if any(direction) else 0  # Keys may pass through none.
    keyed = animated.weights if len(animated.weights) == len(settings.weights) else settings.weights
    upward_scale = math.hypot(
        *table.up_of(animated.gravity) @ np.array(world.matrix(cable))[:3, :3]
    )
    found = Conditions(
        bare_weight=animated.weight * metres,
        weight=iced * metres,
        stiffness=animated.stiffness or math.inf,
        thermal_strain=animated.expansion
        * 1e-6
        * (animated.temperature - animated.reference_temperature),
        wind=tuple(push and push * part for part in direction),
        floor=_floor(cable, animated, world),
        lift=animated.radius * _LIFT.get(settings.style, 1) * upward_scale,
        free_end=settings.free_end,
        seed=settings.seed,
        strands=settings.strands,
        weights=tuple((each.place, each.mass * GRAVITY, each.slides) for each in keyed),
    )
    if "nan" in repr(found):
        raise CatenaryError("A setting under Physics is not a number")
    return found


def dependencies(settings: Any) -> list[links.Link]:
    if not settings.physics:
        return []
    floor = settings.floor_object if settings.floor == "OBJECT" else None
    named = {"floor": floor, "terrain": settings.clearance_terrain}
    if floor and floor.instance_collection:
        named |= {
            f"floor_{n}": each for n, each in enumerate(floor.instance_collection.all_objects)
        }
    return [
        links.Link(links.OF_MODEL + name, thing, path=links.GEOMETRY if thing.data else "")
        for name, thing in named.items()
        if thing and thing != settings.id_data
    ]


def _floor(cable: Object, animated: Any, world: World) -> float:
    settings = settings_of(cable)
    if settings.floor != "OBJECT":
        return animated.floor_height if settings.floor == "HEIGHT" else -math.inf
    thing = places.usable(cable, settings.floor_object, "floor", world, is_shape=True)
    return floors.top_of(thing, table.up_of(animated.gravity), world)


# In radii.
_LIFT = {"LINE": 0, "CHAIN": 2.3, "COIL": 4.5, "RIBBON": 0.05}
