"""The settings that a cable, the operators that make one and `api.hang` all take."""

from typing import Any

from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from . import modes

# Defaults that follow the scene's unit scale.
DEFAULT_METRES = {"radius": 0.02, "spread": 0.08, "hung_spacing": 0.5}
DISTANCE = {"unit": "LENGTH", "precision": 4, "max": 1e12}

SHARE = {"min": 0, "max": 1, "subtype": "FACTOR"}
DEFINITIONS: dict[str, tuple[Any, dict[str, Any]]] = {}


def define(setting: str, kind: Any, name: str, description: str, **options: Any) -> None:
    DEFINITIONS[setting] = kind, {"name": name, "description": description, **options}


def shared(setting: str, **options: Any) -> Any:
    kind, common = DEFINITIONS[setting]
    return kind(**common, **options)


define("mode", EnumProperty, "Mode", "What decides how slack the cable is", items=modes.ITEMS)
define(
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
define("length", FloatProperty, "Length", "The length of each span", default=10, min=0, **DISTANCE)
define(
    "sag",
    FloatProperty,
    "Sag",
    "How far each span drops below the straight line between its anchors",
    default=1,
    min=0,
    step=1,
    **DISTANCE,
)
define(
    "lowest",
    FloatProperty,
    "Lowest Height",
    "The height of each span's lowest point in the world, measured against gravity",
    min=-1e12,
    step=1,
    **DISTANCE,
)
define(
    "tension",
    FloatProperty,
    "Tension",
    "The horizontal pull in the cable, in newtons",
    default=100,
    min=0,
    max=1e18,
    step=10,
)
define(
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
define(
    "gravity",
    FloatVectorProperty,
    "Gravity",
    "The direction in which the cable hangs, in world space",
    default=(0, 0, -1),
    subtype="XYZ",
)
define(
    "style",
    EnumProperty,
    "Style",
    "What is drawn along the centre line",
    items=[
        ("TUBE", "Tube", "A smooth tube, round or with a profile", 0),
        ("RIBBON", "Ribbon", "A flat or crossed strip, for distant wires", 2),
        ("ROPE", "Rope", "Twisted strands", 3),
        ("CHAIN", "Chain", "Rigid links. The radius is that of their wire", 4),
        ("COIL", "Coil", "A telephone cord. The radius is that of its wire", 5),
        ("CUSTOM", "Custom", "Your own mesh, repeated or stretched along the cable", 6),
        (
            "ARCH",
            "Arch",
            "Masonry: an arch, a vault or a dome. The radius is half its thickness",
            7,
        ),
        ("LINE", "Line", "The bare centre line, for your own modifiers", 1),
    ],
)
define(
    "segments",
    IntProperty,
    "Segments",
    "The number of pieces in each span",
    default=32,
    min=1,
    max=100_000,
    soft_max=256,
)
define(
    "radius",
    FloatProperty,
    "Radius",
    "Half the thickness of the cable",
    default=DEFAULT_METRES["radius"],
    min=0,
    step=0.1,
    **DISTANCE,
)
define(
    "sides",
    IntProperty,
    "Sides",
    "The number of faces around the tube, or each strand or wire",
    default=12,
    min=3,
    max=128,
    soft_max=32,
)
define(
    "route",
    EnumProperty,
    "Route",
    "Which anchors are joined",
    items=[
        ("PATH", "Path", "Each anchor to the next", 0),
        ("LOOP", "Loop", "Each anchor to the next, and the last to the first", 1),
        ("STAR", "Star", "The first anchor to each of the others", 2),
        ("PAIRS", "Pairs", "The first anchor to the second, the third to the fourth, and so on", 3),
    ],
)
define(
    "max_span",
    FloatProperty,
    "Longest Span",
    "Add poles along the guide so that no span is longer than this. 0 adds none",
    min=0,
    step=100,
    **DISTANCE,
)
define(
    "strands",
    IntProperty,
    "Strands",
    "The number of cables in each span",
    default=1,
    min=1,
    max=1000,
    soft_max=32,
)
define("seed", IntProperty, "Seed", "Picks another set of variations", min=0, max=2**31 - 1)
define(
    "spread",
    FloatProperty,
    "Spread",
    "How far from its anchor a strand may end",
    default=DEFAULT_METRES["spread"],
    min=0,
    step=0.1,
    **DISTANCE,
)
define(
    "slack_variation",
    FloatProperty,
    "Vary Slack",
    "How much more or less slack a strand may have, as a share",
    default=0.4,
    **SHARE,
)
define(
    "radius_variation",
    FloatProperty,
    "Vary Radius",
    "How much thicker or thinner a strand may be, as a share",
    default=0.25,
    **SHARE,
)
