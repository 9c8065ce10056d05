"""The lists inside `Object.catenary` that lines of many spans need."""

from typing import Any

from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup

from ..update import callbacks
from .anchor_properties import FIXED, INTERNAL, KEYABLE, LIST
from .shared_properties import shared


class SpanOverride(PropertyGroup):
    __slots__ = ()

    span: IntProperty(
        name="Span",
        description="The number of the span, counted from 0",
        min=0,
        update=callbacks.override_moved,
        **FIXED,
    )
    span_key: StringProperty(description="Stands for the span's two anchors", **INTERNAL)
    mode: shared("mode", update=callbacks.changed, **FIXED)
    length_factor: shared("length_factor", update=callbacks.override_changed("FACTOR"), **KEYABLE)
    length: shared("length", update=callbacks.override_changed("LENGTH"), **KEYABLE)
    sag: shared("sag", update=callbacks.override_changed("SAG"), **KEYABLE)
    lowest: shared("lowest", update=callbacks.override_changed("LOWEST"), **KEYABLE)
    tension: shared("tension", update=callbacks.override_changed("TENSION"), **KEYABLE)


class PolePiece(PropertyGroup):
    object: PointerProperty(description="A dock, or a part of a pole", type=Object, **INTERNAL)
    pole: IntProperty(description="The key of its pole in the list of anchors", **INTERNAL)
    number: IntProperty(description="Its place among that pole's docks", **INTERNAL)
    spare: BoolProperty(description="Not in use", **INTERNAL)


class Wire(PropertyGroup):
    start: IntProperty(description="An index into the docks", **INTERNAL)
    end: IntProperty(description="An index into the docks", **INTERNAL)
    spare: BoolProperty(description="Not in use", **INTERNAL)


class Wiring(PropertyGroup):
    """What was found on the poles. Finding it means going through every object in the file."""

    signature: StringProperty(description="What it was found for. Empty to look again", **INTERNAL)
    notice: StringProperty(description="What the user should know about it", **INTERNAL)
    docks: CollectionProperty(description="The docks in use", type=PolePiece, **LIST)
    parts: CollectionProperty(description="The objects that make a pole", type=PolePiece, **LIST)
    wires: CollectionProperty(description="Which dock is joined to which", type=Wire, **LIST)

    def in_use(self, name: str) -> list[Any]:
        return [entry for entry in getattr(self, name) if not entry.spare]

    def refill(self, name: str, values: list[dict[str, Any]]) -> None:
        """A library override cannot remove entries, so there they are reused or marked spare."""
        entries = getattr(self, name)
        entries.clear()
        for _ in range(len(values) - len(entries)):
            entries.add()
        for index, entry in enumerate(entries):
            spare = index >= len(values)
            if spare != entry.spare:
                entry.spare = spare
            for key, value in {} if spare else values[index].items():
                setattr(entry, key, value)


CLASSES = (SpanOverride, PolePiece, Wire, Wiring)
