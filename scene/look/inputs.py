"""From a cable's settings to the inputs of its node groups, with the proportions filled in."""

import math
from collections.abc import Callable
from typing import Any

from bpy.types import Object

from ...solver import CatenaryError
from ...styles import chain, hung, names, spans
from ..cables import settings_of
from ..nets.suspended import has_deck
from ..world import World
from . import carried, parts

# In radii of the cable. Three-strand rope is laid at about 3.5 diameters, and a link's inside is
# 3 to 5 diameters of its wire long.
LAY, PITCH, COIL_RADIUS, LEAD = 7.0, 8.0, 3.5, 20.0
VAULT_DEPTH, JOINT = 40.0, 0.08
SHORTEST_PITCH = 2 * chain.BEND

Values = dict[str, Any]


def values(cable: Object, animated: Any, world: World) -> Values:
    """Objects come from the original settings, and numbers from the `animated` ones."""
    settings, slots = settings_of(cable), cable.material_slots
    found = {
        "Radius": animated.radius,
        "Sides": settings.sides,
        "Caps": settings.caps,
        # A mesh that nodes make knows nothing of the object's slots, so it is told.
        "Material": slots[0].material if slots else None,
        "Gravity": animated.gravity[:],
        "Roll": animated.roll,
        "Keep Level": spans.keeps_level(settings),
        "Vertex Limit": names.MAX_VERTICES,
        "Metres per Unit": world.metres_per_unit,
        "Phase": animated.sway_phase,
        "Vertex Colour": settings.vertex_colour,
        "Sway": animated.sway,
        "Speed": animated.sway_speed,
    }
    if of_style := _OF_STYLE.get(settings.style):
        found |= of_style(cable, animated, world)
    if has_objects(settings):
        found |= _objects(cable, animated)
    if has_faces(settings):
        found["Guide"] = settings.guide if settings.source == "NET" else None
        found["Face Material"] = settings.face_material
    if settings.physics:
        found |= carried.values(cable)
    for name, value in found.items():
        if type(value) is float and not math.isfinite(value):
            raise CatenaryError(f"The {name.lower()} is not a number")
    if not math.isfinite(sum(found["Gravity"])):
        del found["Gravity"]  # The rebuild says so.
    return found


def has_objects(settings: Any) -> bool:
    return settings.hung != "NONE" or settings.end_piece is not None


def has_faces(settings: Any) -> bool:
    return settings.shell if settings.source == "NET" else has_deck(settings)


def steps(sides: int) -> int:
    """Along one turn of a strand or a coil."""
    return max(3 * sides // 2, 6)


def _tube(cable: Object, _: Any, __: World) -> Values:
    return {"Profile": parts.picked(cable, "profile")}


def _ribbon(_: Object, animated: Any, __: World) -> Values:
    shape = animated.ribbon_shape
    return {"Flat": shape != "UPRIGHT", "Upright": shape != "FLAT"}


def _rope(_: Object, animated: Any, __: World) -> Values:
    return {
        "Strands": animated.rope_strands,
        "Lay Length": animated.lay_length or LAY * animated.radius,
        "Steps": steps(animated.sides),
    }


def _coil(cable: Object, animated: Any, _: World) -> Values:
    return {
        "Turns": max(settings_of(cable).coil_turns, 1),
        "Steps": steps(animated.sides),
        "Coil Radius": animated.coil_radius or COIL_RADIUS * animated.radius,
        "Lead": animated.coil_lead or LEAD * animated.radius,
    }


def _arch(cable: Object, animated: Any, _: World) -> Values:
    form, radius = animated.arch_form, animated.radius
    profile = parts.picked(cable, "profile") if form == "ARCH" else None
    return {
        "Profile": profile,
        "Use Profile": profile is not None,
        "Depth": animated.arch_depth or radius * (VAULT_DEPTH if form == "VAULT" else 2),
        "Stones": animated.stones * (animated.stones > 1),
        "Joint": animated.stone_joint or JOINT * radius,
        "Vault": form == "VAULT",
        "Dome": form == "DOME",
    }


def _chain(cable: Object, animated: Any, world: World) -> Values:
    link, radius = parts.picked(cable, "link"), animated.radius
    if not (piece := parts.piece(link, animated.piece_axis, world)):
        pitch = max(animated.link_pitch or PITCH * radius, SHORTEST_PITCH * radius)
        return {"Piece": link, "Pitch": pitch}
    length, wire = piece.size[0], min(piece.size[1:])
    pitch = animated.link_pitch or max(length - 2 * wire, length / 2)
    return _placed(link, piece, piece.centre) | {"Pitch": pitch}


def _custom(cable: Object, animated: Any, world: World) -> Values:
    mesh = parts.picked(cable, "custom_mesh")
    found = {"Piece": mesh, "Repeat": animated.custom_fit == "REPEAT", "Pitch": 0.0}
    if piece := parts.piece(mesh, animated.piece_axis, world):
        found |= _placed(mesh, piece, (piece.centre[0], 0.0, 0.0)) | {"Pitch": piece.size[0]}
    return found


def _placed(thing: Object, piece: parts.Piece, centre: tuple[float, ...]) -> Values:
    return {
        "Piece": thing,
        "Piece Rotation": piece.rotation,
        "Piece Offset": tuple(-coordinate for coordinate in centre),
        "Keep Materials": piece.has_materials,
    }


def _objects(cable: Object, animated: Any) -> Values:
    kind, end = animated.hung, parts.picked(cable, "end_piece")
    single = parts.picked(cable, "hung_object") if kind == "OBJECT" else None
    collection = parts.picked(cable, "hung_collection") if kind == "COLLECTION" else None
    return {
        "Hung Kind": hung.KINDS.index(kind) if kind == "BULB" or single or collection else 0,
        "Hung Object": single,
        "Hung as Object": not parts.is_generated(single),
        "Hung Collection": collection,
        "Bulb Material": settings_of(cable).bulb_material,
        "Spacing": animated.hung_spacing,
        "Count": animated.hung_count,
        "Margin": animated.hung_margin,
        "Plumb": animated.hung_align == "PLUMB",
        "Hung Scale": animated.hung_scale,
        "Seed": animated.hung_seed,
        "End Piece": end,
        "End as Object": not parts.is_generated(end),
        "End Scale": animated.end_scale,
        "At Start": bool(end) and animated.end_sides != "END",
        "At End": bool(end) and animated.end_sides != "START",
    }


_OF_STYLE: dict[str, Callable[[Object, Any, World], Values]] = {
    "TUBE": _tube,
    "RIBBON": _ribbon,
    "ROPE": _rope,
    "COIL": _coil,
    "CHAIN": _chain,
    "CUSTOM": _custom,
    "ARCH": _arch,
}
