"""Brings the geometry of cables up to date. Every handler, callback and command goes through here.

Each cable is repaired, read and compared with the digest in its record. Those that differ become
jobs, which are solved in batches and written.
"""

import hashlib
import struct
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from bpy.types import Mesh, Object

from ...saved_format import CARRIED
from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from .. import geometry
from ..appearance.sync import sync_inputs
from ..data import record
from ..data.cable_settings import settings_of
from ..data.cables import (
    data_of,
    locked_reason,
    read_only_reason,
    stored_settings,
    suppress_updates,
)
from ..data.caches import Cache
from ..data.context import EvalContext
from ..data.record import Readouts, Record
from ..geometry import OUTPUTS, data_transfer, pile
from ..geometry.centre_line import CentreLine, LocalSpace
from ..models import look_attributes, model_of
from ..models.problem import Drawing
from ..models.solution import CableSolution, draw_together
from . import (
    cancelled_moves,
    dependents,
    faults,
    memory,
    obstacle_changes,
    pending,
    registry,
    repair,
    unedited,
)
from .memory.played import Played
from .solutions import rest_of
from .unedited import Unedited

# The fewest strands for which only the changed ones are solved. Fewer take hardly longer than one.
MIN_ROWS_PATCHED = 64


class Written(NamedTuple):
    """What a large cable was last written from, so that an edit solves only the changed spans."""

    digest: str
    conditions: bytes
    strands: Floats
    readouts: Readouts


class Job(NamedTuple):
    """A cable whose geometry must be written, and the solution to write."""

    cable: Object
    solution: CableSolution
    space: LocalSpace
    segments: int
    conditions: bytes
    """The packed values that all of its strands depend on. A change rules out a `patch`."""
    digest: str
    is_reshaped: bool = True
    """Whether its shape is new. If not, points that were moved by hand are only put back."""
    patch: tuple[Indices, Readouts] | None = None
    """The strands that have changed, if only those are to be solved, and the last readouts."""
    known: Unedited | None = None
    has_only_moved: bool = False
    """Whether it is out of date with no setting changed."""
    needs_holds: bool = False
    """Whether its look needs the attributes of `holds`, for sockets and nearby surfaces."""


_written = Cache[int, Written](max_bytes=100e6)  # By the session id of the mesh or curve.


def rebuild(
    cables: Iterable[Object],
    context: EvalContext,
    is_edited: bool = False,
    deadline: float | None = None,
) -> None:
    """Update those cables that are out of date. A faulty one keeps its shape and gets a message.

    `is_edited` says that a setting was changed, so that the look is measured anew. Draped cables
    that have not settled by the `deadline`, a second from now unless it is given, are put off.
    """
    with suppress_updates():
        # All are repaired first, since one may read another.
        known = {each: unedited.recall(each, context) for each in cables}
        ready = [
            each
            for each, last in known.items()
            if last or faults.contained([each], context, _make_ready, each, context)
        ]
        context.deadline = pending.catching_up(context, deadline)
        played = [
            each for each in (ready if memory.roster else ()) if memory.history_of(each, context)
        ]
        # An edit may change a layout, and a rest is shown until the cable has caught up.
        left_out = set(played) - _unplayed(played, context) if context.is_edit else set(played)
        ready = [each for each in ready if each not in left_out] if left_out else ready
        if draped := [each for each in ready if not known[each] and pile.collides(each)]:
            with pile.read_once(context):
                settled = _update_pile(draped, context, is_edited, deadline)
            moved = list(filter(_is_live, dependents.with_dependents(settled)))
            played += [each for each in moved if memory.history_of(each, context)]
            ready = [each for each in dict.fromkeys((*ready, *moved)) if not pile.collides(each)]
        _update({each: known.get(each) for each in ready}, context, is_edited)
        for cable in dict.fromkeys(played):
            faults.contained([cable], context, _play, cable, context, is_edited, known.get(cable))


def _unplayed(cables: list[Object], context: EvalContext) -> set[Object]:
    """Return the cables whose histories do not have this frame as an edit has left it."""
    histories = {cable: memory.history_of(cable, context) for cable in cables}
    stale = [each for each in set(histories.values()) if each and not each.agrees(context)]
    return {cable for cable, history in histories.items() if history in stale}


def _play(cable: Object, context: EvalContext, is_edited: bool, known: Unedited | None) -> None:
    """Write a cable's shape from its history, or leave it to the operator if it is behind."""
    if not (played := memory.played(cable, context)):
        pending.fall_behind(cable, memory.progress(cable, context))
    elif job := _plan(cable, context, is_edited, known, played):
        _show(job, played.drawing, context)


def _update(cables: dict[Object, Unedited | None], context: EvalContext, is_edited: bool) -> None:
    """Plan some cables, and solve and write those that are out of date, in batches."""
    batches: dict[Hashable, list[Job]] = defaultdict(list)
    for cable, known in cables.items():
        if job := faults.contained([cable], context, _plan, cable, context, is_edited, known):
            problem = job.solution.problem
            shared = id(job) if job.solution.is_solved and not job.patch else problem.batch_key()
            batches[type(problem), shared, cable.type, job.segments].append(job)
    for jobs in batches.values():
        _finish(jobs, context)


