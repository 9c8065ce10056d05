"""The part of `Object.catenary` that every cable has.

Names, defaults and the order of choices are in users' files and scripts: they stay.
"""

from typing import Any

from bpy.types import Material, Object, PropertyGroup

from ...saved_format import SETTINGS
from ...settings import (
    Choice,
    Entries,
    Number,
    Pick,
    Settings,
    Text,
    Toggle,
    Use,
    Vector,
    Whole,
    distance,
)
from ...styles.style import LookSettings
from ...styles.versions import curves_played_by, strips
from . import record
from .anchor_settings import AnchorSettings
from .bundle_settings import BundleSettings
from .cables import stored_settings
from .modes import MODES

_GIVEN = Use.KEYWORD | Use.OPERATOR
_MODE_CHOICES = {name: (mode.label, mode.description) for name, mode in MODES.items()}


def _readout(field: str) -> dict[str, Any]:
    """Return the options of a read-only setting that shows a field of the cable's record."""

    def get(stored: PropertyGroup) -> object:
        return getattr(record.read(Settings(stored).cable), field)

    return {"get": get, "precision": 4, "without": Use.KEYED}


class ShapeInput(Settings):
    """How slack a cable is, or one of its spans. Setting a value chooses its mode."""

    default_use = _GIVEN | Use.ONCE | Use.SHAPE

    mode = Choice("Mode", "What decides how slack the cable is", _MODE_CHOICES)
    length_factor = Number(
        "Slack",
        "How much longer than the straight distance the cable is. 0 is taut, and 0.1 is 10% longer",
        default=0.05,
        min=0,
        max=1e6,
        soft_max=10,
        step=0.1,
        precision=4,
        use=Use.PRESET,
        without=Use.ONCE,
        implies={"mode": "FACTOR"},
    )
    length = distance(
        "Length", "The length of each span", default=10, step=3, implies={"mode": "LENGTH"}
    )
    sag = distance(
        "Sag",
        "How far each span drops below the straight line between its anchors",
        default=1,
        implies={"mode": "SAG"},
    )
    lowest = distance(
        "Lowest Height",
        "The height of each span's lowest point in the world, measured against gravity",
        min=-1e12,
        implies={"mode": "LOWEST"},
    )
    tension = Number(
        "Tension",
        "The horizontal pull in the cable, in newtons",
        default=100,
        min=0,
        max=1e18,
        step=10,
        suffix="N",
        implies={"mode": "TENSION"},
    )

    def value_of(self, mode: str) -> float:
        """Return the value of a mode's setting, such as `sag` for "SAG"."""
        return getattr(self, MODES[mode].setting)


class SpanOverride(ShapeInput):
    """A shape input for one span, which overrules the cable's."""

    span = Whole("Span", "The number of the span, counted from 0", min=0)
    span_key = Text("", "Stands for the span's two anchors", use=Use.HIDDEN)

    def changed(self, name: str) -> None:
        if name == "span":
            self.span_key = ""


