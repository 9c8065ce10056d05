"""Spans along the edges of a mesh or the segments of a curve, with or without poles."""

import numpy as np
from bpy.types import Collection, Object, UILayout

from ...fields import Zero
from ...saved_format import GUIDE_PLAN
from ...settings import Choice, Pick, Use, distance
from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..data import drivers, limits, mesh_arrays
from ..data.cables import data_of
from ..data.context import EvalContext
from ..data.drivers import Link
from . import docks, guide_edges, guide_plan, guide_poles, places
from .guide_plan import Plan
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

    def changed(self, name: str) -> None:
        super().changed(name)
        if name in ("pole", "pole_collection"):
            self.pole_kind = "OBJECT" if name == "pole" else "COLLECTION"

    def instanced_pole(self) -> Object | Collection | None:
        return self.pole_collection if self.pole_kind == "COLLECTION" else self.pole

    def pole_parts(self) -> list[Object | None]:
        return [entry.object for entry in in_use(self.wiring.parts)]

    def prepare(self, context: EvalContext) -> None:
        if self.wiring.signature and not self._strays()[0]:
            return
        pole, parts = self.instanced_pole(), []
        if isinstance(pole, Object):
            family = [places.usable(self.cable, pole, "pole", context), *context.descendants(pole)]
            parts = [part for part in family if part.type != "EMPTY" or docks.instanced_by(part)]
            parts = [part for part in parts if part != self.cable]
            if len(parts) > MAX_PARTS:
                raise CatenaryError(f'"{pole.name}" has over {MAX_PARTS} parts. Use a collection')
        found = docks.find(pole, context) if pole else []
        refill(self.wiring.docks, [{"object": dock} for dock in found])
        refill(self.wiring.parts, [{"object": part} for part in parts])
        self.wiring.signature = "found"

    def spans(self, context: EvalContext) -> SpanSet:
        guide = places.usable(self.cable, self.guide, "guide", context, is_shape=True)
        if self.terrain:
            places.usable(self.cable, self.terrain, "terrain", context, is_shape=True)
        (points, edges), offsets = guide_edges.read(guide, context), self._offsets(context)
        stored = data_of(self.cable).get(GUIDE_PLAN, {})
        now = {
            "options": f"{self.max_span} {bool(self.instanced_pole())} {bool(self.terrain)}",
            "topology": f"{len(points)} {mesh_arrays.checksum(edges)}",
            "geometry": mesh_arrays.checksum(points, offsets),
        }
        changed = {name for name, value in now.items() if stored.get(name) != value}
        # A frame only moves the points. Its geometry is stored, or the next edit would replan.
        if changed <= ({"geometry"} if not context.is_edit else set()):
            plan = guide_plan.load(stored)
            found = self._realise(plan, points, offsets, context)[0]
        elif not context.is_edit and "options" not in changed and guide.modifiers:
            raise CatenaryError(
                f'The edges of "{guide.name}" change with the frame, or between viewport and '
                "render. The cable cannot follow that"
            )
        elif len(edges := guide_edges.clean(points, edges, context)):
            plan, found = self._make_plan(points, edges, offsets, context)
        else:
            raise CatenaryError(f'The guide "{guide.name}" has no edges of any length')
        to_store = {GUIDE_PLAN: guide_plan.dump(plan) | now} if changed else {}
        return found._replace(notice=self._strays()[1] or found.notice, to_store=to_store)

    def links(self) -> list[Link]:
        pole, found = self.instanced_pole(), enumerate(in_use(self.wiring.docks))
        return [
            *super().links(),
            *([Link("terrain", self.terrain, path=drivers.GEOMETRY)] if self.terrain else ()),
            *([Link("pole", pole)] if isinstance(pole, Object) else ()),
            *(Link(f"dock_{number}", dock.object) for number, dock in found if dock.object),
        ]

    def diagnose(self, context: EvalContext) -> str:
        return self.unwired([self.instanced_pole()], context)

    def draw(self, layout: UILayout) -> None:
        picked = "pole" if self.pole_kind == "OBJECT" else "pole_collection"
        self.show(layout, "guide", "pole_kind", picked, "max_span", "terrain")
        if self.instanced_pole():
            layout.operator("catenary.find_docks", icon="FILE_REFRESH")

    def _strays(self) -> tuple[bool, str]:
        pole = self.instanced_pole()
        wired = [(pole, dock.object) for dock in in_use(self.wiring.docks)] if pole else []
        return docks.strays(wired)

    def _offsets(self, context: EvalContext) -> Floats:
        pole, cable = self.instanced_pole(), self.cable
        if pole and cable.type != "MESH":
            raise CatenaryError("Poles need a mesh cable, not a curve")
        if isinstance(pole, Object):
            places.usable(cable, pole, "pole", context, is_shape=True)
            for part in filter(None, self.pole_parts()):
                places.check_circle(cable, part, "pole's part", context, is_shape=True)
        elif pole and any(context.is_made_from(member, cable) for member in pole.all_objects):
            raise CatenaryError(
                f'The pole collection "{pole.name}" contains this cable, or depends on it in a '
                "circle. Move it out"
            )
        found = [places.usable(cable, d.object, "dock", context) for d in in_use(self.wiring.docks)]
        return guide_poles.dock_offsets(pole, found, context)

    def _make_plan(
        self, points: Floats, edges: Indices, offsets: Floats, context: EvalContext
    ) -> tuple[Plan, SpanSet]:
        pieces, longest = np.ones(len(edges)), self.max_span * (1 + 1e-6)
        if longest:
            chords = (points[edges[:, 1]] - points[edges[:, 0]])[:, : 2 if self.terrain else 3]
            pieces = np.maximum(np.ceil(np.linalg.norm(chords, axis=1) / longest), 1)
        limits.check_points(pieces.sum() * len(offsets), self)
        through = np.empty((0, 2), np.intp)
        if self.instanced_pole():
            through = guide_plan.through_lines(points, edges)

        # Slopes, and the outside of corners, make spans longer than their share of the edge.
        refinements = 0
        while True:
            plan = Plan(edges, pieces.astype(np.intp), through)
            result, edge_of_span = self._realise(plan, points, offsets, context)
            if not longest:
                return plan, result
            chords = np.linalg.norm(result.ends - result.starts, axis=1).reshape(-1, len(offsets))
            excess = np.ones(len(edges))
            np.maximum.at(excess, edge_of_span, chords.max(axis=1) / longest)
            if excess.max() == 1 or refinements == MAX_REFINEMENTS:
                return plan, result
            # A cliff stays too long however it is cut, so each round adds a quarter at most.
            pieces, refinements = np.ceil(pieces * np.minimum(excess, 1.25)), refinements + 1

    def _realise(
        self, plan: Plan, points: Floats, offsets: Floats, context: EvalContext
    ) -> tuple[SpanSet, Indices]:
        notice = ""
        limits.check_points(float(plan.pieces.sum()) * len(offsets), self)
        stations, pole = guide_plan.stations(plan, points), self.instanced_pole()
        if missed := self.terrain and guide_poles.stand_on(self.terrain, stations.points, context):
            notice = f"Points beside the terrain keep the guide's height: {missed:,}"
        if pole and not in_use(self.wiring.docks):
            notice = (
                f'"{pole.name}" has no docks, so its origin holds the cable. Parent empties to it'
            )
        result = guide_poles.wire(stations, offsets)
        if self.max_span and not notice:
            longest = np.linalg.norm(result.ends - result.starts, axis=1).max()
            if longest > self.max_span * (1 + 1e-5):
                notice = (
                    "A span is longer than Longest Span: it is on a cliff, or the guide is animated"
                )
        return result._replace(notice=notice), stations.edge