def _update_pile(
    cables: list[Object], context: EvalContext, is_edited: bool, deadline: float | None
) -> list[Object]:
    """Settle colliding cables from the bottom up, with any that lie on one that moves.

    Return all the cables that were looked at.
    """
    waiting, done, joined = set(cables), list[Object](), set[Object]()
    deadline, is_late, known = deadline or pending.deadline(context), False, pile.piles(context)
    while waiting:
        first = min(waiting, key=lambda each: (pile.rank_of(each, known), each.session_uid))
        waiting -= set(members := known.get(first, [first]))
        done += members
        if is_late:
            for cable in members:
                pending.put_off(cable)
            continue
        context.piles.clear()
        cancelled_moves.note(members * context.is_edit)
        plans = (faults.contained([c], context, _plan, c, context, is_edited) for c in members)
        places, rank = pile.shown(context), pile.rank_of(first, known)
        for job in list(filter(None, plans)):
            cable, before = job.cable, pile.entry_of(job.cable)
            given = cable, job.solution, deadline
            if faults.contained([cable], context, pending.is_done_in_time, *given) is False:
                is_late = True
                continue
            _finish([job], context)
            if cable in places:
                places[cable] = pile.entry_of(cable)
            for place in (before, pile.entry_of(cable)):
                above = obstacle_changes.lying_on(
                    place._replace(order=rank, touches=()), places, context
                )
                waiting.update(
                    c
                    for c in above
                    if c not in members
                    and _is_live(c)
                    and (context.is_edit or not memory.history_of(c, context))
                )
            if before.touches != pile.entry_of(cable).touches:
                known = pile.piles(context)
        # It was dropped on cables that stood still. Now that it touches them, they give way.
        if not set(known.get(first, ())) <= {*members} and first not in joined:
            joined.add(first)
            waiting.add(first)
    obstacle_changes.note_entries(done, context)
    return done


def _is_live(cable: Object) -> bool:
    """Return whether a cable is live, and free to be written."""
    return settings_of(cable).live and not locked_reason(cable)


def _finish(jobs: list[Job], context: EvalContext) -> None:
    """Solve one batch of jobs, and write each."""
    drawings = faults.contained([job.cable for job in jobs], context, _draw, jobs)
    for job, drawing in zip(jobs, drawings or (), strict=False):
        faults.contained([job.cable], context, _show, job, drawing, context)


def rebuild_or_raise(cable: Object, context: EvalContext) -> None:
    """Update one cable even if it is paused, and raise its error if it has one."""
    with suppress_updates():
        if _make_ready(cable, context, even_if_paused=True) and (job := _plan(cable, context)):
            _show(job._replace(has_only_moved=False), _draw([job])[0], context)
        memory.note_edit(cable)


def write_first(
    cable: Object, solution: CableSolution, space: LocalSpace, context: EvalContext
) -> Record:
    """Write a new cable's centre line, and return its record."""
    job = _new_job(cable, solution, space)
    return _write(job, _draw([job])[0], context)


def _make_ready(cable: Object, context: EvalContext, even_if_paused: bool = False) -> bool:
    """Repair a cable, and return whether its shape is to be updated."""
    if locked_reason(cable):
        if not read_only_reason(cable):
            record.amend(cable, digest="")  # The points may be moved meanwhile.
        return False
    is_live = settings_of(cable).live or even_if_paused
    repair.repair(cable, context, is_live)
    memory.note(cable)
    if not is_live:
        sync_inputs(cable, context)
    return is_live


def _plan(
    cable: Object,
    context: EvalContext,
    is_edited: bool = False,
    known: Unedited | None = None,
    played: Played | None = None,
) -> Job | None:
    """Read a cable, and return the job that brings it up to date, or None if it is."""
    last = known.record if known else record.read(cable)
    if not known and (reason := geometry.why_frozen(cable, last)):
        raise CatenaryError(reason)
    solution = played or rest_of(cable, context, True, known and known.problem)
    matrix = context.matrix(cable)
    if context.is_edit and matrix.translation[:] == tuple(last.origin):
        matrix = repair.follow_far_anchors(cable, matrix, solution.problem.given.table)
    job = _new_job(cable, solution, LocalSpace(matrix), known)
    if last.counts and not last.checksum:
        return job._replace(is_reshaped=is_edited)  # Format 1 has another digest of the same shape.
    if job.digest != last.digest:
        return _narrowed(
            job._replace(has_only_moved=not is_edited) if context.is_edit else job, last
        )
    if not geometry.is_unmoved(cable, last):
        return job._replace(is_reshaped=is_edited)
    sync_inputs(cable, context, reshaped=is_edited)
    if last.problem or last.counts != registry.counts(cable):
        record.amend(cable, problem="", counts=registry.counts(cable))
    return None


