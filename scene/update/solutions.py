"""Reads a cable's settings and the scene into a problem, and caches the solution."""

import math
from contextlib import suppress

import numpy as np
from bpy.types import Object

from ...saved_format import SPAN_SLOTS
from ...solver import CatenaryError, Status
from ...solver.arrays import LARGEST, Floats
from ...styles.hung import Hung
from ..data import limits, modes, runtime, table
from ..data.cable_settings import CableSettings
from ..data.cables import data_of
from ..data.caches import Cache
from ..data.context import EvalContext
from ..geometry import pile
from ..models import model_of
from ..models.catenary import CatenaryProblem
from ..models.description import Description, plain
from ..models.general.piles import Pile
from ..models.general.problem import GeneralProblem
from ..models.problem import Problem
from ..models.solution import CableSolution
from ..sources import bundles, joints, rig_scale, source_of, span_values
from ..sources.span_set import SpanSet
from ..sources.structures import is_network, structure_of

CANCELLED = "Settling was cancelled, so the cable keeps its last shape. Press Drop Again"

_solutions = Cache[int, CableSolution](max_bytes=600e6)  # By the cable's session id.


def rest_of(
    cable: Object, context: EvalContext, is_rebuild: bool = False, last: Problem | None = None
) -> CableSolution:
    """Return a cable's rest on this frame, which is cached until its problem's digest changes.

    Raise if nothing could be drawn. With `is_rebuild`, also store what the reading found out. With
    the `last` problem of a cable that was not edited since, read only what moves.
    """
    settings, key = context.settings(cable), cable.session_uid
    if last:
        problem = last.moved(source_of(settings).moved(last.given.spans, context))
    else:
        problem = read(settings, context, is_rebuild)
    if isinstance(problem, GeneralProblem):
        problem.pile = _pile_of(cable, problem, context)
    solution = _solutions.get(key)
    if solution and solution.problem.digest == problem.digest:
        solution.problem.refresh_from(problem)
    else:
        if solution:
            problem.start_from(solution.problem)
        _solutions.put(key, solution := CableSolution(problem), problem.nbytes)
    if key in (cancelled := runtime.state.cancelled):
        if cancelled.get(key) == problem.digest:
            solution.refusal = CANCELLED
        else:
            cancelled.pop(key, None)
    return solution


def forget(cable: Object) -> None:
    """Drop a cable's cached rest, so that it is solved anew though nothing has changed."""
    _solutions.pop(cable.session_uid, None)
    runtime.state.cancelled.pop(cable.session_uid, None)


def bare_problem(cable: Object, context: EvalContext, mode: str = "") -> Problem:
    """Return the problem of a cable's plain spans, with no overrides, structure or strands."""
    settings = context.settings(cable)
    given = _plain_description(settings, context, mode or settings.mode)
    return (
        CatenaryProblem(given)
        if is_network(settings)
        else model_of(settings).problem(given, context)
    )


def _pile_of(cable: Object, problem: GeneralProblem, context: EvalContext) -> Pile:
    """Return the pile of a cable and those that it touches, reading it once for all of them.

    A cable that cannot be read is left out.
    """
    known = context.piles.get(cable)
    if known and (own := known.members.get(problem.order)) and own.is_like(problem):
        return known
    members = {}
    for other in pile.piles(context).get(cable, [cable]) if problem.reach is not None else [cable]:
        with suppress(CatenaryError):
            own = problem if other == cable else read(context.settings(other), context)
            members |= {other: own} if isinstance(own, GeneralProblem) else {}
    fixed = {}
    if problem.reach is not None:
        boxes = np.array([each.reach for each in members.values()])
        box = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
        fixed = pile.beneath(list(members), *box, context)
    found = Pile(list(members.values()), fixed)
    if len(members) > 1:
        context.piles |= dict.fromkeys(members, found)
    return found


def read(settings: CableSettings, context: EvalContext, is_rebuild: bool = False) -> Problem:
    """Read a cable's problem on this frame. That solves nothing, and gives it no pile."""
    given = _plain_description(settings, context, settings.mode)
    spans, columns, structure = given.spans, given.table, structure_of(settings)
    if is_rebuild:
        data_of(settings.cable).id_properties_ensure().update(dict(spans.to_store))
    if spans.lengths is None:
        if is_rebuild and context.is_edit:
            span_values.bind_to_anchors(settings, spans)
        notice = span_values.apply_overrides(settings, spans, columns, given.units)
        spans = spans._replace(notice=spans.notice or notice)
    if SPAN_SLOTS in settings.cable and not structure.is_network:
        spans = spans._replace(slots=span_values.slots_for(settings.cable, spans))
    if structure.is_network:
        if not math.isfinite(
            sum(getattr(structure, name) for name in (*structure.fields(), "weight"))
        ):
            raise CatenaryError("A setting of the structure is not a number. Type it anew")
        alone = table.solve(columns, given.gravity)
        is_too_slack = table.is_too_slack(columns, alone.length)
        statuses = np.where(is_too_slack, Status.TOO_SLACK, alone.status)
        if statuses.any():
            status, row = Status(statuses.max()), statuses.argmax()
            advice = modes.advice_for(status, alone.chord[row], context.scene)
            notice = f"{modes.IMPOSSIBLE[status]}: span {row} is drawn straight. {advice}"
            spans = spans._replace(notice=notice)
        spans = structure.build(source_of(settings), spans, np.where(is_too_slack, 0, alone.sag))
        columns = _table(settings, spans, "", given.weight)
    if (settings.is_packed() or settings.view(Hung).goes_across()) and not is_network(settings):
        spans = spans._replace(following=joints.following(spans))
    given = given._replace(spans=spans, table=columns, bundle=bundles.read(settings))
    return model_of(settings).problem(given, context)


def _plain_description(settings: CableSettings, context: EvalContext, mode: str) -> Description:
    """Return the description of a cable's plain spans, with its shape input in a given mode."""
    gravity, weight = settings.gravity, settings.weight * context.metres_per_unit
    if not 0 < math.hypot(*gravity) <= LARGEST:
        raise CatenaryError("Gravity must be a direction: it is zero or not a number. Try 0, 0, -1")
    if not weight > 0:
        raise CatenaryError("Own Weight is not a number. Type it anew")
    spans = source_of(settings).spans(context)
    limits.check_points(len(spans.starts), settings)
    if settings.scale_object:
        spans = spans._replace(length_scale=rig_scale.growth(settings, context))
    return plain(spans, _table(settings, spans, mode, weight), gravity, weight)


def _table(settings: CableSettings, spans: SpanSet, mode: str, weight: float) -> Floats:
    """Return the solver's table of the spans: their ends, and the value that sets each length."""
    if spans.factors is not None:
        mode, values = "FACTOR", spans.factors
    elif spans.lengths is None:
        mode = settings.mode_in_effect(mode)
        units = modes.Units(weight, spans.length_scale)
        values = modes.to_solver(mode, span_values.values_for(settings, mode, spans), units)
    else:
        mode, values = "LENGTH", spans.lengths
    return table.new_table(spans.starts, spans.ends, mode, values)
