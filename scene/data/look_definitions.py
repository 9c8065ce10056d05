"""The settings that decide what is drawn along the centre line."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Collection, Material, Object

from .shared_properties import DISTANCE, define

NAMES: list[str] = []


def _define(setting: str, kind: Any, name: str, description: str, **options: Any) -> None:
    NAMES.append(setting)
    define(setting, kind, name, description, **options)


def _choice(setting: str, name: str, description: str, *items: tuple[str, str, str]) -> None:
    numbered = [(*item, number) for number, item in enumerate(items)]  # So add at the end only.
    _define(setting, EnumProperty, name, description, items=numbered)


def _size(setting: str, name: str, description: str, default: float = 0) -> None:
    _define(setting, FloatProperty, name, description, default=default, min=0, step=1, **DISTANCE)


def _object(setting: str, name: str, description: str) -> None:
    _define(setting, PointerProperty, name, description, type=Object)


def _whole(setting: str, name: str, description: str, least: int, most: int, **more: int) -> None:
    _define(setting, IntProperty, name, description, min=least, max=most, **more)


def _scale(setting: str, description: str) -> None:
    _define(setting, FloatProperty, "Scale", description, default=1, min=0, max=1e6, soft_max=10)


_define("caps", BoolProperty, "Caps", "Close the ends of each span", default=True)
_define(
    "roll",
    FloatProperty,
    "Roll",
    "Turn the cross-section about the centre line",
    min=-1e6,
    max=1e6,
    subtype="ANGLE",
    step=100,
)
_object("profile", "Profile", "A curve for the cross-section, which is scaled to the radius")
_choice(
    "ribbon_shape",
    "Shape",
    "How the strip stands",
    ("CROSSED", "Crossed", "Two strips, seen from every side"),
    ("FLAT", "Flat", "One level strip, like a strap"),
    ("UPRIGHT", "Upright", "One strip on edge, like barrier tape"),
)
_whole("rope_strands", "Strands", "The number of strands twisted together", 2, 24, default=3)
_size("lay_length", "Lay Length", "The length of one full twist. 0 suits it to the radius")
_object("link", "Link", "A mesh to use in place of the built-in link, at its own size")
_size("link_pitch", "Pitch", "The inside length of a link. 0 suits it to the radius or the link")
_whole(
    "coil_turns",
    "Turns",
    "The turns in each span. 0 counts them from the length",
    0,
    100_000,
    soft_max=500,
)
_size("coil_radius", "Coil Radius", "The radius of the turns. 0 suits it to the wire")
_size("coil_lead", "Leads", "The straight length at each end. 0 suits it to the wire")
_object("custom_mesh", "Mesh", "The mesh to bend along the cable. Its origin is on the centre line")
_choice(
    "custom_fit",
    "Fit",
    "How the mesh fills a span",
    ("REPEAT", "Repeat", "A whole number of copies, each as near its own length as can be"),
    ("STRETCH", "Stretch", "One copy from anchor to anchor"),
)
_choice(
    "piece_axis",
    "Axis",
    "Which of the mesh's own axes runs along the cable",
    ("AUTO", "Longest", "The axis along which it is longest"),
    *((axis, axis, f"Its {axis} axis") for axis in "XYZ"),
)
_choice(
    "arch_form",
    "Form",
    "What is built on the curve",
    ("ARCH", "Arch", "A single arch"),
    ("VAULT", "Vault", "A barrel vault: the arch, extruded"),
    ("DOME", "Dome", "The arch, turned about its middle"),
)
_size(
    "arch_depth", "Depth", "From front to back. 0 makes an arch square, and a vault 40 radii long"
)
_whole(
    "stones",
    "Stones",
    "Separate wedge stones in each span. 0 makes it one piece",
    0,
    10_000,
    soft_max=100,
)
_size("stone_joint", "Joint", "The gap between stones. 0 suits it to the radius")
_define(
    "weighted",
    BoolProperty,
    "Weighted",
    "Thicken towards the feet, and take the curve that suits that",
)
_define(
    "foot_ratio",
    FloatProperty,
    "Foot Ratio",
    "The area of the cross-section at the feet, as a multiple of that at the crown",
    default=4,
    min=1,
    max=1000,
    soft_max=20,
)

_choice(
    "hung",
    "Hang",
    "What hangs from the cable",
    ("NONE", "Nothing", "Nothing hangs from it"),
    ("BULB", "Bulbs", "Festoon bulbs, in proportion to the radius"),
    ("OBJECT", "Object", "Copies of an object"),
    ("COLLECTION", "Collection", "A seeded pick from a collection's objects and collections"),
)
_object("hung_object", "Object", "What to hang. Its origin is put on the cable")
_define("hung_collection", PointerProperty, "Collection", "What to pick from", type=Collection)
_define("bulb_material", PointerProperty, "Glass", "The bulbs' material", type=Material)
_size("hung_spacing", "Spacing", "The length of cable from one object to the next", 0.5)
_whole(
    "hung_count", "Count", "So many in each span. 0 goes by the spacing", 0, 1_000_000, soft_max=200
)
_size("hung_margin", "Margin", "The length kept free at each end of a span")
_choice(
    "hung_align",
    "Align",
    "How the objects are turned",
    ("PLUMB", "Plumb", "Upright, with X along the span"),
    ("TANGENT", "Tangent", "With X along the cable itself"),
)
_scale("hung_scale", "The size of the hung objects")
_whole("hung_seed", "Seed", "Makes another pick from the collection", 0, 2**31 - 1)
_object("end_piece", "End Piece", "A plug or insulator for each anchor. Its X points into the span")
_choice(
    "end_sides",
    "At",
    "Which ends of each span get a piece",
    ("BOTH", "Both", "Both ends"),
    ("START", "Start", "The start only"),
    ("END", "End", "The end only"),
)
_scale("end_scale", "The size of the end pieces")

_define(
    "sway",
    FloatProperty,
    "Strength",
    "How far each span swings to either side",
    min=0,
    max=math.pi,
    soft_max=math.pi / 2,
    subtype="ANGLE",
    step=100,
)
_define(
    "sway_speed", FloatProperty, "Speed", "Swings a second", default=0.4, min=0, max=1e3, step=1
)
_define(
    "sway_phase",
    FloatProperty,
    "Phase",
    "Where in its swing the first span starts, as a share of one swing",
    min=-1e6,
    max=1e6,
    soft_min=0,
    soft_max=1,
)
_define(
    "vertex_colour",
    BoolProperty,
    "Vertex Colour",
    "Write the sway weight, the phase and the place along the span as red, green and blue",
)
_define(
    "always_uvs",
    BoolProperty,
    "Always UVs",
    "Make UVs and attributes even for a very long line whose material does not read them",
)

# Giving one of these is choosing to use it.
IMPLIED = {
    "profile": ("style", "TUBE"),
    "arch_form": ("style", "ARCH"),
    "link": ("style", "CHAIN"),
    "custom_mesh": ("style", "CUSTOM"),
    "hung_object": ("hung", "OBJECT"),
    "hung_collection": ("hung", "COLLECTION"),
}
GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")
OBJECT_TYPES = {"profile": ("CURVE",), "link": GEOMETRY_TYPES, "custom_mesh": GEOMETRY_TYPES}
