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
from . import gestures

PATIENCE_SECONDS = 1.0
SETTLING = "It is still settling. Press Esc to cancel"
# It is less for catching up, which every step of a slider would otherwise wait for.
CATCHING_UP_SECONDS = 0.25
LEFT_BEHIND = "Catching up was cancelled, so this is not its shape. Change the frame to go on"
CANCELLED = "Settling was cancelled, so the cable keeps its last shape. Press Drop Again"


class Work(NamedTuple):
    solution: CableSolution
    steps: Iterator[float]


# By session id. A cable that waits for an earlier one has no work yet.
_waiting = Cache[int, Work | None]()
# For those of them that are played from earlier frames, the share that is done.
_behind = Cache[int, float]()


def deadline(context: EvalContext) -> float:
    """Return when an update must hand over. A frame, a render and a bare script take their time."""
    return (
        time.monotonic() + PATIENCE_SECONDS
        if context.is_edit and not bpy.app.background
        else math.inf
    )


def catching_up(context: EvalContext, given: float | None) -> float:
    """Return when catching up must hand over. While something is dragged, it does not begin."""
    if bpy.app.background or not context.depsgraph or context.depsgraph.mode != "VIEWPORT":
        return math.inf
    screen = bpy.context.screen
    if not (context.is_edit or (screen and screen.is_scrubbing)):
        return math.inf
    return 0 if gestures.is_moving() else given or time.monotonic() + CATCHING_UP_SECONDS


def fall_behind(cable: Object, share: float) -> None:
    """Leave a cable that has caught up by some share for later."""
    # A message would shift the panel under a slider that is being dragged.
    _behind[cable.session_uid], _waiting[cable.session_uid] = share, None
    _call_operator()


def is_behind(cable: Object) -> bool:
    """Whether a cable has yet to catch up, or was left so."""
    return cable.session_uid in _behind or record.read(cable).problem == LEFT_BEHIND


def is_settling() -> bool:
    """Whether any cable waits for its rest, and not only for earlier frames."""
    return not _waiting.keys() <= _behind.keys()


def progress() -> float | None:
    """Return the share by which cables have caught up, if any are behind."""
    return min((share for uid, share in _behind.items() if uid in _waiting), default=None)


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
    _call_operator()


def _call_operator() -> None:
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
    _behind.clear()
    return found


def cancel() -> None:
    """Leave each cable in its last shape, until something about it changes."""
    for work in filter(None, _waiting.values()):
        work.solution.refusal = CANCELLED
    behind = set(_behind)
    for cable in take():
        record.amend(cable, problem=LEFT_BEHIND if cable.session_uid in behind else CANCELLED)


def _start_operator() -> None:
    manager = bpy.context.window_manager
    if _waiting and manager and manager.windows:
        in_window: Any = bpy.context.temp_override(window=manager.windows[0])
        with in_window:
            bpy.ops.catenary.settle("INVOKE_DEFAULT")  # pyright: ignore[reportAttributeAccessIssue]
