"""Spans between the anchors in a list."""

import numpy as np
from bpy.types import UILayout

from ...settings import Choice, Use
from ..data import limits
from ..data.context import EvalContext
from ..data.drivers import Link
from . import places, routes
from .source import Holder, Source
from .span_set import SpanSet


class Listed(Source):
    """A source with a list of anchors."""

    title = "Anchors"
    has_anchor_list = has_end_handles = True

    route = Choice(
        "Route",
        "Which anchors are joined",
        {
            "PATH": ("Path", "Each anchor to the next"),
            "LOOP": ("Loop", "Each anchor to the next, and the last to the first"),
            "STAR": ("Star", "The first anchor to each of the others"),
            "PAIRS": (
                "Pairs",
                "The first anchor to the second, the third to the fourth, and so on",
            ),
        },
        use=Use.KEYWORD | Use.ONCE,
    )

    def draw(self, layout: UILayout) -> None:
        row, stored = layout.row(), self.stored
        row.template_list(
            "CATENARY_UL_anchors", "", stored, "anchors", stored, "active_anchor", rows=4
        )
        buttons = row.column(align=True)
        for action in ("ADD", "REMOVE", "UP", "DOWN"):
            icon = "TRIA_UP" if action == "UP" else "TRIA_DOWN" if action == "DOWN" else action
            buttons.operator("catenary.edit_anchors", text="", icon=icon).action = action
        self.show(layout, *["route"] * (len(self.anchors) > 2))


class Anchors(Listed):
    label, description, number = "Anchors", "A list of anchors", 0
    takes_new_empties = True

    def spans(self, context: EvalContext) -> SpanSet:
        anchors = list(self.anchors)
        limits.check_anchors(len(anchors))
        cable, (starts, ends) = self.cable, routes.pairs(self.route, len(anchors))
        points = [places.position(cable, anchor, context) for anchor in anchors]
        both, keys = np.array([points[at] for at in starts + ends]), [each.key for each in anchors]

        def ids() -> tuple[np.ndarray, np.ndarray]:
            return np.array(keys, np.uint64)[starts], np.array(keys, np.uint64)[ends]

        return SpanSet(both[: len(starts)], both[len(starts) :], ids)

    def links(self) -> list[Link]:
        return [link for link in map(places.link, self.anchors) if link]

    def holders(self) -> list[tuple[Holder, Holder]]:
        held = [Holder(a.object if a.kind != "POINT" else None, a) for a in self.anchors]
        starts, ends = routes.pairs(self.route, len(held))
        return [(held[a], held[b]) for a, b in zip(starts, ends, strict=True)]

    def draw(self, layout: UILayout) -> None:
        super().draw(layout)
        if self.active_anchor >= len(self.anchors):
            return
        anchor = self.anchors[self.active_anchor]
        anchor.show(layout, "kind")
        if anchor.kind == "BONE" and anchor.object and anchor.object.type == "ARMATURE":
            layout.prop_search(anchor.stored, "bone", anchor.object.data, "bones")
        details = {"BONE": ["head_tail"], "CABLE": ["place"], "VERTEX": ["vertex"]}
        place = "point" if anchor.kind == "POINT" else "offset"
        anchor.show(layout, *details.get(anchor.kind, ()), place)
