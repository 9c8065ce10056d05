"""Spans from dock to dock along a list of poles.

Docks are matched when the list changes, and the wires are stored. So renaming a dock, or turning a
pole in an animation, rewires nothing.
"""

import math

import numpy as np
from bpy.types import Object, UILayout

from ...solver import CatenaryError
from ..data import limits
from ..data.context import EvalContext
from ..data.drivers import Link
from ..geometry import stance
from . import docks, routes
from .anchors import ListSource
from .source import Holder, usable
from .span_set import SpanAnchors, SpanSet
from .wiring import Wired, in_use, refill


class Poles(ListSource, Wired):
    """Wires between poles that already stand in the scene, one in each entry of the anchors."""

    label, description, number = "Poles", "The docks on a list of poles", 1

    def prepare(self, context: EvalContext) -> None:
        poles = self._poles(context)
        if self.wiring.signature != self._signature(poles) or self._detached_docks(poles)[0]:
            self._wire(poles, context)

    def spans(self, context: EvalContext) -> SpanSet:
        poles, cable = self._poles(context), self.cable
        if self.wiring.signature != self._signature(poles):
            raise CatenaryError("The poles have changed. Press Find Docks")
        pieces, wires = in_use(self.wiring.docks), in_use(self.wiring.wires)
        found = (usable(cable, piece.object, "dock", context) for piece in pieces)
        pairs = zip(pieces, found, strict=True)
        points = np.array([docks.position(poles[p.pole], dock, context) for p, dock in pairs])
        keys = np.array([each.pole * limits.MAX_DOCKS + each.number for each in pieces], np.uint64)
        starts, ends = [wire.start for wire in wires], [wire.end for wire in wires]
        notice = self._detached_docks(poles)[1] or self.wiring.notice
        sliding = dict(zip(poles, self.sliding(), strict=True))
        slides = np.array([sliding[pieces[end].pole] for end in ends])
        spans = SpanSet(points[starts], points[ends], lambda: (keys[starts], keys[ends]))

        def held() -> SpanAnchors:
            numbers, at = (
                {key: number for number, key in enumerate(poles)},
                np.transpose((starts, ends)),
            )
            names = np.array([each.object.name if each.object else "" for each in pieces])
            return SpanAnchors(np.array([numbers[each.pole] for each in pieces])[at], names[at])

        return spans._replace(held=held, notice=notice, slides=slides if slides.any() else None)

    def wires(self) -> int:
        found = in_use(self.wiring.docks)
        return sum(dock.pole == found[0].pole for dock in found)

    def links(self) -> list[Link]:
        poles = [Link(entry.link_name, entry.object) for entry in self.anchors if entry.object]
        # One pole stands for all that instance a collection, and follows its offset for them.
        instancers = {docks.instanced_by(link.target): link for link in poles}
        offset = "instance_collection.instance_offset[0]"
        poles += [
            Link(f"offset_{k.name}", k.target, path=offset) for c, k in instancers.items() if c
        ]
        pieces = in_use(self.wiring.docks)
        return poles + [Link(f"dock_{d.pole}_{d.number}", d.object) for d in pieces if d.object]

    def holders(self) -> list[tuple[Holder, Holder]]:
        # An instanced dock belongs to every pole.
        poles = {anchor.key: anchor.object for anchor in self.anchors if anchor.object}
        instancers = {key: pole for key, pole in poles.items() if docks.instanced_by(pole)}
        held = [Holder(instancers.get(d.pole, d.object)) for d in in_use(self.wiring.docks)]
        return [(held[wire.start], held[wire.end]) for wire in in_use(self.wiring.wires)]

    def diagnose(self, context: EvalContext) -> str:
        is_all_wired = not self.wiring.notice and self.route != "PAIRS"
        return self.unwired([entry.object for entry in self.anchors] * is_all_wired, context)

    def draw(self, layout: UILayout) -> None:
        super().draw(layout)
        layout.operator("catenary.find_docks", icon="FILE_REFRESH")

    def _poles(self, context: EvalContext) -> dict[int, Object]:
        """Return the poles by their anchors' keys, or raise if one cannot be used."""
        limits.check_anchors(len(self.anchors))
        return {a.key: usable(self.cable, a.object, "pole", context) for a in self.anchors}

    def _signature(self, poles: dict[int, Object]) -> str:
        """Return text that changes whenever the poles must be wired anew."""
        return f"{self.route} {list(poles)}"

    def _detached_docks(self, poles: dict[int, Object]) -> tuple[bool, str]:
        return docks.detached(
            [(poles[dock.pole], dock.object) for dock in in_use(self.wiring.docks)]
        )

    def _wire(self, poles: dict[int, Object], context: EvalContext) -> None:
        """Find the poles' docks, pair them along the route, and store the wires."""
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
        for a, b in zip(*routes.pairs(self.route, len(objects)), strict=True):
            names = [[dock.name for dock in found[pole]] for pole in (a, b)]
            for start, end in docks.match(names, [offsets[a], offsets[b]], origins[b] - origins[a]):
                wires.append([used.setdefault(dock, len(used)) for dock in ((a, start), (b, end))])
            counts, (x, y, _) = [len(found[a]), len(found[b])], origins[b] - origins[a]
            notice = notice or docks.unequal([objects[a].name, objects[b].name], counts)
            seen = [offsets[pole] @ stance.about_z(math.atan2(y, x)) for pole in (a, b)]
            # One pole that is side on, as at a corner, brings the wires together at one end only.
            if all(pairs := list(map(docks.coinciding, names, seen))) and not notice:
                notice = f"{pairs[0]}. Turn the poles across the line. Press Find Docks"

        wiring = self.wiring
        wiring.signature, wiring.notice = self._signature(poles), notice
        pieces = [{"object": found[pole][n], "pole": keys[pole], "number": n} for pole, n in used]
        refill(wiring.docks, pieces)
        refill(wiring.wires, [{"start": start, "end": end} for start, end in wires])
