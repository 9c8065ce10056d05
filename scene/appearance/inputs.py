"""From a cable's settings to the inputs of its node groups, with the proportions filled in."""

import math
from collections.abc import Callable
from typing import Any

from bpy.types import Object

from ...solver import CatenaryError
from ...styles import chain, hung, names, spans
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..sources.structures.suspended import has_deck
from . import carried, parts

# In radii of the cable. Three-strand rope is laid at about 3.5 diameters, and a link's inside is
# 3 to 5 diameters of its wire long.
LAY, PITCH, COIL_RADIUS, LEAD = 7.0, 8.0, 3.5, 20.0
VAULT_DEPTH, JOINT = 40.0, 0.08
SHORTEST_PITCH = 2 * chain.BEND

Values = dict[str, Any]


def values(cable: Object, settings_eval: Any, context: EvalContext) -> Values:
    """Objects come from the original settings, and numbers from the `animated` ones."""
    settings, slots = settings_of(cable), cable.material_slots
    found = {
        "Radius": settings_eval.radius,
        "Sides": settings.sides,
        "Caps": settings.caps,
        # A mesh that nodes make knows nothing of the object's slots, so it is told.
        "Material": slots[0].material if slots else None,
        "Gravity": settings_eval.gravity[:],
        "Roll": settings_eval.roll,
        "Keep Level": spans.keeps_level(settings),
        "Vertex Limit": names.MAX_VERTICES,
        "Metres per Unit": context.metres_per_unit,
        "Phase": settings_eval.sway_phase,
        "Vertex Colour": settings.vertex_colour,
        "Sway": settings_eval.sway,
        "Speed": settings_eval.sway_speed,
    }
    if of_style := _OF_STYLE.get(settings.style):
        found |= of_style(cable, settings_eval, context)
    if has_objects(settings):
        found |= _objects(cable, settings_eval)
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


def _tube(cable: Object, _: Any, __: EvalContext) -> Values:
    return {"Profile": parts.picked(cable, "profile")}


def _ribbon(_: Object, settings_eval: Any, __: EvalContext) -> Values:
    shape = settings_eval.ribbon_shape
    return {"Flat": shape != "UPRIGHT", "Upright": shape != "FLAT"}


def _rope(_: Object, settings_eval: Any, __: EvalContext) -> Values:
    return {
        "Strands": settings_eval.rope_strands,
        "Lay Length": settings_eval.lay_length or LAY * settings_eval.radius,
        "Steps": steps(settings_eval.sides),
    }


def _coil(cable: Object, settings_eval: Any, _: EvalContext) -> Values:
    return {
        "Turns": max(settings_of(cable).coil_turns, 1),
        "Steps": steps(settings_eval.sides),
        "Coil Radius": settings_eval.coil_radius or COIL_RADIUS * settings_eval.radius,
        "Lead": settings_eval.coil_lead or LEAD * settings_eval.radius,
    }


def _arch(cable: Object, settings_eval: Any, _: EvalContext) -> Values:
    form, radius = settings_eval.arch_form, settings_eval.radius
    profile = parts.picked(cable, "profile") if form == "ARCH" else None
    return {
        "Profile": profile,
        "Use Profile": profile is not None,
        "Depth": settings_eval.arch_depth or radius * (VAULT_DEPTH if form == "VAULT" else 2),
        "Stones": settings_eval.stones * (settings_eval.stones > 1),
        "Joint": settings_eval.stone_joint or JOINT * radius,
        "Vault": form == "VAULT",
        "Dome": form == "DOME",
    }


def _chain(cable: Object, settings_eval: Any, context: EvalContext) -> Values:
    link, radius = parts.picked(cable, "link"), settings_eval.radius
    if not (piece := parts.piece(link, settings_eval.piece_axis, context)):
        pitch = max(settings_eval.link_pitch or PITCH * radius, SHORTEST_PITCH * radius)
        return {"Piece": link, "Pitch": pitch}
    length, wire = piece.size[0], min(piece.size[1:])
    pitch = settings_eval.link_pitch or max(length - 2 * wire, length / 2)
    return _placed(link, piece, piece.centre) | {"Pitch": pitch}


def _custom(cable: Object, settings_eval: Any, context: EvalContext) -> Values:
    mesh = parts.picked(cable, "custom_mesh")
    found = {"Piece": mesh, "Repeat": settings_eval.custom_fit == "REPEAT", "Pitch": 0.0}
    if piece := parts.piece(mesh, settings_eval.piece_axis, context):
        found |= _placed(mesh, piece, (piece.centre[0], 0.0, 0.0)) | {"Pitch": piece.size[0]}
    return found


def _placed(obj: Object, piece: parts.Piece, centre: tuple[float, ...]) -> Values:
    return {
        "Piece": obj,
        "Piece Rotation": piece.rotation,
        "Piece Offset": tuple(-coordinate for coordinate in centre),
        "Keep Materials": piece.has_materials,
    }


def _objects(cable: Object, settings_eval: Any) -> Values:
    kind, end = settings_eval.hung, parts.picked(cable, "end_piece")
    single = parts.picked(cable, "hung_object") if kind == "OBJECT" else None
    collection = parts.picked(cable, "hung_collection") if kind == "COLLECTION" else None
    return {
        "Hung Kind": hung.KINDS.index(kind) if kind == "BULB" or single or collection else 0,
        "Hung Object": single,
        "Hung as Object": not parts.is_generated(single),
        "Hung Collection": collection,
        "Bulb Material": settings_of(cable).bulb_material,
        "Spacing": settings_eval.hung_spacing,
        "Count": settings_eval.hung_count,
        "Margin": settings_eval.hung_margin,
        "Plumb": settings_eval.hung_align == "PLUMB",
        "Hung Scale": settings_eval.hung_scale,
        "Seed": settings_eval.hung_seed,
        "End Piece": end,
        "End as Object": not parts.is_generated(end),
        "End Scale": settings_eval.end_scale,
        "At Start": bool(end) and settings_eval.end_sides != "END",
        "At End": bool(end) and settings_eval.end_sides != "START",
    }


_OF_STYLE: dict[str, Callable[[Object, Any, EvalContext], Values]] = {
    "TUBE": _tube,
    "RIBBON": _ribbon,
    "ROPE": _rope,
    "COIL": _coil,
    "CHAIN": _chain,
    "CUSTOM": _custom,
    "ARCH": _arch,
}
