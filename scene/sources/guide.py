"""Spans along the edges of a mesh or the segments of a curve, with or without poles."""

import math
from collections.abc import Sequence

import numpy as np
from bpy.types import Collection, Object, UILayout

from ...fields import Zero
from ...saved_format import GUIDE_PLAN
from ...settings import Choice, Pick, Text, Toggle, Use, angle, distance
from ...solver import CatenaryError
from ...solver.arrays import Indices
from ...styles.families import FIRST_PICK, Member
from ..data import drivers, limits, mesh_arrays
from ..data.cables import data_of
from ..data.context import EvalContext
from ..data.drivers import Link
from ..geometry import relatives
from ..geometry.parts import are_as_drawn
from . import docks, guide_edges, guide_plan, guide_poles, guide_values, places, terrain
from .guide_lines import GuideLines
from .guide_plan import Plan
from .guide_poles import Pole
from .source import Source
from .span_set import SpanSet
from .wiring import Wired, in_use, refill

MAX_REFINEMENTS, MAX_PARTS = 8, 64


class OnGuide(Source):
    """A source that reads the edges of an object."""

    guide = Pick(
        "Guide",
        "The mesh or curve whose edges are the spans",
        Object,
        types=guide_edges.GUIDE_TYPES,
    )

    def links(self) -> list[Link]:
        return [Link("guide", self.guide, path=drivers.GEOMETRY)] if self.guide else []

    def carrier(self) -> Object | None:
        return self.guide


