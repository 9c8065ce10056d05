"""What holds each end of each span."""

from typing import Any, NamedTuple

from bpy.types import Object

from . import docks, routes


class Holder(NamedTuple):
    object: Object | None
    """That which moves this end alone, if anything does."""
    anchor: Any = None
    """Its entry in the list of anchors, if it has one of its own."""


def of_spans(settings: Any) -> list[tuple[Holder, Holder]]:
    """Empty for a cable with no list of anchors. Blender's lists are slow to index, so ask once."""
    if settings.source == "ANCHORS":
        held = [Holder(a.object if a.kind != "POINT" else None, a) for a in settings.anchors]
        ends = zip(*routes.pairs(settings.route, len(held)), strict=True)
    elif settings.source == "POLES":
        poles = {entry.key: entry.object for entry in settings.anchors}
        # An instanced dock belongs to every pole.
        held = [
            Holder(poles[dock.pole] if docks.instanced_by(poles[dock.pole]) else dock.object)
            for dock in settings.wiring.in_use("docks")
        ]
        ends = ((wire.start, wire.end) for wire in settings.wiring.in_use("wires"))
    else:
        return []
    return [(held[start], held[end]) for start, end in ends]
