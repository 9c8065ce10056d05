"""Ready-made structures. Each turns a cable's spans into many pieces."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Material, Object

from ....solver import CatenaryError, Spans, Status
from ...data.modes import IMPOSSIBLE, INPUTS
from ...data.shared_properties import DEFINITIONS, DISTANCE, SHARE, define
from ..span_set import SpanSet
from . import suspended, web

_LAYOUTS = {"WEB": web.layout, "OVERHEAD": suspended.overhead_line, "BRIDGE": suspended.bridge}
SETTINGS = {
    "WEB": ("radials", "web_turns", "irregularity", "seed"),
    "OVERHEAD": ("hangers", "hanger_gap", "stagger"),
    "BRIDGE": ("hangers", "hanger_gap", "deck_width", "deck_curve", "deck_weight"),
}
# What each starts with.
_STARTS: dict[str, dict[str, float]] = {
    "WEB": {"length_factor": 0.02, "segments": 4, "sides": 5, "radius": 0.002},
    "OVERHEAD": {
        "length_factor": 0.001,
        "segments": 4,
        "radius": 0.012,
        "hangers": 7,
        "hanger_gap": 0.5,
        "stagger": 0.25,
    },
    "BRIDGE": {
        "length_factor": 0.026,
        "segments": 4,
        "radius": 0.04,
        "hanger_gap": 1,
        "deck_width": 2,
    },
}

define(
    "structure",
    EnumProperty,
    "Structure",
    "What is built between the anchors",
    items=[
        ("NONE", "None", "Plain spans", 0),
        ("WEB", "Spider Web", "A frame, radials and a spiral, between three anchors or more", 1),
        ("OVERHEAD", "Overhead Line", "A messenger, droppers and a contact wire", 2),
        ("BRIDGE", "Bridge", "Main cables, and hangers down to a deck", 3),
    ],
)
define(
    "radials",
    IntProperty,
    "Radials",
    "About so many threads run from the hub",
    default=24,
    min=3,
    max=200,
    soft_max=50,
)
define("web_turns", IntProperty, "Turns", "Of the spiral", default=14, min=1, max=200, soft_max=30)
define(
    "irregularity",
    FloatProperty,
    "Irregularity",
    "Uneven spacing, and broken threads",
    default=0.5,
    **SHARE,
)
define(
    "hangers",
    IntProperty,
    "Hangers",
    "Hangers or droppers in each span",
    default=19,
    min=1,
    max=2000,
    soft_max=60,
)
define(
    "hanger_gap",
    FloatProperty,
    "Shortest",
    "The length of the shortest hanger",
    default=1,
    min=0,
    step=1,
    **DISTANCE,
)
define(
    "stagger",
    FloatProperty,
    "Stagger",
    "How far the contact wire zigzags to either side",
    default=0.25,
    min=-1e12,
    step=1,
    **DISTANCE,
)
define(
    "deck_width",
    FloatProperty,
    "Width",
    "Between the two main cables. 0 makes one",
    default=2,
    min=0,
    step=1,
    **DISTANCE,
)
define(
    "deck_curve",
    FloatProperty,
    "Deck Curve",
    "0 is a straight deck, and 1 the planks of a rope bridge",
    **SHARE,
)
define(
    "deck_weight",
    FloatProperty,
    "Deck Weight",
    "In newtons for each metre across",
    default=1000,
    min=0,
    max=1e12,
    step=1000,
)
define("shell", BoolProperty, "Shell", "Show the guide's faces on the net")
define(
    "face_material", PointerProperty, "Faces", "The material of a shell or a deck", type=Material
)


def layout(cable: Object, base: SpanSet, settings: Any, alone: Spans) -> SpanSet:
    """`alone` is how the spans would hang with nothing on them."""
    kind = settings.structure
    if not math.isfinite(sum(getattr(settings, name) for name in (*SETTINGS[kind], "weight"))):
        raise CatenaryError("A setting of the structure is not a number")
    if alone.status.any():
        span = int(alone.status.argmax())
        cause = IMPOSSIBLE[Status(alone.status[span])]
        base = base._replace(notice=f"{cause}: span {span} is drawn straight")
    return _LAYOUTS[kind](cable, base, settings, alone.sag)


def first_settings(given: dict[str, Any], metres_per_unit: float) -> dict[str, Any]:
    """What suits a new structure, apart from what is given."""
    found = _starts(given["structure"], metres_per_unit)
    if not given.keys().isdisjoint(INPUTS):
        del found["length_factor"]
    return found | given | {"previous_structure": given["structure"]}


def suit(settings: Any, metres_per_unit: float) -> None:
    """After a switch, the settings that the user has left alone start afresh."""
    old = _starts(settings.previous_structure, metres_per_unit)
    new = _starts(settings.structure, metres_per_unit)
    for name in old.keys() | new.keys():
        default = _in_units(name, DEFINITIONS[name][1]["default"], metres_per_unit)
        is_untouched = math.isclose(getattr(settings, name), old.get(name, default), rel_tol=1e-6)
        if is_untouched or not settings.is_property_set(name):
            setattr(settings, name, new.get(name, default))
    settings.previous_structure = settings.structure


def _starts(structure: str, metres_per_unit: float) -> dict[str, Any]:
    starts = _STARTS.get(structure, {})
    return {name: _in_units(name, value, metres_per_unit) for name, value in starts.items()}


def _in_units(name: str, value: float, metres_per_unit: float) -> float:
    return value / metres_per_unit if DEFINITIONS[name][1].get("unit") == "LENGTH" else value
