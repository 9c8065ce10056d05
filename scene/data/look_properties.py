"""The part of `Object.catenary` that decides what is drawn along the centre line."""

from typing import Any

from bpy.props import StringProperty

from ..update import callbacks
from .anchor_properties import FIXED, INTERNAL, KEYABLE
from .look_definitions import OBJECT_TYPES
from .shared_properties import shared


def _fixed(setting: str) -> Any:
    return shared(setting, update=callbacks.changed, **FIXED)


def _keyable(setting: str) -> Any:
    return shared(setting, update=callbacks.changed, **KEYABLE)


def _picked(setting: str) -> Any:
    def suits(settings: Any, obj: Any) -> bool:
        types = OBJECT_TYPES.get(setting)
        return obj != settings.id_data and (not types or obj.type in types)

    return shared(setting, poll=suits, update=callbacks.part_picked(setting), **FIXED)


class LookSettings:
    __slots__ = ()

    style: shared("style", update=callbacks.style_changed, **FIXED)
    radius: _keyable("radius")
    sides: _fixed("sides")
    caps: _fixed("caps")
    roll: _keyable("roll")
    profile: _picked("profile")
    ribbon_shape: _fixed("ribbon_shape")
    rope_strands: _fixed("rope_strands")
    lay_length: _keyable("lay_length")
    link: _picked("link")
    link_pitch: _keyable("link_pitch")
    coil_turns: _fixed("coil_turns")
    coil_radius: _keyable("coil_radius")
    coil_lead: _keyable("coil_lead")
    custom_mesh: _picked("custom_mesh")
    custom_fit: _fixed("custom_fit")
    piece_axis: _fixed("piece_axis")
    arch_form: _fixed("arch_form")
    arch_depth: _keyable("arch_depth")
    stones: _fixed("stones")
    stone_joint: _keyable("stone_joint")
    weighted: _fixed("weighted")
    foot_ratio: _keyable("foot_ratio")

    hung: _fixed("hung")
    hung_object: _picked("hung_object")
    hung_collection: _picked("hung_collection")
    bulb_material: _fixed("bulb_material")
    hung_spacing: _keyable("hung_spacing")
    hung_count: _fixed("hung_count")
    hung_margin: _keyable("hung_margin")
    hung_align: _fixed("hung_align")
    hung_scale: _keyable("hung_scale")
    hung_seed: _fixed("hung_seed")
    end_piece: _picked("end_piece")
    end_sides: _fixed("end_sides")
    end_scale: _keyable("end_scale")

    sway: _keyable("sway")
    sway_speed: _keyable("sway_speed")
    sway_phase: _keyable("sway_phase")
    vertex_colour: _fixed("vertex_colour")
    always_uvs: _fixed("always_uvs")
    picked_parts: StringProperty(description="The object fields that were filled", **INTERNAL)
