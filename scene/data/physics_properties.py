"""The physical part of `Object.catenary`."""

from bpy.props import BoolProperty, CollectionProperty, FloatProperty, PointerProperty
from bpy.types import Object, PropertyGroup

from ..update import callbacks
from .anchor_properties import FIXED, KEYABLE, LIST
from .shared_properties import shared


class Weight(PropertyGroup):
    __slots__ = ()

    place: FloatProperty(
        name="Place",
        description="From 0 at the cable's start to 1 at its end. Each span takes an equal share",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        update=callbacks.physics_changed,
        **KEYABLE,
    )
    mass: FloatProperty(
        name="Mass",
        description="In kilograms",
        default=10,
        min=0,
        max=1e12,
        step=100,
        update=callbacks.physics_changed,
        **KEYABLE,
    )
    slides: BoolProperty(
        name="Slides",
        description="Run along its span to where it rests, as a pulley does",
        update=callbacks.physics_changed,
        **FIXED,
    )
    object: PointerProperty(
        name="Carries",
        description="An object to show here. Its origin is put on the cable",
        type=Object,
        poll=lambda weight, obj: obj != weight.id_data,
        update=callbacks.physics_changed,
        **FIXED,
    )


class PhysicsSettings:
    __slots__ = ()

    physics: shared("physics", update=callbacks.changed, **FIXED)
    stiffness: shared("stiffness", update=callbacks.physics_changed, **KEYABLE)
    expansion: shared("expansion", update=callbacks.physics_changed, **KEYABLE)
    diameter: shared("diameter", update=callbacks.physics_changed, **KEYABLE)
    temperature: shared("temperature", update=callbacks.physics_changed, **KEYABLE)
    reference_temperature: shared(
        "reference_temperature", update=callbacks.physics_changed, **KEYABLE
    )
    wind_pressure: shared("wind_pressure", update=callbacks.physics_changed, **KEYABLE)
    wind_direction: shared("wind_direction", update=callbacks.physics_changed, **KEYABLE)
    ice: shared("ice", update=callbacks.physics_changed, **KEYABLE)
    clearance_limit: shared("clearance_limit", update=callbacks.physics_changed, **KEYABLE)
    free_end: shared("free_end", update=callbacks.physics_changed, **FIXED)
    floor: shared("floor", update=callbacks.physics_changed, **FIXED)
    floor_height: shared("floor_height", update=callbacks.floor_chosen("HEIGHT"), **KEYABLE)
    floor_object: shared("floor_object", update=callbacks.floor_chosen("OBJECT"), **FIXED)
    clearance_terrain: shared(
        "clearance_terrain",
        poll=lambda settings, obj: obj.type == "MESH" and obj != settings.id_data,
        update=callbacks.physics_changed,
        **FIXED,
    )
    show_tension: shared("show_tension", update=callbacks.physics_changed, **FIXED)
    weights: CollectionProperty(
        name="Weights", description="Masses that hang from the cable", type=Weight, **LIST
    )
