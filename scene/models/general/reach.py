"""The box that a cable can reach, the obstacles in it, and anchors that lie inside obstacles."""

import math

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats, Indices
from ....solver.collision import boxes
from ....solver.general.strands import Ties
from ....solver.starts import ends
from ...data import table
from ...data.collision import Collision
from ...data.context import EvalContext
from ...sources import source_of
from ..description import Description
from . import broad_phase
from .broad_phase import BroadPhase, NearbyObstacles
from .path import PathProblem

# In radii: how far beyond its length a cable is assumed to reach, by going round things.
ASIDE = 50
# In cable lengths: the highest that it is assumed to climb over an obstacle.
CLIMB = 12
# In chords: the least radius assumed when an anchor is moved out of a mesh.
THINNEST = 1e-4


def read(
    problem: PathProblem, ties: Ties, saved_length: float, settings: Collision, context: EvalContext
) -> tuple[Floats, NearbyObstacles]:
    """Return the box that a cable cannot leave, and the obstacles in it.

    `saved_length` is the length of its longest saved strand, which the box must hold too.
    """
    box = np.array(_box(problem, ties, saved_length, _broad_phase(settings, context)))
    return box, within(box, settings, context)


def along_path(given: Description, settings: Collision, context: EvalContext) -> PathProblem:
    """Make the problem of a cable that stays on its path, with the obstacles near its look."""
    problem = PathProblem.read(given, settings, context)
    if given.look_reach and settings.collides():
        points = np.vstack((*(given.spans.paths or ()), given.spans.starts, given.spans.ends))
        box = points.min(axis=0) - given.look_reach.drop, points.max(axis=0) + given.look_reach.drop
        problem.near = within(np.array(box), settings, context)
    return problem


def within(box: Floats, settings: Collision, context: EvalContext) -> NearbyObstacles:
    """Return a cable's obstacles in a (2, 3) box."""
    bounds = _broad_phase(settings, context)
    return bounds.near(_rows_in(box, bounds, settings), settings.scope(), context)


def to_surfaces(given: Description, settings: Collision, context: EvalContext) -> Description:
    """Move each end that is held by an obstacle's origin out to that obstacle's surface."""
    solids: dict[tuple[int, int], Object] = {
        (span, end): holder
        for span, both in enumerate(source_of(settings).holders() if not given.spans.knots else ())
        for end, (holder, anchor) in enumerate(both)
        if holder and anchor and anchor.is_bare_object() and (holder.data or holder.is_instancer)
    }
    if not solids:
        return given
    spans, bounds, scope = given.spans, _broad_phase(settings, context), settings.scope()
    before = np.stack((spans.starts, spans.ends), axis=1)
    points, none = before.copy(), np.zeros(before.shape)
    normals = none if spans.normals is None else spans.normals.copy()
    for (span, end), holder in solids.items():
        if not (is_own := bounds.are_of([holder])).any():
            continue
        radius = max(sum(given.around.lift), THINNEST * math.dist(*before[span]))
        box = (
            bounds.lows[is_own].min(axis=0) - 2 * radius,
            bounds.highs[is_own].max(axis=0) + 2 * radius,
        )
        rows = _rows_in(np.array(box), bounds, settings)
        own, others = (
            bounds.near(rows[is_own[rows] == each], scope, context).obstacles
            for each in (True, False)
        )
        axes = np.array(context.matrix(holder), float)[:3, :3].T
        if spans.directions is not None and spans.directions[span, end].any():
            axes = spans.directions[span, [end]]
        else:
            axes = np.vstack((axes, -axes))
        given_ends = before[span, end], before[span, 1 - end]
        if own.members and (found := ends.on_surface(*given_ends, axes, radius, own, others)):
            points[span, end], normals[span, end] = found
    columns = table.with_ends(given.table.copy(), points[:, 0], points[:, 1])
    spans = spans._replace(starts=points[:, 0], ends=points[:, 1], normals=normals)
    return given._replace(spans=spans, table=columns) if (points != before).any() else given


def _broad_phase(settings: Collision, context: EvalContext) -> BroadPhase:
    if settings.collide == "COLLECTION" and not settings.collide_collection:
        raise CatenaryError("Pick a collection to collide with")
    return broad_phase.of(settings.scope(), context)


def _rows_in(box: Floats, bounds: BroadPhase, settings: Collision) -> Indices:
    """Return the broad phase's rows that meet a box and are obstacles to this cable.

    Its own guide, path and poles are not, nor is what it passes through.
    """
    passed = [*settings.pass_through, settings.cable, source_of(settings).carrier()]
    rows = bounds.within(*box)
    return rows[~bounds.are_of([each for each in passed if each])[rows]]


def _box(
    problem: PathProblem, ties: Ties, saved_length: float, bounds: BroadPhase
) -> tuple[Floats, Floats]:
    """Return the corners of a box round the anchors, widened by the length and by any climb."""
    points, up = problem.strands_in_air.ends.reshape(-1, 3), problem.strands_in_air.up[0]
    low, high = points.min(axis=0), points.max(axis=0)
    length = max(order.span.length for order in problem.orders)
    if knots := problem.given.spans.knots:
        chord = max(math.dist(order.span.start, order.span.end) for order in problem.orders)
        length = math.dist(low, high) * (1 + length / chord)
        if not len(knots.pinned) and len(bounds.lows):  # It falls as far as anything is.
            bottom = boxes.bottoms_and_tops(bounds.lows, bounds.highs, up)[0].min()
            below = np.vstack((points, points - up * max((points @ up).min() - bottom, 0)))
            low, high = below.min(axis=0), below.max(axis=0)
    elif len(ties.slides):
        length = sum(order.span.length for order in problem.orders[:: problem.lines])
    length = max(length + ASIDE * problem.radii.max(), saved_length)
    length += 0 if (bodies := problem.given.bodies) is None else 2 * abs(bodies).max()
    if not math.isfinite(length):
        raise CatenaryError("The cable's length is not a number. Check its driver or keys")
    rows = bounds.within(low, high)
    _, tops = boxes.bottoms_and_tops(bounds.lows[rows], bounds.highs[rows], up)
    climb = min(tops.max(initial=-np.inf) - (points @ up).min(), CLIMB * length)
    margin = length + max(climb, 0)
    return low - margin, high + margin
