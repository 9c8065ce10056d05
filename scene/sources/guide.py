"""Spans along the edges of a mesh or the segments of a curve, with or without poles."""

import hashlib
from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..data import drivers, limits
from ..data.cables import read_only_reason, settings_of
from ..data.context import EvalContext
from ..data.drivers import Link
from . import docks, guide_edges, guide_plan, guide_poles, places
from .guide_plan import KEY, Plan
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings

MAX_REFINEMENTS = 8


def layout(cable: Object, settings_eval: "CableSettings", context: EvalContext) -> SpanSet:
    settings, data = settings_of(cable), _data(cable)
    guide = places.usable(cable, settings.guide, "guide", context, is_shape=True)
    pole, ours = guide_poles.pole_of(cable), not (read_only_reason(cable) or data.library)
    if pole and cable.type != "MESH":
        raise CatenaryError("Poles need a mesh cable, not a curve")
    found = settings.wiring.in_use("docks") if pole else []
    is_stale, notice = docks.strays([(pole, entry.object) for entry in found])
    if ours and (is_stale or not settings.wiring.signature):
        notice = ""
        guide_poles.take_stock(cable, context)
        settings.wiring.signature = "GUIDE"
        drivers.connect(cable, dependencies(cable))
    if settings.terrain:
        places.usable(cable, settings.terrain, "terrain", context, is_shape=True)

    points, edges = guide_edges.read(guide, context)
    offsets = guide_poles.dock_offsets(cable, context)
    now = {
        "options": f"{settings.max_span} {bool(pole)} {bool(settings.terrain)}",
        "topology": f"{len(points)} {_digest(edges)}",
        "geometry": _digest(points) + _digest(offsets),
    }
    changed = {name for name, value in now.items() if data.get(KEY, {}).get(name) != value}
    if changed == {"geometry"} and not context.is_edit:
        changed.clear()
        if ours:
            data[KEY]["geometry"] = now["geometry"]  # Or the next edit would take it for one.
    if changed:
        if not context.is_edit and "options" not in changed and guide.modifiers:
            raise CatenaryError(
                f'The edges of "{guide.name}" change with the frame, or between viewport and '
                "render. The cable cannot follow that"
            )
        plan, result = _make_plan(cable, points, edges, offsets, context)
        if ours:
            guide_plan.save(data, plan, **now)
    else:
        result = _realise(cable, guide_plan.load(data), points, offsets, context)[0]
    return result._replace(notice=notice or result.notice)


def dependencies(cable: Object) -> list[Link]:
    settings = settings_of(cable)
    pole = guide_poles.pole_of(cable)
    wanted = [
        Link("guide", settings.guide, path=drivers.GEOMETRY),
        Link("terrain", settings.terrain, path=drivers.GEOMETRY),
        Link("pole", pole),
        *(Link(f"dock_{n}", dock.object) for n, dock in enumerate(settings.wiring.in_use("docks"))),
    ]
    return [link for link in wanted if isinstance(link.target, Object)]


def _make_plan(
    cable: Object, points: Floats, edges: Indices, offsets: Floats, context: EvalContext
) -> tuple[Plan, SpanSet]:
    settings = settings_of(cable)
    edges = guide_edges.clean(points, edges, context)
    if not len(edges):
        raise CatenaryError(f'The guide "{settings.guide.name}" has no edges of any length')
    pieces, longest = np.ones(len(edges)), settings.max_span * (1 + 1e-6)
    if longest:
        chords = (points[edges[:, 1]] - points[edges[:, 0]])[:, : 2 if settings.terrain else 3]
        pieces = np.maximum(np.ceil(np.linalg.norm(chords, axis=1) / longest), 1)
    limits.check_points(pieces.sum() * len(offsets), settings)
    has_poles = bool(guide_poles.pole_of(cable))
    through = guide_plan.through_lines(points, edges) if has_poles else np.empty((0, 2), np.intp)

    # Slopes, and the outside of corners, make spans longer than their share of the edge.
    refinements = 0
    while True:
        plan = Plan(edges, pieces.astype(np.intp), through)
        result, edge_of_span = _realise(cable, plan, points, offsets, context)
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
    cable: Object, plan: Plan, points: Floats, offsets: Floats, context: EvalContext
) -> tuple[SpanSet, Indices]:
    settings, notice = settings_of(cable), ""
    limits.check_points(float(plan.pieces.sum()) * len(offsets), settings)
    stations, pole = guide_plan.stations(plan, points), guide_poles.pole_of(cable)
    if settings.terrain and (
        missed := guide_poles.stand_on(settings.terrain, stations.points, context)
    ):
        notice = f"Points beside the terrain keep the guide's height: {missed:,}"
    if pole and not settings.wiring.in_use("docks"):
        notice = f'"{pole.name}" has no docks, so its origin holds the cable. Parent empties to it'
    result = guide_poles.wire(stations, offsets)
    if settings.max_span and not notice:
        longest = np.linalg.norm(result.ends - result.starts, axis=1).max()
        if longest > settings.max_span * (1 + 1e-5):
            notice = (
                "A span is longer than Longest Span: it is on a cliff, or the guide is animated"
            )
    return result._replace(notice=notice), stations.edge


def _digest(array: Any) -> str:
    return hashlib.sha1(np.ascontiguousarray(array).data, usedforsecurity=False).hexdigest()


def _data(cable: Object) -> Any:
    return cable.data
