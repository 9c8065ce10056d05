"""Keeps a window alive while cables settle: after a second, a modal operator takes over."""

import math
import time
from typing import Any

import bpy
from bpy.types import Object

from ..data import record, runtime
from ..data.context import EvalContext
from ..data.runtime import Settling
from ..models.solution import CableSolution
from . import gestures
from .solutions import CANCELLED

PATIENCE_SECONDS = 1.0
SETTLING = "It is still settling. Press Esc to cancel"
# It is less for catching up, which every step of a slider would otherwise wait for.
CATCHING_UP_SECONDS = 0.25
LEFT_BEHIND = "Catching up was cancelled, so this is not its shape. Change the frame to go on"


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
    runtime.state.catching_up[cable.session_uid] = share
    runtime.state.waiting[cable.session_uid] = None
    _call_operator()


def is_behind(cable: Object) -> bool:
    """Whether a cable has yet to catch up, or was left so."""
    return (
        cable.session_uid in runtime.state.catching_up or record.read(cable).problem == LEFT_BEHIND
    )


def is_settling() -> bool:
    """Whether any cable waits for its rest, and not only for earlier frames."""
    return not runtime.state.waiting.keys() <= runtime.state.catching_up.keys()


def progress() -> float | None:
    """Return the share by which cables have caught up, if any are behind."""
    state = runtime.state
    shares = (share for uid, share in state.catching_up.items() if uid in state.waiting)
    return min(shares, default=None)


def is_done_in_time(cable: Object, solution: CableSolution, deadline: float) -> bool:
    """Work on a solution until a deadline. If that is not enough, leave the rest for later."""
    runtime.state.waiting.pop(cable.session_uid, None)
    if deadline == math.inf or solution.is_solved:
        return True
    work = Settling(solution.problem.digest, solution.problem.progress())
    if time.monotonic() > deadline or any(time.monotonic() > deadline for _ in work.steps):
        put_off(cable, work)
    return cable.session_uid not in runtime.state.waiting


def put_off(cable: Object, work: Settling | None = None) -> None:
    """Leave a cable as it is for now, and see that the operator comes for it."""
    runtime.state.waiting[cable.session_uid] = work
    record.amend(cable, problem=SETTLING)
    _call_operator()


def _call_operator() -> None:
    if not bpy.app.timers.is_registered(_start_operator):
        bpy.app.timers.register(_start_operator)


def count() -> int:
    """Count the cables that wait."""
    return len(runtime.state.waiting)


def advance(seconds: float) -> float | None:
    """Go on with the work in hand. Return the share that is done, or None once all of it is."""
    end = time.monotonic() + seconds
    for work in filter(None, list(runtime.state.waiting.values())):
        for share in work.steps:
            if time.monotonic() > end:
                return share
    return None


def take() -> list[Object]:
    """Return the cables that wait, which then no longer do."""
    found = [obj for obj in bpy.data.objects if obj.session_uid in runtime.state.waiting]
    runtime.state.waiting.clear()
    runtime.state.catching_up.clear()
    return found


def cancel() -> None:
    """Leave each cable in its last shape, until something about it changes."""
    state = runtime.state
    state.cancelled |= {uid: work.digest for uid, work in state.waiting.items() if work}
    behind = set(state.catching_up)
    for cable in take():
        record.amend(cable, problem=LEFT_BEHIND if cable.session_uid in behind else CANCELLED)


def _start_operator() -> None:
    manager = bpy.context.window_manager
    if runtime.state.waiting and manager and manager.windows:
        in_window: Any = bpy.context.temp_override(window=manager.windows[0])
        with in_window:
            bpy.ops.catenary.settle("INVOKE_DEFAULT")  # pyright: ignore[reportAttributeAccessIssue]
