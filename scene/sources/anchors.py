"""The source whose spans run between the anchors in a list."""

import numpy as np
from bpy.types import UILayout

from ...saved_format import LAID
from ...settings import Choice, Use
from ...solver import CatenaryError, motions
from ...solver.lines import TIE_BREAKER, unit
from ...styles import style_of
from ..data import limits, table
from ..data.anchor_settings import AnchorSettings
from ..data.context import EvalContext
from ..data.drivers import Link
from ..data.stiffness import Stiffness
from . import bookmarks, leads, placed_poles, places, routes, sockets
from .source import Holder, Source, usable
from .span_set import NO_MARKERS, SpanAnchors, SpanSet


class ListSource(Source):
    """The base of sources with a list of anchors, and a route that joins them."""

    has_anchor_list = has_end_handles = True

    route = Choice(
        "Route",
        "Which of the cable's anchors are joined by spans",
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
        if self.active_anchor < len(self.anchors):
            self.draw_anchor(layout, anchor := self.anchors[self.active_anchor])
            is_inner = routes.is_inner(self.route, len(self.anchors), self.active_anchor)
            anchor.show(layout, *["slides"] * (is_inner or anchor.slides))

    def draw_anchor(self, layout: UILayout, anchor: AnchorSettings) -> None:
        """Draw the details of the active anchor."""

    def sliding(self) -> list[bool]:
        """Return for each anchor whether the cable slides through it."""
        route, count = self.route, len(self.anchors)
        return [a.slides and routes.is_inner(route, count, n) for n, a in enumerate(self.anchors)]


class Anchors(ListSource):
    """Spans from anchor to anchor, each on an object, a bone, a vertex, a cable or a point."""

    label, description, number = "Anchors", "A list of anchors", 0
    takes_any_anchor = True

    def prepare(self, context: EvalContext) -> None:
        """Follow renumbered vertices and poles, and store which way is up in each socket."""
        for anchor in self.anchors:
            if anchor.kind == "VERTEX" and anchor.object and anchor.object.type == "MESH":
                bookmarks.keep(anchor, anchor.object, context)
            if anchor.kind == "POLE":
                line = usable(self.cable, anchor.object, "anchor", context, is_shape=True)
                anchor.pole, anchor.bookmark, _ = placed_poles.pole_of(anchor, line, context)
        anchors = list(self.anchors)
        is_lacking = any(map(sockets.lacks_top, anchors)) and sockets.shows_roll(self)
        if is_lacking and (tops := self.spans(context).tops) is not None:
            sockets.keep_tops(anchors, routes.pairs(self.route, len(anchors)), tops, context)

    def spans(self, context: EvalContext) -> SpanSet:
        anchors = list(self.anchors)
        limits.check_anchors(len(anchors))
        cable, (starts, ends) = self.cable, routes.pairs(self.route, len(anchors))
        keys = [each.key for each in anchors]

        def ids() -> tuple[np.ndarray, np.ndarray]:
            return np.array(keys, np.uint64)[starts], np.array(keys, np.uint64)[ends]

        spans = SpanSet(
            NO_MARKERS,
            NO_MARKERS,
            ids,
            held=lambda: SpanAnchors(np.transpose((starts, ends))),
            is_movable=True,
        )
        is_rod = (has_leads := self.has_leads()) or self.view(Stiffness).is_rod()
        spans = self._positioned(spans, anchors, is_rod, False, context)
        spans = leads.with_leads(spans, self, self.route, context) if has_leads else spans
        if self.is_laid():
            both = np.vstack((spans.starts, spans.ends))
            # The line is in the world, so it has to turn with a set that holds the anchors.
            path, up = np.array(cable[LAID]["points"]).reshape(-1, 3), table.up_of(self.gravity)
            if not np.allclose(path[[0, -1]], both, 0, 10 * motions.rounding_of(both)):
                path = motions.moved(motions.fitted(path[[0, -1]], both, up), path)
            spans = spans._replace(paths=[path])
        if len(anchors) > 2 and any(slides := self.sliding()):
            spans = spans._replace(slides=np.array(slides)[ends])
        return spans

    def moved(self, spans: SpanSet, context: EvalContext) -> SpanSet:
        return self._positioned(
            spans, list(self.anchors), spans.directions is not None, True, context
        )

    def _positioned(
        self,
        spans: SpanSet,
        anchors: list[AnchorSettings],
        is_rod: bool,
        is_known: bool,
        context: EvalContext,
    ) -> SpanSet:
        """Return the spans with their ends' positions, and for a rod their directions.

        `is_known` says that only the frame has changed since `spans` were read, so checks are
        skipped.
        """
        cable, (starts, ends) = self.cable, routes.pairs(self.route, len(anchors))
        points = [places.position(cable, anchor, context, is_known) for anchor in anchors]
        both = np.array([points[at] for at in starts + ends])
        spans = SpanSet(both[: len(starts)], both[len(starts) :], *spans[2:])
        if not is_rod:
            return spans
        directions, normals, sides, is_inner = self._directions(anchors, context)
        arriving = np.where(is_inner[:, None], -directions, directions)
        inward = np.stack((directions[starts], arriving[ends]), axis=1)
        if inward.any() and (spans.tops is not None if is_known else sockets.shows_roll(self)):
            given = np.stack((spans.starts, spans.ends), axis=1), inward, self.gravity
            spans = spans._replace(tops=sockets.tops(anchors, (starts, ends), *given, context))
        return spans._replace(
            directions=inward,
            normals=np.stack((normals[starts], normals[ends]), axis=1),
            sides=np.where(sides[starts].any(axis=1, keepdims=True), sides[starts], sides[ends]),
        )

    def is_laid(self) -> bool:
        return LAID in self.cable and len(self.anchors) == 2 and self.route != "LOOP"

    def has_leads(self) -> bool:
        return leads.are_needed(self, self.route)

    def _directions(
        self, anchors: list[AnchorSettings], context: EvalContext
    ) -> tuple[np.ndarray, ...]:
        """Return each anchor's direction, normal and side in the world, and whether it is inner.

        With no direction of its own, an outer anchor points along its surface's normal. An inner
        one keeps the normal, since the cable runs along the surface there.
        """
        found, use_normals = np.zeros((3, len(anchors), 3)), self.view(Stiffness).use_normals
        for index, anchor in enumerate(anchors):
            direction, normal = anchor.direction, np.multiply(anchor.normal, use_normals)
            if any(direction) or normal.any():
                axes = places.axes(anchor, context)
                if not np.isfinite((*direction, *normal, *axes.flat)).all():
                    raise CatenaryError("An anchor's direction is not a number. Type it in again")
                found[:2, index] = axes @ direction, normal @ np.linalg.pinv(axes)
                found[2, index] = axes @ TIE_BREAKER
        directions, normals, sides = unit(found)
        is_inner = np.array(
            [routes.is_inner(self.route, len(anchors), n) for n in range(len(anchors))]
        )
        is_free = ~directions.any(axis=1, keepdims=True)
        directions += normals * (is_free & ~is_inner[:, None])
        return directions, normals * (is_free & is_inner[:, None]), sides, is_inner

    def links(self) -> list[Link]:
        return [link for link in map(places.link, self.anchors) if link]

    def holders(self) -> list[tuple[Holder, Holder]]:
        held = [Holder(a.object if a.kind != "POINT" else None, a) for a in self.anchors]
        starts, ends = routes.pairs(self.route, len(held))
        return [(held[a], held[b]) for a, b in zip(starts, ends, strict=True)]

    def draw_anchor(self, layout: UILayout, anchor: AnchorSettings) -> None:
        anchor.show(layout, "kind")
        if anchor.kind == "BONE" and anchor.object and anchor.object.type == "ARMATURE":
            layout.prop_search(anchor.stored, "bone", anchor.object.data, "bones")
        details = {
            "BONE": ["head_tail"],
            "CABLE": ["place", "branch"],
            "VERTEX": ["vertex"],
            "POLE": ["pole"],
        }
        place = "point" if anchor.kind == "POINT" else "offset"
        anchor.show(layout, *details.get(anchor.kind, ()), place)
        if style_of(self).is_arch and not anchor.has_direction:
            return
        column = layout.column()
        column.prop(anchor.stored, "has_direction")
        if anchor.has_direction:
            column.prop(anchor.stored, "direction")
        elif any(anchor.normal):
            self.show(layout, "use_normals")
