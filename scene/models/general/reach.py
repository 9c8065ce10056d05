"""Finds the obstacles that one cable may touch."""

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
from . import surroundings
from .path import PathProblem
from .surroundings import Near, Survey

# In its radii: how much further than its length a cable is taken to reach, going round things.
ASIDE = 50
# In its lengths: the most that it is taken to climb.
CLIMB = 12
# In chords: the least radius that an anchor in a mesh is given room for.
THINNEST = 1e-4


def read(
    problem: PathProblem, ties: Ties, had: float, settings: Collision, context: EvalContext
) -> tuple[Floats, Near]:
    """Return the box that a cable cannot leave, and what is in it. It `had` a length before."""
    box = np.array(_box(problem, ties, had, _survey(settings, context)))
    return box, within(box, settings, context)


def along_path(given: Description, settings: Collision, context: EvalContext) -> PathProblem:
    """Make the problem of a cable that stays on its path. Its look keeps out of what is near."""
    problem = PathProblem.read(given, settings, context)
    if given.reach and settings.collides():
        points = np.vstack((*(given.spans.paths or ()), given.spans.starts, given.spans.ends))
        box = points.min(axis=0) - given.reach.drop, points.max(axis=0) + given.reach.drop
        problem.near = within(np.array(box), settings, context)
    return problem


def within(box: Floats, settings: Collision, context: EvalContext) -> Near:
    """Return a cable's obstacles in a box."""
    survey = _survey(settings, context)
    return survey.near(_rows_in(box, survey, settings), settings.scope(), context)


def to_surfaces(given: Description, settings: Collision, context: EvalContext) -> Description:
    """Move each end that is held by the origin of a solid out to that one's surface."""
    solids: dict[tuple[int, int], Object] = {
        (span, end): holder
        for span, both in enumerate(source_of(settings).holders() if not given.spans.knots else ())
        for end, (holder, anchor) in enumerate(both)
        if holder and anchor and anchor.is_bare_object() and (holder.data or holder.is_instancer)
    }
    if not solids:
        return given
    spans, survey, scope = given.spans, _survey(settings, context), settings.scope()
    before = np.stack((spans.starts, spans.ends), axis=1)
    points, none = before.copy(), np.zeros(before.shape)
    normals = none if spans.normals is None else spans.normals.copy()
    for (span, end), holder in solids.items():
        if not (is_own := survey.are_of([holder])).any():
            continue
        radius = max(sum(given.around.lift), THINNEST * math.dist(*before[span]))
        box = (
            survey.lows[is_own].min(axis=0) - 2 * radius,
            survey.highs[is_own].max(axis=0) + 2 * radius,
        )
        rows = _rows_in(np.array(box), survey, settings)
        own, others = (
            survey.near(rows[is_own[rows] == each], scope, context).obstacles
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


def _survey(settings: Collision, context: EvalContext) -> Survey:
    if settings.collide == "COLLECTION" and not settings.collide_collection:
        raise CatenaryError("Pick a collection to collide with")
    return surroundings.survey(settings.scope(), context)


def _rows_in(box: Floats, survey: Survey, settings: Collision) -> Indices:
    """Its own guide, path or poles are no obstacles."""
    passed = [*settings.pass_through, settings.cable, source_of(settings).carrier()]
    rows = survey.within(*box)
    return rows[~survey.are_of([each for each in passed if each])[rows]]


def _box(problem: PathProblem, ties: Ties, had: float, survey: Survey) -> tuple[Floats, Floats]:
    """It may have to climb what is in its way."""
    points, up = problem.strands_in_air.ends.reshape(-1, 3), problem.strands_in_air.up[0]
    low, high = points.min(axis=0), points.max(axis=0)
    length = max(order.span.length for order in problem.orders)
    if knots := problem.given.spans.knots:
        chord = max(math.dist(order.span.start, order.span.end) for order in problem.orders)
        length = math.dist(low, high) * (1 + length / chord)
        if not len(knots.pinned) and len(survey.lows):  # It falls as far as anything is.
            bottom = boxes.bottoms_and_tops(survey.lows, survey.highs, up)[0].min()
            below = np.vstack((points, points - up * max((points @ up).min() - bottom, 0)))
            low, high = below.min(axis=0), below.max(axis=0)
    elif len(ties.slides):
        length = sum(order.span.length for order in problem.orders[:: problem.lines])
    length = max(length + ASIDE * problem.radii.max(), had)
    length += 0 if (bodies := problem.given.bodies) is None else 2 * abs(bodies).max()
    if not math.isfinite(length):
        raise CatenaryError("The cable's length is not a number")
    rows = survey.within(low, high)
    _, tops = boxes.bottoms_and_tops(survey.lows[rows], survey.highs[rows], up)
    climb = min(tops.max(initial=-np.inf) - (points @ up).min(), CLIMB * length)
    margin = length + max(climb, 0)
    return low - margin, high + margin
