"""The part of `Object.catenary` for nets and structures."""

from bpy.props import StringProperty

from . import edits
from .anchor_properties import FIXED, INTERNAL, KEYABLE
from .shared_properties import shared


class NetSettings:
    __slots__ = ()

    pin_group: StringProperty(
        name="Pins",
        description="The guide's vertex group that holds the net. Empty keeps the first pins",
        update=edits.changed,
        **FIXED,
    )
    shell: shared("shell", update=edits.changed, **FIXED)
    face_material: shared("face_material", update=edits.changed, **FIXED)
    structure: shared("structure", update=edits.structure_changed, **FIXED)
    previous_structure: StringProperty(description="The structure before a switch", **INTERNAL)
    radials: shared("radials", update=edits.changed, **FIXED)
    web_turns: shared("web_turns", update=edits.changed, **FIXED)
    irregularity: shared("irregularity", update=edits.changed, **FIXED)
    hangers: shared("hangers", update=edits.changed, **FIXED)
    deck_width: shared("deck_width", update=edits.changed, **FIXED)
    hanger_gap: shared("hanger_gap", update=edits.changed, **KEYABLE)
    stagger: shared("stagger", update=edits.changed, **KEYABLE)
    deck_curve: shared("deck_curve", update=edits.changed, **KEYABLE)
    deck_weight: shared("deck_weight", update=edits.changed, **KEYABLE)
