"""Spans from dock to dock along a list of poles.

Docks are matched when the list changes, and the wires are stored. So renaming a dock, or turning a
pole in an animation, rewires nothing.
"""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ..data import drivers, limits
from ..data.cables import read_only_reason, settings_of, suppress_updates
from ..data.context import EvalContext
from ..data.drivers import Link
from . import docks, places, routes
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings


def layout(cable: Object, settings_eval: "CableSettings", context: EvalContext) -> SpanSet:
    settings = settings_of(cable)
    limits.check_anchors(len(settings.anchors))
    poles = {
        entry.key: places.usable(cable, entry.object, "pole", context) for entry in settings.anchors
    }
    signature = f"{settings.route} {list(poles)}"
    is_stale, notice = settings.wiring.signature != signature, ""
    if not is_stale:
        wired = [(poles[dock.pole], dock.object) for dock in settings.wiring.in_use("docks")]
        is_stale, notice = docks.strays(wired)
    if is_stale and not read_only_reason(cable):
        notice = ""
        with suppress_updates():
            _wire(cable, poles, context)
            settings.wiring.signature = signature
        drivers.connect(cable, dependencies(cable))

    pieces, wires = settings.wiring.in_use("docks"), settings.wiring.in_use("wires")
    points = np.array(
        [
            docks.position(
                poles[dock.pole], places.usable(cable, dock.object, "dock", context), context
            )
            for dock in pieces
        ]
    )
    starts, ends = ([getattr(wire, end) for wire in wires] for end in ("start", "end"))

    def identities() -> tuple[np.ndarray, np.ndarray]:
        keys = np.array([d.pole * limits.MAX_DOCKS + d.number for d in pieces], np.uint64)
        return keys[starts], keys[ends]

    return SpanSet(
        points[starts], points[ends], identities, notice=notice or settings.wiring.notice
    )


def dependencies(cable: Object) -> list[Link]:
    settings = settings_of(cable)
    poles = [Link(entry.link_name, entry.object) for entry in settings.anchors if entry.object]
    # One pole stands for all that instance a collection, and follows its offset for them.
    instancers = {docks.instanced_by(link.target): link for link in poles}
    poles += [
        Link(f"offset_{link.name}", link.target, path="instance_collection.instance_offset[0]")
        for collection, link in instancers.items()
        if collection
    ]
    return poles + [
        Link(f"dock_{dock.pole}_{dock.number}", dock.object)
        for dock in settings.wiring.in_use("docks")
        if dock.object
    ]


def _wire(cable: Object, poles: dict[int, Object], context: EvalContext) -> None:
    settings = settings_of(cable)
    keys, objects = list(poles), list(poles.values())
    found = [docks.find(pole, context) for pole in objects]
    for pole, its_docks in zip(objects, found, strict=True):
        if not its_docks:
            raise CatenaryError(f'"{pole.name}" has no docks. Parent empties to it')
    origins = np.array([context.matrix(pole).translation[:] for pole in objects])
    offsets = [
        np.array([docks.position(pole, dock, context) for dock in its_docks]) - origin
        for pole, its_docks, origin in zip(objects, found, origins, strict=True)
    ]

    used: dict[tuple[int, int], int] = {}
    wires, notice = [], ""
    for a, b in zip(*routes.pairs(settings.route, len(objects)), strict=True):
        names = [[dock.name for dock in found[pole]] for pole in (a, b)]
        for start, end in docks.match(names, [offsets[a], offsets[b]], origins[b] - origins[a]):
            wires.append([used.setdefault(dock, len(used)) for dock in ((a, start), (b, end))])
        if len(found[a]) != len(found[b]) and not notice:
            notice = (
                f'"{objects[a].name}" has {len(found[a])} docks and "{objects[b].name}" has '
                f"{len(found[b])}. Only those that match are wired"
            )

    wiring = settings.wiring
    wiring.notice = notice
    pieces = [{"object": found[pole][n], "pole": keys[pole], "number": n} for pole, n in used]
    wiring.refill("docks", pieces)
    wiring.refill("wires", [{"start": start, "end": end} for start, end in wires])