class CableSettings(BundleSettings, ShapeInput):
    """The settings that every cable has, whatever its source and its style."""

    default_use = Use.NONE

    format_version = Whole(
        "Format Version",
        "How this cable is stored. 0 on an object that is not a cable",
        use=Use.HIDDEN,
    )
    live = Toggle(
        "Live",
        "Have the cable follow its anchors and settings. Turn off to keep its present shape",
        default=True,
    )
    anchors = Entries("Anchors", "Where the cable is held, in order", AnchorSettings)
    active_anchor = Whole("Anchor", "The anchor whose details are shown", min=0, update=None)
    overrides = Entries("Overrides", "Spans with a shape input of their own", SpanOverride)
    face_material = Pick(
        "Face Material", "The material of a shell or a deck", Material, use=Use.KEYWORD
    )
    picked_parts = Text("", "The object fields that were filled", use=Use.HIDDEN)

    scale_object = Pick(
        "Scale With",
        "An object, such as a rig, whose scale a fixed length follows from now on",
        Object,
        use=Use.KEYWORD,
    )
    scale_reference = Number(
        "", "That object's scale when it was picked", use=Use.HIDDEN, without=Use.KEYED
    )
    scale_size = Number(
        "", "That object's size in the world at the last edit", use=Use.HIDDEN, without=Use.KEYED
    )
    scale_growth = Number(
        "", "Its growth at the last edit", default=1, use=Use.HIDDEN, without=Use.KEYED
    )
    weight = Number(
        "Own Weight",
        "The weight of one metre of cable, in newtons. A kilogram weighs about 9.8",
        default=1,
        min=1e-9,
        soft_min=0.001,
        max=1e12,
        precision=3,
        suffix="N/m",
        use=_GIVEN | Use.SHAPE,
    )
    gravity = Vector(
        "Gravity",
        "The direction in which the cable hangs, in world space",
        default=(0, 0, -1),
        subtype="XYZ",
        use=_GIVEN | Use.SHAPE,
    )
    segments = Whole(
        "Segments",
        "The number of straight pieces that each span is drawn with",
        default=32,
        min=1,
        max=100_000,
        soft_max=256,
        use=LookSettings.default_use | Use.OPERATOR | Use.COUNT,
    )
    previous_mode = Choice(
        "", "The mode before a switch", _MODE_CHOICES, use=Use.HIDDEN | Use.SHAPE
    )
    held_mode = Text("", "A mode that still shapes the cable", use=Use.HIDDEN | Use.SHAPE)
    held_value = Number(
        "", "The chosen mode's value at the switch", use=Use.HIDDEN | Use.SHAPE, without=Use.KEYED
    )

    preset = Text("", "The preset that was last applied", use=Use.HIDDEN | Use.LOOK)
    preset_digest = Text("", "Of the look that it gave", use=Use.HIDDEN | Use.LOOK)
    preset_took = Text("", "Which of the kept settings it set", use=Use.HIDDEN | Use.LOOK)

    substitute = Pick("", "The bake or copy that renders in its place", Object, use=Use.HIDDEN)
    substitute_kind = Text("", "Which of the two it is, or was", use=Use.HIDDEN)
    hidden_by_us = Text("", "What was changed to hide it from renders", use=Use.HIDDEN)

    shown_length = Number(
        "Total Length", "The length of the whole cable", unit="LENGTH", **_readout("length")
    )
    shown_sag = Number(
        "Greatest Sag",
        "The greatest drop below the straight line between two anchors",
        unit="LENGTH",
        **_readout("sag"),
    )
    shown_lowest_point = Vector(
        "Lowest Point",
        "Where the cable hangs lowest, in world space",
        subtype="TRANSLATION",
        **_readout("lowest_point"),
    )

    def changed(self, name: str) -> None:
        if any(mode.setting == name for mode in MODES.values()):
            self.previous_mode, self.held_mode = self.mode, ""
        if name == "scale_object":
            for each in (self, *self.overrides):  # It keeps the length that it has grown to.
                each.length *= self.scale_growth
            self.scale_reference, self.scale_growth = 0, 1

    def mode_in_effect(self, chosen: str) -> str:
        """Return the mode that shapes the cable.

        After a switch to a mode in which no value gives the shape, the old one stays in effect
        until the user changes the new one's value.
        """
        is_held = self.held_mode and self.value_of(chosen) == self.held_value
        return self.held_mode if is_held else chosen

    def is_animated(self, name: str) -> bool:
        """Return whether a setting has keys or a driver."""
        if not (animation := self.cable.animation_data):
            return False
        path, players = f"{SETTINGS}.{name}", (animation, *strips(self.cable))
        lists = animation.drivers, *map(curves_played_by, players)
        return any(curves and curves.find(path) for curves in lists)

    def is_ever_on(self, name: str) -> bool:
        """Whether a setting is other than zero, or may be on another frame."""
        return bool(getattr(self.evaluated, name)) or self.is_animated(name)

    def note_part(self, name: str) -> None:
        """Record whether an object field is filled, to tell a deletion from a cleared field."""
        others = [each for each in self.picked_parts.split() if each != name]
        self.picked_parts = " ".join(others + [name] * bool(getattr(self.stored, name)))

    def tidy_anchors(self) -> None:
        """Give each new anchor a key of its own, and note the names of renamed bones."""
        anchors = list(self.anchors)
        seen, last = {0}, max((anchor.key for anchor in anchors), default=0)
        for anchor in anchors:
            if anchor.kind == "BONE" and anchor.bone != anchor.bone_name:
                anchor.bone_name = anchor.bone
            if anchor.key in seen:
                anchor.key = last = last + 1
            seen.add(anchor.key)
            if anchor.previous_kind != anchor.kind:
                anchor.previous_kind = anchor.kind


def settings_of(cable: Object) -> CableSettings:
    """Return a cable's settings as stored. `EvalContext.settings` has them with their keys."""
    return CableSettings(stored_settings(cable))