def _new_job(
    cable: Object, solution: CableSolution, space: LocalSpace, known: Unedited | None = None
) -> Job:
    """Return a job, with the digest that the cable's record will have."""
    problem, segments = solution.problem, stored_settings(cable).segments
    spans, needs_holds = problem.given.spans, False
    conditions = struct.pack("<14d", *space.numbers, segments, len(spans.markers))
    if type(solution) is Played:
        whole = conditions + solution.digest.encode()
    else:
        conditions += problem.conditions
        needs_holds = bool(problem.given.look_reach) or spans.tops is not None
        held = look_attributes.key_of(problem) if needs_holds else ""
        whole = conditions + (problem.digest + spans.notice + held).encode()
    digest = hashlib.sha1(whole, usedforsecurity=False).hexdigest()
    return Job(
        cable, solution, space, segments, conditions, digest, known=known, needs_holds=needs_holds
    )


def _narrowed(job: Job, last: Record) -> Job:
    """Limit a job to the strands that have changed, if they are fewer than half."""
    written = _written.get(data_of(job.cable).session_uid) if last.spans > 1 else None
    if written is None or written[:2] != (last.digest, job.conditions) or job.needs_holds:
        return job
    differs = np.logical_or.reduce(job.solution.problem.strands != written.strands)
    differs[0] |= not differs.any()  # Only poles or radii changed, but a batch cannot be empty.
    rows = np.flatnonzero(differs)
    is_worth_it = len(rows) < len(differs) // 2 and geometry.is_unmoved(job.cable, last)
    return job._replace(patch=(rows, written.readouts)) if is_worth_it else job


def _draw(jobs: list[Job]) -> list[Drawing]:
    """Solve one batch of jobs, and return their centre lines."""

    def to_solve(job: Job) -> CableSolution:
        problem = job.solution.problem
        return (
            CableSolution(problem.only(0, problem.strands[:, job.patch[0]]))
            if job.patch
            else job.solution
        )

    return draw_together(list(map(to_solve, jobs)), jobs[0].cable.type, jobs[0].segments)


def _show(job: Job, drawing: Drawing, context: EvalContext) -> None:
    """Write a job's centre line, and update the inputs of the cable's modifiers."""
    _write(job, drawing, context)
    context.rewritten.append(job.cable)
    sync_inputs(job.cable, context, job.is_reshaped, job.has_only_moved)


def _write(job: Job, drawing: Drawing, context: EvalContext) -> Record:
    """Write a job's centre line and its record, and return the record."""
    cable, problem, space, readouts = job.cable, job.solution.problem, job.space, drawing.readouts
    space.check_fits(readouts.length[readouts.length.argmax()])
    rows = job.patch and job.patch[0]
    if job.patch:
        drawing, readouts = problem.with_attributes(drawing), job.patch[1].take(slice(None))
        for whole, part in zip(readouts, drawing.readouts, strict=True):
            whole[rows] = part
    is_played = type(job.solution) is Played
    if type(job.solution) is Played:
        figures = job.solution.figures or {}
    else:
        drawing, figures = model_of(context.settings(cable)).annotate(problem, drawing, context)
        drawing = look_attributes.add(problem, drawing) if job.needs_holds else drawing
    lines, markers = space.to_local(drawing.lines), space.to_local(problem.markers())
    known, names = job.known, tuple(drawing.attributes)
    is_alike = bool(known and known.attributes == names)
    attributes = drawing.attributes and space.attributes_to_local(drawing.attributes)
    checksum = OUTPUTS[cable.type].write(
        cable, CentreLine(lines, markers, attributes, rows, is_alike)
    )
    data, carried = data_of(cable), problem.carried()
    if isinstance(data, Mesh) and (carried or CARRIED in data):
        points = problem.rows // problem.given.table.shape[1] * lines.shape[2]
        data_transfer.write_carried(data, carried, points)

    if not is_played and len(readouts.length) >= MIN_ROWS_PATCHED and problem.is_separable():
        written = Written(job.digest, job.conditions, problem.strands, readouts)
        _written.put(data_of(cable).session_uid, written, 2 * problem.strands.nbytes)
    if context.is_edit and not is_played:
        problem.keep(cable)
    record.write_spans(cable, readouts, space.origin)
    summary = _summary(job, readouts, figures, checksum)
    record.write(cable, summary, known and known.record)
    unedited.note(cable, None if is_played else problem, summary, names, known, context)
    return summary


def _summary(job: Job, readouts: Readouts, figures: dict[str, object], checksum: str) -> Record:
    """Return the record of a job that was written."""
    (length, sag, lowest, status), given = readouts, job.solution.problem.given
    last = job.known and job.known.record
    counts = last.counts if last else registry.counts(job.cable)
    strands, worst = int(counts["lines"]), int(status.argmax())
    return Record(
        digest=job.digest,
        notice=given.spans.notice or job.solution.trouble,
        counts=counts,
        size=last.size if last else OUTPUTS[job.cable.type].size(job.cable.data),
        checksum=checksum,
        origin=job.space.origin,
        spans=len(status) // strands,
        length=float(length.sum()),
        sag=sag.item(sag.argmax()),
        lowest_point=lowest[lowest.dot(given.gravity).argmax()].tolist(),
        status=status.item(worst),
        worst_span=worst // strands,
        flagged=int(status.reshape(-1, strands).any(axis=1).sum()) if status[worst] else 0,
        figures=figures,
    )
