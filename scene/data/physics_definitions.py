"""The settings of the Physics panel."""

from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
)
from bpy.types import Object

from .shared_properties import DISTANCE, define

NAMES: list[str] = []


def _define(setting: str, kind: Any, name: str, description: str, **options: Any) -> None:
    NAMES.append(setting)
    define(setting, kind, name, description, **options)


def _number(setting: str, name: str, description: str, least: float = 0, **options: Any) -> None:
    _define(setting, FloatProperty, name, description, min=least, **({"max": 1e18} | options))


_define("physics", BoolProperty, "Physics", "Use stretch, weather, weights and a floor")
_number(
    "stiffness",
    "Stiffness",
    "EA: the pull in newtons that would double its length. 0 never stretches",
    step=1e5,
    precision=0,
)
_number(
    "expansion",
    "Expansion",
    "Growth with heat, in millionths for each degree Celsius",
    -100,
    max=500,
)
_number(
    "diameter",
    "Diameter",
    "What wind and ice act on. 0 takes twice the radius",
    step=0.1,
    **DISTANCE,
)
_DEGREES = {"default": 15, "max": 1500, "step": 100, "precision": 1}
_number("temperature", "Temperature", "The cable's, in degrees Celsius", -273, **_DEGREES)
_number(
    "reference_temperature",
    "Strung At",
    "The temperature at which the shape input holds, with no wind, ice or weights",
    -273,
    **_DEGREES,
)
_number(
    "wind_pressure",
    "Wind",
    "Its pressure in pascals. A gale of 20 m/s has about 250",
    step=1000,
    precision=0,
)
_define(
    "wind_direction",
    FloatVectorProperty,
    "Towards",
    "Where the wind blows to, in world space",
    default=(0, 1, 0),
    subtype="XYZ",
)
_number("ice", "Ice", "The thickness of the ice around the cable", step=0.1, **DISTANCE)
_define("free_end", BoolProperty, "Free End", "Let go of the last anchor")
_define(
    "floor",
    EnumProperty,
    "Floor",
    "A level floor for the cable to lie on",
    items=[
        ("NONE", "None", "No floor", 0),
        ("HEIGHT", "Height", "At a height in the world", 1),
        ("OBJECT", "Object", "At the top of an object", 2),
    ],
)
_number("floor_height", "Height", "The floor's height in the world", -1e12, step=1, **DISTANCE)
_define("floor_object", PointerProperty, "Object", "Its highest point is the floor", type=Object)
_define(
    "clearance_terrain",
    PointerProperty,
    "Terrain",
    "The mesh to measure the clearance to",
    type=Object,
)
_number(
    "clearance_limit",
    "Limit",
    "Mark where the cable is nearer to the terrain than this",
    **DISTANCE,
)
_define(
    "show_tension",
    BoolProperty,
    "Tension Colours",
    "Colour the active cable by its tension, in the overlay",
)
