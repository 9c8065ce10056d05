"""The settings that a cable, the operators that make one and `api.hang` all take."""

from typing import Any

from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from . import modes

# Defaults that follow the scene's unit scale.
DEFAULT_METRES = {"radius": 0.02, "spread": 0.08}
_DISTANCE = {"unit": "LENGTH", "precision": 4, "max": 1e12}

DEFINITIONS: dict[str, tuple[Any, dict[str, Any]]] = {}


def _define(setting: str, kind: Any, name: str, description: str, **options: Any) -> None:
    DEFINITIONS[setting] = kind, {"name": name, "description": description, **options}


def shared(setting: str, **options: Any) -> Any:
    kind, common = DEFINITIONS[setting]
    return kind(**common, **options)


_define("mode", EnumProperty, "Mode", "What decides how slack the cable is", items=modes.ITEMS)
_define(
    "length_factor",
    FloatProperty,
    "Length Factor",
    "How much longer than the straight distance the cable is: 0 is taut, and 0.1 is 10% longer",
    default=0.05,
    min=0,
    max=1e6,
    soft_max=10,
    step=0.1,
    precision=4,
)
_define(
    "length", FloatProperty, "Length", "The length of each span", default=10, min=0, **_DISTANCE
)
_define(
    "sag",
    FloatProperty,
    "Sag",
    "How far each span drops below the straight line between its anchors",
    default=1,
    min=0,
    step=1,
    **_DISTANCE,
)
_define(
    "lowest",
    FloatProperty,
    "Lowest Height",
    "The height of each span's lowest point in the world, measured against gravity",
    min=-1e12,
    step=1,
    **_DISTANCE,
)
_define(
    "tension",
    FloatProperty,
    "Tension",
    "The horizontal pull in the cable, in newtons",
    default=100,
    min=0,
    max=1e18,
    step=10,
)
_define(
    "weight",
    FloatProperty,
    "Weight",
    "The weight of one metre of cable, in newtons. A kilogram weighs about 9.8",
    default=1,
    min=1e-9,
    soft_min=0.001,
    max=1e12,
    precision=3,
)
_define(
    "gravity",
    FloatVectorProperty,
    "Gravity",
    "The direction in which the cable hangs, in world space",
    default=(0, 0, -1),
    subtype="XYZ",
)
_define(
    "style",
    EnumProperty,
    "Style",
    "What is drawn along the centre line",
    items=[
        ("TUBE", "Tube", "A smooth, capped tube", 0),
        ("LINE", "Line", "The bare centre line, for your own modifiers", 1),
    ],
)
_define(
    "segments",
    IntProperty,
    "Segments",
    "The number of pieces in each span",
    default=32,
    min=1,
    max=100_000,
    soft_max=256,
)
_define(
    "radius",
    FloatProperty,
    "Radius",
    "Half the thickness of the cable",
    default=DEFAULT_METRES["radius"],
    min=0,
    step=0.1,
    **_DISTANCE,
)
_define(
    "sides",
    IntProperty,
    "Sides",
    "The number of faces around the tube",
    default=12,
    min=3,
    max=128,
    soft_max=32,
)
_define(
    "route",
    EnumProperty,
    "Route",
    "Which anchors are joined",
    items=[
        ("PATH", "Path", "Each anchor to the next", 0),
        ("LOOP", "Loop", "Each anchor to the next, and the last to the first", 1),
        ("STAR", "Star", "The first anchor to each of the others", 2),
    ],
)
_define(
    "max_span",
    FloatProperty,
    "Longest Span",
    "Add poles along the guide so that no span is longer than this. 0 adds none",
    min=0,
    step=100,
    **_DISTANCE,
)
_define(
    "strands",
    IntProperty,
    "Strands",
    "The number of cables in each span",
    default=1,
    min=1,
    max=1000,
    soft_max=32,
)
_define("seed", IntProperty, "Seed", "Picks another set of variations", min=0, max=2**31 - 1)
_define(
    "spread",
    FloatProperty,
    "Spread",
    "How far from its anchor a strand may end",
    default=DEFAULT_METRES["spread"],
    min=0,
    step=0.1,
    **_DISTANCE,
)
_SHARE = {"min": 0, "max": 1, "subtype": "FACTOR"}
_define(
    "slack_variation",
    FloatProperty,
    "Vary Slack",
    "How much more or less slack a strand may have, as a share",
    default=0.4,
    **_SHARE,
)
_define(
    "radius_variation",
    FloatProperty,
    "Vary Radius",
    "How much thicker or thinner a strand may be, as a share",
    default=0.25,
    **_SHARE,
)
