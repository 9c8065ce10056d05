"""The part of `Object.catenary` for nets and structures."""

from bpy.props import StringProperty

from ..update import callbacks
from .anchor_properties import FIXED, INTERNAL, KEYABLE
from .shared_properties import shared


class NetSettings:
    __slots__ = ()

    pin_group: StringProperty(
        name="Pins",
        description="The guide's vertex group that holds the net. Empty keeps the first pins",
        update=callbacks.changed,
        **FIXED,
    )
    shell: shared("shell", update=callbacks.changed, **FIXED)
    face_material: shared("face_material", update=callbacks.changed, **FIXED)
    structure: shared("structure", update=callbacks.structure_changed, **FIXED)
    previous_structure: StringProperty(description="The structure before a switch", **INTERNAL)
    radials: shared("radials", update=callbacks.changed, **FIXED)
    web_turns: shared("web_turns", update=callbacks.changed, **FIXED)
    irregularity: shared("irregularity", update=callbacks.changed, **FIXED)
    hangers: shared("hangers", update=callbacks.changed, **FIXED)
    deck_width: shared("deck_width", update=callbacks.changed, **FIXED)
    hanger_gap: shared("hanger_gap", update=callbacks.changed, **KEYABLE)
    stagger: shared("stagger", update=callbacks.changed, **KEYABLE)
    deck_curve: shared("deck_curve", update=callbacks.changed, **KEYABLE)
    deck_weight: shared("deck_weight", update=callbacks.changed, **KEYABLE)
