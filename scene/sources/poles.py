"""Spans from dock to dock along a list of poles.

Docks are matched when the list changes, and the wires are stored. So renaming a dock, or turning a
pole in an animation, rewires nothing.
"""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from .. import limits, links
from ..cables import quietly, settings_of, why_not_ours
from ..links import Link
from ..world import World
from . import docks, places, routes
from .layout import Layout

if TYPE_CHECKING:
    from ..properties import CableSettings


def layout(cable: Object, animated: "CableSettings", world: World) -> Layout:
    settings = settings_of(cable)
    limits.check_anchors(len(settings.anchors))
    poles = {
        entry.key: places.usable(cable, entry.object, "pole", world) for entry in settings.anchors
    }
    signature = f"{settings.route} {list(poles)}"
    is_stale, notice = settings.wiring.signature != signature, ""
    if not is_stale:
        wired = [(poles[dock.pole], dock.object) for dock in settings.wiring.in_use("docks")]
        is_stale, notice = docks.strays(wired)
    if is_stale and not why_not_ours(cable):
        notice = ""
        with quietly():
            _wire(cable, poles, world)
            settings.wiring.signature = signature
        links.connect(cable, dependencies(cable))

    pieces, wires = settings.wiring.in_use("docks"), settings.wiring.in_use("wires")
    points = np.array(
        [
            docks.position(
                poles[dock.pole], places.usable(cable, dock.object, "dock", world), world
            )
            for dock in pieces
        ]
    )
    starts, ends = ([getattr(wire, end) for wire in wires] for end in ("start", "end"))

    def identities() -> tuple[np.ndarray, np.ndarray]:
        keys = np.array([d.pole * limits.MAX_DOCKS + d.number for d in pieces], np.uint64)
        return keys[starts], keys[ends]

    return Layout(points[starts], points[ends], identities, notice=notice or settings.wiring.notice)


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


def _wire(cable: Object, poles: dict[int, Object], world: World) -> None:
    settings = settings_of(cable)
    keys, objects = list(poles), list(poles.values())
    found = [docks.find(pole, world) for pole in objects]
    for pole, its_docks in zip(objects, found, strict=True):
        if not its_docks:
            raise CatenaryError(f'"{pole.name}" has no docks. Parent empties to it')
    origins = np.array([world.matrix(pole).translation[:] for pole in objects])
    offsets = [
        np.array([docks.position(pole, dock, world) for dock in its_docks]) - origin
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
