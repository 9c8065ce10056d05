"""`Object.catenary`. Names and enum numbers are in users' files and scripts: they stay."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ..sources.guide_edges import GUIDE_TYPES
from ..update import callbacks
from . import line_properties, modes, record
from .anchor_properties import FIXED, INTERNAL, KEYABLE, LIST, AnchorSettings
from .line_properties import SpanOverride, Wiring
from .look_properties import LookSettings
from .net_properties import NetSettings
from .physics_properties import PhysicsSettings, Weight
from .shared_properties import shared

SLACK_SLIDER_TOP = 2.0


def _readout(field: str) -> Any:
    return lambda settings: getattr(record.read(settings.id_data), field)


def _other_object_of(*types: str) -> Any:
    return lambda settings, obj: obj.type in types and obj != settings.id_data


def _get_slack(settings: Any) -> float:
    return (settings.length_factor / SLACK_SLIDER_TOP) ** (1 / 3)


def _set_slack(settings: Any, slack: float) -> None:
    settings.length_factor = SLACK_SLIDER_TOP * slack**3


class CableSettings(LookSettings, PhysicsSettings, NetSettings, PropertyGroup):
    __slots__ = ()  # Or a mistyped setting would become a Python attribute, unnoticed.

    format_version: IntProperty(
        name="Format Version",
        description="How this cable is stored. 0 on an object that is not a cable",
        **INTERNAL,
    )
    live: BoolProperty(
        name="Live",
        description="Follow the anchors and settings. Turn off to keep the present shape",
        default=True,
        update=callbacks.changed,
        **FIXED,
    )
    source: EnumProperty(
        description="Where the spans come from",
        items=[
            ("ANCHORS", "Anchors", "A list of anchors", 0),
            ("POLES", "Poles", "The docks on a list of poles", 1),
            ("GUIDE", "Guide", "The edges of a mesh or curve", 2),
            ("ARRAYS", "Arrays", "Fixed points, stored on the cable", 3),
            ("NET", "Net", "The edges of a mesh, tied to each other", 4),
        ],
        update=callbacks.rewired,
        **INTERNAL,
    )
    anchors: CollectionProperty(
        name="Anchors",
        description="Where the cable is held, in order",
        type=AnchorSettings,
        **LIST,
    )
    active_anchor: IntProperty(
        name="Anchor", description="The anchor whose details are shown", min=0, **FIXED
    )

    route: shared("route", update=callbacks.changed, **FIXED)
    wiring: PointerProperty(description="The docks that were found", type=Wiring, **INTERNAL)

    guide: PointerProperty(
        name="Guide",
        description="The mesh or curve whose edges are the spans",
        type=Object,
        poll=_other_object_of(*GUIDE_TYPES),
        update=callbacks.rewired,
        **FIXED,
    )
    pole_kind: EnumProperty(
        name="Pole",
        description="What is copied to each point of the guide",
        items=[
            ("OBJECT", "Object", "An object with its children", 0),
            ("COLLECTION", "Collection", "A whole collection", 1),
        ],
        update=callbacks.rewired,
        **FIXED,
    )
    pole: PointerProperty(
        name="Pole",
        description="The object to copy to each point of the guide. Its child empties are docks",
        type=Object,
        poll=lambda settings, obj: obj != settings.id_data,
        update=callbacks.pole_picked("OBJECT"),
        **FIXED,
    )
    pole_collection: PointerProperty(
        name="Pole",
        description="The collection to copy to each point of the guide. Its empties are docks",
        type=Collection,
        update=callbacks.pole_picked("COLLECTION"),
        **FIXED,
    )
    max_span: shared("max_span", update=callbacks.count_changed("max_span"), **FIXED)
    terrain: PointerProperty(
        name="Terrain",
        description="A mesh to stand the poles on, straight above or below the guide",
        type=Object,
        poll=_other_object_of("MESH"),
        update=callbacks.changed,
        **FIXED,
    )

    mode: shared("mode", update=callbacks.mode_changed, **FIXED)
    length_factor: shared("length_factor", update=callbacks.value_changed("FACTOR"), **KEYABLE)
    length: shared("length", update=callbacks.value_changed("LENGTH"), **KEYABLE)
    sag: shared("sag", update=callbacks.value_changed("SAG"), **KEYABLE)
    lowest: shared("lowest", update=callbacks.value_changed("LOWEST"), **KEYABLE)
    tension: shared("tension", update=callbacks.value_changed("TENSION"), **KEYABLE)
    weight: shared("weight", update=callbacks.changed, **KEYABLE)
    gravity: shared("gravity", update=callbacks.gravity_changed, **KEYABLE)
    slack_slider: FloatProperty(
        name="Slack",
        description="The length factor on a scale that is as fine near taut as it is near slack",
        min=0,
        max=1,
        precision=2,
        subtype="FACTOR",
        get=_get_slack,
        set=_set_slack,
        options=set(),
    )
    previous_mode: EnumProperty(
        description="The mode before a switch", items=modes.ITEMS, **INTERNAL
    )
    held_mode: StringProperty(description="A mode that still shapes the cable", **INTERNAL)
    held_value: FloatProperty(description="The chosen mode's value at the switch", **INTERNAL)

    segments: shared("segments", update=callbacks.count_changed("segments"), **FIXED)

    strands: shared("strands", update=callbacks.count_changed("strands"), **FIXED)
    seed: shared("seed", update=callbacks.changed, **FIXED)
    spread: shared("spread", update=callbacks.changed, **KEYABLE)
    slack_variation: shared("slack_variation", update=callbacks.changed, **KEYABLE)
    radius_variation: shared("radius_variation", update=callbacks.changed, **KEYABLE)
    overrides: CollectionProperty(
        name="Overrides",
        description="Spans with a shape input of their own",
        type=SpanOverride,
        **LIST,
    )

    shown_length: FloatProperty(
        name="Length",
        description="The length of the whole cable",
        unit="LENGTH",
        precision=4,
        get=_readout("length"),
        options=set(),
    )
    shown_sag: FloatProperty(
        name="Sag",
        description="The greatest drop below the straight line between two anchors",
        unit="LENGTH",
        precision=4,
        get=_readout("sag"),
        options=set(),
    )
    shown_lowest_point: FloatVectorProperty(
        name="Lowest Point",
        description="Where the cable hangs lowest, in world space",
        subtype="TRANSLATION",
        precision=4,
        get=_readout("lowest_point"),
        options=set(),
    )

    def tidy_anchors(self) -> None:
        """Give each new anchor a key of its own, and note the names of renamed bones."""
        for anchor in self.anchors:
            if anchor.kind == "BONE" and anchor.bone != anchor.bone_name:
                anchor.bone_name = anchor.bone
        keys = [anchor.key for anchor in self.anchors]
        seen, last = {0}, max(keys, default=0)
        for index, key in enumerate(keys):
            if key in seen:
                self.anchors[index].key = last = last + 1
            seen.add(key)


_CLASSES = (AnchorSettings, Weight, *line_properties.CLASSES, CableSettings)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    owner: Any = bpy.types.Object
    owner.catenary = PointerProperty(
        name="Catenary", description="Settings of a hanging cable", type=CableSettings, **KEYABLE
    )


def unregister() -> None:
    owner: Any = bpy.types.Object
    del owner.catenary
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
