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
from bpy.types import PropertyGroup

from . import edits, modes, record
from .anchor_properties import FIXED, INTERNAL, KEYABLE, AnchorSettings
from .shared_properties import shared

SLACK_SLIDER_TOP = 2.0


def _readout(field: str) -> Any:
    return lambda settings: getattr(record.read(settings.id_data), field)


def _get_slack(settings: Any) -> float:
    return (settings.length_factor / SLACK_SLIDER_TOP) ** (1 / 3)


def _set_slack(settings: Any, slack: float) -> None:
    settings.length_factor = SLACK_SLIDER_TOP * slack**3


class CableSettings(PropertyGroup):
    format_version: IntProperty(
        name="Format Version",
        description="How this cable is stored. 0 on an object that is not a cable",
        **INTERNAL,
    )
    live: BoolProperty(
        name="Live",
        description="Follow the anchors and settings. Turn off to keep the present shape",
        default=True,
        update=edits.changed,
        **FIXED,
    )
    source: EnumProperty(
        description="Where the spans come from",
        items=[("ANCHORS", "Anchors", "A list of anchors", 0)],
        update=edits.changed,
        **INTERNAL,
    )
    anchors: CollectionProperty(
        name="Anchors",
        description="Where the cable is held, in order",
        type=AnchorSettings,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    active_anchor: IntProperty(
        name="Anchor", description="The anchor whose details are shown", min=0, **FIXED
    )

    mode: shared("mode", update=edits.mode_changed, **FIXED)
    length_factor: shared("length_factor", update=edits.value_changed("FACTOR"), **KEYABLE)
    length: shared("length", update=edits.value_changed("LENGTH"), **KEYABLE)
    sag: shared("sag", update=edits.value_changed("SAG"), **KEYABLE)
    lowest: shared("lowest", update=edits.value_changed("LOWEST"), **KEYABLE)
    tension: shared("tension", update=edits.value_changed("TENSION"), **KEYABLE)
    weight: shared("weight", update=edits.changed, **KEYABLE)
    gravity: shared("gravity", update=edits.changed, **KEYABLE)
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

    style: shared("style", update=edits.changed, **FIXED)
    segments: shared("segments", update=edits.changed, **FIXED)
    radius: shared("radius", update=edits.changed, **KEYABLE)
    sides: shared("sides", update=edits.changed, **FIXED)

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

    def number_anchors(self) -> None:
        """Give each new anchor a key of its own."""
        keys = [anchor.key for anchor in self.anchors]
        seen, last = {0}, max(keys, default=0)
        for index, key in enumerate(keys):
            if key in seen:
                self.anchors[index].key = last = last + 1
            seen.add(key)


_CLASSES = (AnchorSettings, CableSettings)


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
