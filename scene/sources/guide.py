"""Spans along the edges of a mesh or the segments of a curve, with or without poles."""

import math

import numpy as np
from bpy.types import Collection, Object, UILayout

from ...fields import Zero
from ...saved_format import GUIDE_PLAN
from ...settings import Pick, Text, Toggle, Use, angle, distance
from ...solver import CatenaryError
from ...solver.arrays import Indices
from ..data import drivers, limits, mesh_arrays
from ..data.cables import data_of
from ..data.context import EvalContext
from ..data.drivers import Link
from . import bookmarks, guide_edges, guide_lines, guide_plan, guide_poles, terrain
from .guide_lines import GuideLines
from .guide_plan import Plan
from .guide_poles import Pole
from .on_guide import WithPoles
from .source import usable
from .span_set import SpanSet
from .wiring import in_use

MAX_REFINEMENTS = 8  # Rounds of adding poles to spans that are too long. On a cliff none would do.


class Guide(WithPoles):
    """Spans along a guide's edges, cut to the Longest Span and wired from pole to pole."""

    label, description, number = "Guide", "The edges of a mesh or curve", 2
    has_poles = True

    max_span = distance(
        "Longest Span",
        "Add poles along the guide so that no span is longer than this. 0 adds none",
        step=100,
        zero=Zero("No Limit", 30),
        use=Use.KEYWORD | Use.COUNT,
        without=Use.KEYED,
    )
    terrain = Pick(
        "Terrain",
        "A mesh to stand the poles on, straight above or below the guide",
        Object,
        types=("MESH",),
    )
    pole_turn = angle(
        "Pole Turn",
        "Turn each pole about the vertical, so that its arm lies across the line",
        min=-math.pi,
        use=Use.KEYWORD,
        without=Use.KEYED,
    )
    along_curve = Toggle(
        "Along Curve",
        "Put the poles that Longest Span adds on the guide's curve, not on its chords",
        use=Use.KEYWORD,
    )
    slack_attribute = Text(
        "Slack By", "An attribute of the guide that is each span's length factor", use=Use.KEYWORD
    )
    radius_attribute = Text(
        "Radius By", "An attribute of the guide that is each span's radius", use=Use.KEYWORD
    )

    def has_own_slack(self) -> bool:
        return bool(self.slack_attribute)

    def spans(self, context: EvalContext) -> SpanSet:
        """Read the guide, and lay its plan out on it. The plan is made anew after an edit."""
        guide = usable(self.cable, self.guide, "guide", context, is_shape=True)
        if self.terrain:
            usable(self.cable, self.terrain, "terrain", context, is_shape=True)
        picker = self.pole_attribute * self.is_picked()
        names = [each for each in (picker, self.slack_attribute, self.radius_attribute) if each]
        with_arcs = self.along_curve and self.max_span > 0
        lines, poles = guide_edges.read(guide, context, names, with_arcs), self.poles(context)
        kinds = guide_lines.pole_numbers(lines, picker, len(poles))
        stored = data_of(self.cable).get(GUIDE_PLAN, {})
        options = self.max_span, bool(self.instanced_pole()), bool(self.terrain)
        offsets = (pole.offsets for pole in poles)
        snapshot = bookmarks.snapshot_of(lines.own_points, lines.edges)
        now = {
            "options": " ".join(map(str, (*options, *names, *["arcs"] * bool(lines.arcs)))),
            "topology": f"{len(lines.points)} {mesh_arrays.checksum(lines.edges)}",
            "geometry": mesh_arrays.checksum(lines.points, *offsets, kinds, *lines.arcs),
        }
        changed = {name for name, value in now.items() if stored.get(name) != value}
        ids, ids_given = guide_plan.carried_ids(stored, snapshot)
        # A frame only moves the points. Its geometry is stored, or the next edit would replan.
        if changed <= ({"geometry"} if not context.is_edit else set()):
            plan = guide_plan.load(stored)
            if not len(plan.rows):  # Format 2 did not store them.
                plan = plan._replace(rows=guide_edges.rows_of(plan.edges, lines, context))
            found, edges = self._lay_out(plan, lines, poles, context)
        elif not context.is_edit and "options" not in changed and guide.modifiers:
            raise CatenaryError(
                f'The edges of "{guide.name}" change with the frame, or between viewport and '
                "render. Apply the modifier that changes them, or make it the same in both"
            )
        else:
            plan, found, edges = self._make_plan(lines, kinds, ids, poles, context)
        if self.slack_attribute or self.radius_attribute:
            given = self.slack_attribute, self.radius_attribute, self.radius
            found = guide_lines.with_values(found, lines, plan.rows[edges], *given)
        places_now = {"places": snapshot.points.reshape(-1), "joins": snapshot.topology}
        kept = now | places_now | {"ids_given": ids_given}
        is_new = changed or "places" not in stored
        to_store = {GUIDE_PLAN: guide_plan.dump(plan) | kept} if is_new else {}
        notice = self.detached_docks()[1] or lines.notice or found.notice
        origins = {"edges": plan.rows[edges], "carried": lines.carried}
        return found._replace(notice=notice, to_store=to_store, **origins)

    def links(self) -> list[Link]:
        roots, found = self.pole_models(), enumerate(in_use(self.wiring.docks))
        return [
            *super().links(),
            *([Link("terrain", self.terrain, path=drivers.GEOMETRY)] if self.terrain else ()),
            *(
                Link(f"pole{n or ''}", each)
                for n, each in enumerate(roots)
                if isinstance(each, Object)
            ),
            *(Link(f"dock_{number}", dock.object) for number, dock in found if dock.object),
        ]

    def draw(self, layout: UILayout) -> None:
        picked, pole = (
            "pole" if self.pole_kind == "OBJECT" else "pole_collection",
            self.instanced_pole(),
        )
        is_curve = self.guide is not None and self.guide.type != "MESH"
        self.show(layout, "guide", "pole_kind", picked, *["pole_turn"] * bool(pole), "max_span")
        self.show(layout, *["along_curve"] * (is_curve and self.max_span > 0), "terrain")
        if pole:
            layout.operator("catenary.find_docks", icon="FILE_REFRESH")
        header, body = layout.panel("CATENARY_guide_attributes", default_closed=True)
        header.label(text="By Attribute")
        if body:
            picker = ["pole_attribute"] * isinstance(pole, Collection)
            self.show(body, *picker, "slack_attribute", "radius_attribute")

    def _make_plan(
        self,
        lines: GuideLines,
        kinds: Indices,
        ids: Indices,
        poles: list[Pole],
        context: EvalContext,
    ) -> tuple[Plan, SpanSet, Indices]:
        """Cut the edges so that no span is too long. Return the plan, and `_lay_out` of it."""
        points, (edges, rows) = lines.points, guide_edges.clean(lines.points, lines.edges, context)
        if not len(edges):
            raise CatenaryError(
                f'The guide "{self.guide and self.guide.name}" has no edges of any length. Add one'
            )
        pieces, longest = np.ones(len(edges)), self.max_span * (1 + 1e-6)
        if longest:
            lengths = guide_lines.edge_lengths(lines, rows, is_level=bool(self.terrain))
            pieces = np.maximum(np.ceil(lengths / longest), 1)
        limits.check_points(pieces.sum() * len(poles[0].docks), self)
        through = np.empty((0, 2), np.intp)
        if self.instanced_pole():
            through = guide_plan.through_lines(points, edges)

        # Slopes, and the outside of corners, make spans longer than their share of the edge.
        refinements = 0
        while True:
            plan = Plan(edges, pieces.astype(np.intp), through, rows, kinds, ids)
            result, edge_of_span = self._lay_out(plan, lines, poles, context)
            excess = np.ones(len(edges))
            if longest:
                chords = np.linalg.norm(result.ends - result.starts, axis=1)
                np.maximum.at(excess, edge_of_span, chords / longest)
            if excess.max() == 1 or refinements == MAX_REFINEMENTS:
                return plan, result, edge_of_span
            # A cliff stays too long however it is cut, so each round adds a quarter at most.
            pieces, refinements = np.ceil(pieces * np.minimum(excess, 1.25)), refinements + 1

    def _lay_out(
        self, plan: Plan, lines: GuideLines, poles: list[Pole], context: EvalContext
    ) -> tuple[SpanSet, Indices]:
        """Lay a plan out on the guide. Return the spans, and the plan's edge for each."""
        notice = ""
        limits.check_points(float(plan.pieces.sum()) * max(len(pole.docks) for pole in poles), self)
        stations = guide_plan.stations(plan, lines.points, lines.arcs)
        if self.instanced_pole():  # An instance's place is float32, and its wires must meet it.
            stations.points[:] = stations.points.astype(np.float32)
        if missed := self.terrain and terrain.stand_on(self.terrain, stations.points, context):
            notice = (
                f"Points beside the terrain keep the guide's height: {missed:,}. "
                "Move them over it, or extend it"
            )
        placed = [poles[kind] for kind in np.unique(plan.kinds)] or poles
        notice = guide_poles.notice_of(placed, self.pole_turn) or notice
        result, span = guide_poles.wire(stations, poles, self.pole_turn)
        if self.max_span and not notice:
            longest = np.linalg.norm(result.ends - result.starts, axis=1).max()
            if longest > self.max_span * (1 + 1e-5):
                notice = (
                    "A span is longer than Longest Span: it is on a cliff, or the guide is "
                    f"animated. Move the guide, or raise Longest Span to {longest:.4g}"
                )
        return result._replace(notice=notice), stations.edge[span]
