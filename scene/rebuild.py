"""The one way by which a cable's geometry is brought up to date."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ..solver import CatenaryError
from ..solver.arrays import Floats
from . import hanging, record, table, upkeep
from .cables import settings_of, why_not_ours, why_untouchable
from .outputs import OUTPUTS, look
from .placing import Space
from .world import NotEvaluated, World

log = logging.getLogger(__name__)


class Job(NamedTuple):
    cable: Object
    hanging: hanging.Hanging
    space: Space
    segments: int
    stamp: str


class Drawn(NamedTuple):
    """Results for some spans, relative to their cable's origin."""

    geometry: Floats
    length: Floats
    sag: Floats
    lowest_point: Floats
    status: Any


def rebuild(cables: Iterable[Object], world: World) -> None:
    """Update those cables that are out of date. A faulty one keeps its shape and gets a message."""
    batches: dict[Any, list[Job]] = defaultdict(list)
    for cable in cables:
        with _recording_faults(cable):
            if job := _prepare(cable, world):
                batches[cable.type, job.segments, job.hanging.gravity].append(job)
    for jobs in batches.values():
        for job, drawn in zip(jobs, _draw(jobs), strict=True):
            with _recording_faults(job.cable):
                _write(job, drawn)


def rebuild_or_raise(cable: Object, world: World) -> None:
    if job := _prepare(cable, world, even_if_paused=True):
        _write(job, _draw([job])[0])


@contextmanager
def _recording_faults(cable: Object) -> Iterator[None]:
    try:
        yield
    except NotEvaluated:
        cable.update_tag(refresh={"OBJECT"})  # The handler comes back to it with a graph.
    except CatenaryError as error:
        record.amend(cable, problem=str(error))
    except Exception as error:
        log.exception('Catenary could not update "%s"', cable.name)
        record.amend(cable, problem=f"Unexpected error, see the console: {error}")


def _prepare(cable: Object, world: World, even_if_paused: bool = False) -> Job | None:
    """Return the work to be done, if there is any."""
    if why_untouchable(cable):
        if not why_not_ours(cable):
            record.amend(cable, stamp="")  # The points may be moved meanwhile.
        return None
    settings, data = settings_of(cable), cable.data
    upkeep.own_data(cable)
    look.pass_on_material(cable)
    if not (settings.live or even_if_paused):
        return None
    if world.is_edit:
        upkeep.mend_links(cable)
    if getattr(data, "shape_keys", None):
        raise CatenaryError("Shape keys override the cable's shape. Remove them, or apply it")

    wanted, last = hanging.read(cable, world), record.read(cable)
    matrix = world.matrix(cable)
    if world.is_edit and matrix.translation[:] == tuple(last.origin):
        matrix = upkeep.follow_far_anchors(cable, matrix, wanted.table)
    space, segments = Space(matrix), settings.segments
    fits = OUTPUTS[cable.type].fits(cable.data, wanted.table.shape[1], segments)
    look.dress(cable, hanging.animated_settings(cable, world))

    digest = hashlib.sha1(wanted.table.data, usedforsecurity=False)
    digest.update(repr((wanted.gravity, space.numbers, segments)).encode())
    if fits and digest.hexdigest() == last.stamp:
        if last.problem:
            record.amend(cable, problem="")
        return None
    return Job(cable, wanted, space, segments, digest.hexdigest())


def _draw(jobs: list[Job]) -> list[Drawn]:
    """One solve serves them all: it costs about as much for a hundred spans as for one."""
    first = jobs[0]
    counts = [job.hanging.table.shape[1] for job in jobs]
    if len(jobs) == 1:
        columns, origins = first.hanging.table, np.array(first.space.origin)[:, None]
    else:
        columns = np.concatenate([job.hanging.table for job in jobs], axis=1)
        origins = np.repeat([job.space.origin for job in jobs], counts, axis=0).T
    spans = table.solve(columns, first.hanging.gravity, origins)
    geometry = OUTPUTS[first.cable.type].draw(spans, first.segments)
    readouts: tuple[Any, ...] = spans.length, spans.sag, spans.lowest_point, spans.status
    results, start = [], 0
    for count in counts:
        rows, start = slice(start, start + count), start + count
        results.append(Drawn(geometry[:, rows], *(readout[rows] for readout in readouts)))
    return results


def _write(job: Job, drawn: Drawn) -> None:
    OUTPUTS[job.cable.type].write(job.cable.data, job.space.localise(drawn.geometry))
    lowest = drawn.lowest_point[np.argmax(drawn.lowest_point @ job.hanging.gravity)]
    worst = int(drawn.status.argmax())
    summary = record.Record(
        stamp=job.stamp,
        origin=job.space.origin,
        spans=len(drawn.length),
        length=float(drawn.length.sum()),
        sag=float(drawn.sag.max()),
        lowest_point=tuple((lowest + job.space.origin).tolist()),
        status=int(drawn.status[worst]),
        worst_span=worst,
        flagged=int(np.count_nonzero(drawn.status)),
    )
    record.write(job.cable, summary)