class Guide(OnGuide, Wired):
    label, description, number = "Guide", "The edges of a mesh or curve", 2
    has_poles = True

    pole_kind = Choice(
        "Poles From",
        "What is copied to each point of the guide",
        {
            "OBJECT": ("Object", "An object with its children"),
            "COLLECTION": ("Collection", "A whole collection"),
        },
    )
    pole = Pick(
        "Pole", "The object to copy to each point of the guide. Its child empties are docks", Object
    )
    pole_collection = Pick(
        "Pole Parts",
        "The collection to copy to each point of the guide. Its empties are docks",
        Collection,
    )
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
    pole_attribute = Text(
        "Pole By",
        "An attribute of the guide's points that picks each pole from the collection, from 0",
        use=Use.KEYWORD,
    )
    slack_attribute = Text(
        "Slack By", "An attribute of the guide that is each span's length factor", use=Use.KEYWORD
    )
    radius_attribute = Text(
        "Radius By", "An attribute of the guide that is each span's radius", use=Use.KEYWORD
    )

    def changed(self, name: str) -> None:
        super().changed(name)
        if name in ("pole", "pole_collection"):
            self.pole_kind = "OBJECT" if name == "pole" else "COLLECTION"
        if name == "pole_attribute":
            self.forget()

    def instanced_pole(self) -> Object | Collection | None:
        return self.pole_collection if self.pole_kind == "COLLECTION" else self.pole

    def pole_members(self) -> list[Member]:
        found, kinds = [], self._kinds()
        for entry in in_use(self.wiring.parts):
            if isinstance(kind := kinds[min(entry.pole, len(kinds) - 1)], Collection):
                found.append(
                    Member(entry.object, None, FIRST_PICK + entry.pole, kind.instance_offset[:])
                )
            else:
                found.append(Member(entry.object, kind, FIRST_PICK + entry.pole))
        return found

    def wires(self) -> int:
        return sum(dock.pole == 0 for dock in in_use(self.wiring.docks))

    def has_own_slack(self) -> bool:
        return bool(self.slack_attribute)

    def prepare(self, context: EvalContext) -> None:
        kinds = self._kinds()
        signature = " ".join(
            ["found", *(each.name for each in kinds if each and self._is_picked())]
        )
        if self.wiring.signature == signature and not self._strays()[0]:
            return
        parts = [
            []
            if not self._is_picked() and isinstance(k, Collection)
            else self._parts_of(k, context)
            for k in kinds
        ]
        found = [docks.find(kind, context) if kind else [] for kind in kinds]
        for entries, objects in ((self.wiring.docks, found), (self.wiring.parts, parts)):
            refill(
                entries, [{"object": o, "pole": n} for n, own in enumerate(objects) for o in own]
            )
        self.wiring.signature = signature

    def spans(self, context: EvalContext) -> SpanSet:
        guide = places.usable(self.cable, self.guide, "guide", context, is_shape=True)
        if self.terrain:
            places.usable(self.cable, self.terrain, "terrain", context, is_shape=True)
        picker = self.pole_attribute * self._is_picked()
        names = [each for each in (picker, self.slack_attribute, self.radius_attribute) if each]
        with_arcs = self.along_curve and self.max_span > 0
        lines, poles = guide_edges.read(guide, context, names, with_arcs), self.poles(context)
        kinds = guide_values.kinds(lines, picker, len(poles))
        stored = data_of(self.cable).get(GUIDE_PLAN, {})
        options = self.max_span, bool(self.instanced_pole()), bool(self.terrain)
        offsets = (pole.offsets for pole in poles)
        now = {
            "options": " ".join(map(str, (*options, *names, *["arcs"] * bool(lines.arcs)))),
            "topology": f"{len(lines.points)} {mesh_arrays.checksum(lines.edges)}",
            "geometry": mesh_arrays.checksum(lines.points, *offsets, kinds, *lines.arcs),
        }
        changed = {name for name, value in now.items() if stored.get(name) != value}
        # A frame only moves the points. Its geometry is stored, or the next edit would replan.
        if changed <= ({"geometry"} if not context.is_edit else set()):
            plan = guide_plan.load(stored)
            found, edges = self._realise(plan, lines, poles, context)
        elif not context.is_edit and "options" not in changed and guide.modifiers:
            raise CatenaryError(
                f'The edges of "{guide.name}" change with the frame, or between viewport and '
                "render. The cable cannot follow that"
            )
        else:
            plan, found, edges = self._make_plan(lines, kinds, poles, context)
        if self.slack_attribute or self.radius_attribute:
            given = self.slack_attribute, self.radius_attribute, self.radius
            found = guide_values.with_values(found, lines, plan.rows[edges], *given)
        to_store = {GUIDE_PLAN: guide_plan.dump(plan) | now} if changed else {}
        notice = self._strays()[1] or lines.notice or found.notice
        return found._replace(notice=notice, to_store=to_store)

    def links(self) -> list[Link]:
        roots, found = self._kinds(), enumerate(in_use(self.wiring.docks))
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

    def diagnose(self, context: EvalContext) -> str:
        return self.unwired(self._kinds(), context)

    def draw(self, layout: UILayout) -> None:
        picked, pole = (
            "pole" if self.pole_kind == "OBJECT" else "pole_collection",
            self.instanced_pole(),
        )
        is_curve = self.guide is not None and self.guide.type != "MESH"
        self.show(layout, "guide", "pole_kind", picked, *["pole_turn"] * bool(pole), "max_span")
        self.show(layout, *["along_curve"] * (is_curve and self.max_span > 0), "terrain")
        by = [
            *["pole_attribute"] * isinstance(pole, Collection),
            "slack_attribute",
            "radius_attribute",
        ]
        self.show(layout, *by)
        if pole:
            layout.operator("catenary.find_docks", icon="FILE_REFRESH")

    def poles(self, context: EvalContext) -> list[Pole]:
        """Measure each kind of pole, or raise if one cannot serve."""
        pole, cable, kinds = self.instanced_pole(), self.cable, self._kinds()
        if pole and cable.type != "MESH":
            raise CatenaryError("Poles need a mesh cable, not a curve")
        if isinstance(pole, Object):
            places.usable(cable, pole, "pole", context, is_shape=True)
            for part in filter(None, (entry.object for entry in in_use(self.wiring.parts))):
                places.check_circle(cable, part, "pole's part", context, is_shape=True)
        elif pole and any(context.is_made_from(member, cable) for member in pole.all_objects):
            raise CatenaryError(
                f'The pole collection "{pole.name}" contains this cable, or depends on it in a '
                "circle. Move it out"
            )
        found = [list[Object]() for _ in kinds]
        for dock in (each for each in in_use(self.wiring.docks) if each.pole < len(kinds)):
            found[dock.pole].append(places.usable(cable, dock.object, "dock", context))
        as_drawn = are_as_drawn(self)
        return [
            guide_poles.measured(*pair, as_drawn, context)
            for pair in zip(kinds, found, strict=True)
        ]

    def _is_picked(self) -> bool:
        return bool(self.pole_attribute) and isinstance(self.instanced_pole(), Collection)

    def _kinds(self) -> Sequence[Object | Collection | None]:
        """The poles that there are to pick from, or else the one."""
        pole = self.instanced_pole()
        is_choice = isinstance(pole, Collection) and self.pole_attribute
        return (relatives.picks(pole) or [pole]) if is_choice else [pole]

    def _parts_of(
        self, pole: Object | Collection | None, context: EvalContext
    ) -> list[Object | None]:
        """One that shows nothing has an empty entry, so that the poles keep their numbers."""
        if pole is None:
            return []
        if isinstance(pole, Object):
            family = [places.usable(self.cable, pole, "pole", context), *context.descendants(pole)]
        else:
            family = list(pole.all_objects)
        parts = [part for part in family if part.type != "EMPTY" or docks.instanced_by(part)]
        if len(parts) > MAX_PARTS:
            raise CatenaryError(f'"{pole.name}" has over {MAX_PARTS} parts. Use a collection')
        return [*(part for part in parts if part != self.cable)] or [None]

    def _strays(self) -> tuple[bool, str]:
        kinds = dict(enumerate(self._kinds()))
        wired = ((kinds.get(dock.pole), dock.object) for dock in in_use(self.wiring.docks))
        return docks.strays([(pole, dock) for pole, dock in wired if pole])

    def _make_plan(
        self, lines: GuideLines, kinds: Indices, poles: list[Pole], context: EvalContext
    ) -> tuple[Plan, SpanSet, Indices]:
        points, (edges, rows) = lines.points, guide_edges.clean(lines.points, lines.edges, context)
        if not len(edges):
            raise CatenaryError(
                f'The guide "{self.guide and self.guide.name}" has no edges of any length'
            )
        pieces, longest = np.ones(len(edges)), self.max_span * (1 + 1e-6)
        if longest:
            lengths = guide_values.lengths(lines, rows, is_level=bool(self.terrain))
            pieces = np.maximum(np.ceil(lengths / longest), 1)
        limits.check_points(pieces.sum() * len(poles[0].docks), self)
        through = np.empty((0, 2), np.intp)
        if self.instanced_pole():
            through = guide_plan.through_lines(points, edges)

        # Slopes, and the outside of corners, make spans longer than their share of the edge.
        refinements = 0
        while True:
            plan = Plan(edges, pieces.astype(np.intp), through, rows, kinds)
            result, edge_of_span = self._realise(plan, lines, poles, context)
            excess = np.ones(len(edges))
            if longest:
                chords = np.linalg.norm(result.ends - result.starts, axis=1)
                np.maximum.at(excess, edge_of_span, chords / longest)
            if excess.max() == 1 or refinements == MAX_REFINEMENTS:
                return plan, result, edge_of_span
            # A cliff stays too long however it is cut, so each round adds a quarter at most.
            pieces, refinements = np.ceil(pieces * np.minimum(excess, 1.25)), refinements + 1

    def _realise(
        self, plan: Plan, lines: GuideLines, poles: list[Pole], context: EvalContext
    ) -> tuple[SpanSet, Indices]:
        """Return the spans, and the plan's edge for each."""
        notice = ""
        limits.check_points(float(plan.pieces.sum()) * max(len(pole.docks) for pole in poles), self)
        stations = guide_plan.stations(plan, lines.points, lines.arcs)
        if self.instanced_pole():  # An instance's place is float32, and its wires must meet it.
            stations.points[:] = stations.points.astype(np.float32)
        if missed := self.terrain and terrain.stand_on(self.terrain, stations.points, context):
            notice = f"Points beside the terrain keep the guide's height: {missed:,}"
        standing = [poles[kind] for kind in np.unique(plan.kinds)] or poles
        notice = guide_poles.notice_of(standing, self.pole_turn) or notice
        result, span = guide_poles.wire(stations, poles, self.pole_turn)
        if self.max_span and not notice:
            longest = np.linalg.norm(result.ends - result.starts, axis=1).max()
            if longest > self.max_span * (1 + 1e-5):
                notice = (
                    "A span is longer than Longest Span: it is on a cliff, or the guide is animated"
                )
        return result._replace(notice=notice), stations.edge[span]
