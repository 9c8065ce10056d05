"""The one way by which a cable's geometry is brought up to date."""

import hashlib
import operator
import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..appearance import sync
from ..data import limits, record
from ..data.cables import locked_reason, read_only_reason, settings_of
from ..data.context import EvalContext
from ..geometry import OUTPUTS, integrity
from ..geometry.centre_line import Geometry
from ..geometry.space import Space
from ..models import catenary
from ..models.catenary import Readouts
from . import faults, repair, solutions
from .cache import MIN_SPANS, Memo, memos


class Job(NamedTuple):
    cable: Object
    hanging: solutions.Hanging
    space: Space
    conditions: bytes
    stamp: str
    rows: Indices | None = None
    """The spans that differ from the memo, or None to solve all."""
    memo: Memo | None = None
    is_repair: bool = False
    """The shape is the last one, and only its points are put back."""

    @property
    def columns(self) -> Floats:
        return self.hanging.table if self.rows is None else self.hanging.table[:, self.rows]


def rebuild(cables: Iterable[Object], context: EvalContext) -> None:
    """Update those cables that are out of date. A faulty one keeps its shape and gets a message."""
    batches: dict[catenary.Batching, list[Job]] = defaultdict(list)
    for cable in cables:
        job = faults.contained(cable, context, _prepare, cable, context)
        if job and job.hanging.model:
            if drawn := faults.contained(cable, context, _solve, [job]):
                faults.contained(cable, context, _show, job, drawn[0], context)
        elif job:
            batches[_batching(job)].append(job)
    for jobs in batches.values():
        for job, drawn in zip(jobs, _solve(jobs), strict=True):
            faults.contained(job.cable, context, _show, job, drawn, context)


def rebuild_or_raise(cable: Object, context: EvalContext) -> None:
    if job := _prepare(cable, context, even_if_paused=True):
        _show(job, _solve([job])[0], context)


def build_first(cable: Object, wanted: solutions.Hanging, space: Space) -> record.Record:
    """For a new cable, whose spans have just been read."""
    job = _new_job(cable, wanted, space)
    return _write(job, *_solve([job])[0])


def _prepare(cable: Object, context: EvalContext, even_if_paused: bool = False) -> Job | None:
    """Return the work to be done, if there is any."""
    if locked_reason(cable):
        if not read_only_reason(cable):
            record.amend(cable, stamp="")  # The points may be moved meanwhile.
        return None
    repair.own_data(cable)
    if context.is_edit:
        repair.repair(cable, context)
    if not (settings_of(cable).live or even_if_paused):
        sync.sync_inputs(cable, context)
        return None
    if reason := integrity.why_frozen(cable):
        raise CatenaryError(reason)

    last = record.read(cable)
    wanted, matrix = solutions.read(cable, context), context.matrix(cable)
    if context.is_edit and matrix.translation[:] == tuple(last.origin):
        matrix = repair.follow_far_anchors(cable, matrix, wanted.table)
    job = _new_job(cable, wanted, Space(matrix))
    if job.stamp != last.stamp:
        return _narrowed(job, last)
    if not integrity.is_unmoved(cable, last):
        return job._replace(is_repair=True)
    sync.sync_inputs(cable, context)
    if last.problem or last.counts != _counts(cable):
        record.amend(cable, problem="", counts=_counts(cable))
    return None


def _new_job(cable: Object, wanted: solutions.Hanging, space: Space) -> Job:
    sizes = settings_of(cable).segments, wanted.table.shape[1], len(wanted.pole_markers)
    conditions = struct.pack("<18d", *wanted.gravity, *space.numbers, *sizes)
    conditions += wanted.model.key if wanted.model else b""
    digest = hashlib.sha1(conditions + wanted.notice.encode(), usedforsecurity=False)
    for array in (wanted.table, wanted.pole_markers, wanted.radius_scale):
        if array is not None and len(array):
            digest.update(array.data)
    return Job(cable, wanted, space, conditions, digest.hexdigest())


def _narrowed(job: Job, last: record.Record) -> Job:
    memo = memos.get(_memo_key(job.cable))
    if memo is None or (memo.stamp, memo.conditions) != (last.stamp, job.conditions):
        return job
    differs = np.logical_or.reduce(job.hanging.table != memo.table)
    differs[0] |= not differs.any()  # Only poles or radii changed, but a batch cannot be empty.
    rows = np.flatnonzero(differs)
    is_worth_it = len(rows) < len(differs) // 2 and integrity.is_unmoved(job.cable, last)
    return job._replace(rows=rows, memo=memo) if is_worth_it else job


def _batching(job: Job) -> catenary.Batching:
    return catenary.Batching(job.cable.type, settings_of(job.cable).segments, job.hanging.gravity)


def _solve(jobs: list[Job]) -> list[Any]:
    origins = [job.space.origin for job in jobs]
    if jobs[0].hanging.model:
        return [catenary.solve_model(jobs[0].hanging, origins[0], _batching(jobs[0]))]
    return catenary.solve([job.columns for job in jobs], origins, _batching(jobs[0]))


def _show(job: Job, drawn: Any, context: EvalContext) -> None:
    _write(job, *drawn)
    context.rewritten.append(job.cable)
    sync.sync_inputs(job.cable, context, reshaped=not job.is_repair)


def _write(
    job: Job, lines: Floats, readouts: Readouts, point_data: Any = None, figures: Any = None
) -> record.Record:
    cable, wanted, space = job.cable, job.hanging, job.space
    space.check_fits(readouts.length[readouts.length.argmax()])
    markers = space.localise_points(wanted.pole_markers)
    if point_data is None:
        point_data = wanted.point_data(None, 0)
    geometry = Geometry(space.localise(lines), markers, point_data, job.rows)
    OUTPUTS[cable.type].write(cable, geometry)

    if wanted.table.shape[1] >= MIN_SPANS and not wanted.model:
        kept = Readouts(*(part.copy() for part in (job.memo.readouts if job.memo else readouts)))
        if job.memo:
            for whole, part in zip(kept, readouts, strict=True):
                whole[job.rows] = part
        memos.put(_memo_key(cable), Memo(job.stamp, job.conditions, wanted.table, kept))
        readouts = kept
    record.write_spans(cable, *readouts)
    record.write(cable, summary := _summary(job, readouts, figures or {}))
    return summary


def _summary(job: Job, readouts: Readouts, figures: dict[str, Any]) -> record.Record:
    counts, status = _counts(job.cable), readouts.status
    strands = int(counts["strands"])
    length, sag, lowest, worst = readouts.totals(job.hanging.gravity)
    return record.Record(
        stamp=job.stamp,
        notice=job.hanging.notice,
        counts=counts,
        figures=figures,
        size=OUTPUTS[job.cable.type].size(job.cable.data),
        checksum=OUTPUTS[job.cable.type].checksum(job.cable.data),
        origin=job.space.origin,
        spans=len(status) // strands,
        length=length,
        sag=sag,
        lowest_point=tuple(map(operator.add, lowest, job.space.origin)),
        status=int(status[worst]),
        worst_span=worst // strands,
        flagged=int(status.reshape(-1, strands).any(axis=1).sum()) if status[worst] else 0,
    )


def _counts(cable: Object) -> dict[str, float]:
    settings = settings_of(cable)
    return {name: getattr(settings, name) for name in limits.COUNT_SETTINGS}


def _memo_key(cable: Object) -> int:
    return cable.data.session_uid  # pyright: ignore[reportOptionalMemberAccess]
