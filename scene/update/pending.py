"""Keeps a window alive while cables settle: after a second, a modal operator takes over."""

import math
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from bpy.types import Object

from ..data import record
from ..data.caches import Cache
from ..data.context import EvalContext
from ..models.solution import CableSolution

PATIENCE_SECONDS = 1.0
SETTLING = "It is still settling. Press Esc to cancel"
CANCELLED = "Settling was cancelled, so the cable keeps its last shape. Press Drop Again"


class Work(NamedTuple):
    solution: CableSolution
    steps: Iterator[float]


# By session id. A cable that waits for an earlier one has no work yet.
_waiting = Cache[int, Work | None]()


def deadline(context: EvalContext) -> float:
    """Return when an update must hand over. A frame, a render and a bare script take their time."""
    return (
        time.monotonic() + PATIENCE_SECONDS
        if context.is_edit and not bpy.app.background
        else math.inf
    )


def is_done_in_time(cable: Object, solution: CableSolution, deadline: float) -> bool:
    """Work on a solution until a deadline. If that is not enough, leave the rest for later."""
    _waiting.pop(cable.session_uid, None)
    if deadline == math.inf or solution.is_solved:
        return True
    work = Work(solution, solution.problem.progress())
    if time.monotonic() > deadline or any(time.monotonic() > deadline for _ in work.steps):
        put_off(cable, work)
    return cable.session_uid not in _waiting


def put_off(cable: Object, work: Work | None = None) -> None:
    """Leave a cable as it is for now, and see that the operator comes for it."""
    _waiting[cable.session_uid] = work
    record.amend(cable, problem=SETTLING)
    if not bpy.app.timers.is_registered(_start_operator):
        bpy.app.timers.register(_start_operator)


def count() -> int:
    """Count the cables that wait."""
    return len(_waiting)


def advance(seconds: float) -> float | None:
    """Go on with the work in hand. Return the share that is done, or None once all of it is."""
    end = time.monotonic() + seconds
    for work in filter(None, list(_waiting.values())):
        for share in work.steps:
            if time.monotonic() > end:
                return share
    return None


def take() -> list[Object]:
    """Return the cables that wait, which then no longer do."""
    found = [obj for obj in bpy.data.objects if obj.session_uid in _waiting]
    _waiting.clear()
    return found


def cancel() -> None:
    """Leave each cable in its last shape, until something about it changes."""
    for work in filter(None, _waiting.values()):
        work.solution.refusal = CANCELLED
    for cable in take():
        record.amend(cable, problem=CANCELLED)


def _start_operator() -> None:
    manager = bpy.context.window_manager
    if _waiting and manager and manager.windows:
        in_window: Any = bpy.context.temp_override(window=manager.windows[0])
        with in_window:
            bpy.ops.catenary.settle("INVOKE_DEFAULT")  # pyright: ignore[reportAttributeAccessIssue]
