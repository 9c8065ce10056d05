"""The work that an update leaves to a modal operator, so that the window stays responsive.

A cable waits either to settle, or to catch up with earlier frames.
"""

import math
import time
from typing import Any

import bpy
from bpy.types import Object

from ..data import record, runtime
from ..data.context import EvalContext
from ..data.runtime import Settling
from ..models.solution import CableSolution
from . import cancelled_moves
from .solutions import CANCELLED

# How long an edit may block the window while cables settle.
PATIENCE_SECONDS = 1.0
# The same for catching up. It is less, since every step of a slider waits for it.
CATCHING_UP_SECONDS = 0.25
SETTLING = "It is still settling. Press Esc to cancel"
LEFT_BEHIND = "Catching up was cancelled, so this is not its shape. Change the frame to go on"


def deadline(context: EvalContext) -> float:
    """Return the time at which an update must leave settling to the operator.

    A frame change, a render and a script with no window have no deadline.
    """
    return (
        time.monotonic() + PATIENCE_SECONDS
        if context.is_edit and not bpy.app.background
        else math.inf
    )


def catching_up(context: EvalContext, given: float | None) -> float:
    """Return the time at which catching up must be left to the operator.

    Only an edit or scrubbing in a window has one. During a drag, catching up does not even begin.
    """
    if bpy.app.background or not context.depsgraph or context.depsgraph.mode != "VIEWPORT":
        return math.inf
    screen = bpy.context.screen
    if not (context.is_edit or (screen and screen.is_scrubbing)):
        return math.inf
    return 0 if cancelled_moves.is_moving() else given or time.monotonic() + CATCHING_UP_SECONDS


def fall_behind(cable: Object, share: float) -> None:
    """Leave the rest of a cable's catching up to the operator. `share` of it is done."""
    # It gets no message, which would shift the panel under a slider that is being dragged.
    runtime.state.catching_up[cable.session_uid] = share
    runtime.state.waiting[cable.session_uid] = None
    _call_operator()


def is_behind(cable: Object) -> bool:
    """Return whether a cable has yet to catch up, or its catching up was cancelled."""
    return (
        cable.session_uid in runtime.state.catching_up or record.read(cable).problem == LEFT_BEHIND
    )


def is_settling() -> bool:
    """Return whether any cable waits to settle, and not only to catch up."""
    return not runtime.state.waiting.keys() <= runtime.state.catching_up.keys()


def progress() -> float | None:
    """Return the least share by which a waiting cable has caught up, or None if none must."""
    state = runtime.state
    shares = (share for uid, share in state.catching_up.items() if uid in state.waiting)
    return min(shares, default=None)


def is_done_in_time(cable: Object, solution: CableSolution, deadline: float) -> bool:
    """Solve until a deadline, and return whether that was enough. If not, put it off."""
    runtime.state.waiting.pop(cable.session_uid, None)
    if deadline == math.inf or solution.is_solved:
        return True
    work = Settling(solution.problem.digest, solution.problem.progress())
    if time.monotonic() > deadline or any(time.monotonic() > deadline for _ in work.steps):
        put_off(cable, work)
    return cable.session_uid not in runtime.state.waiting


def put_off(cable: Object, work: Settling | None = None) -> None:
    """Leave a cable's settling to the operator. It keeps its shape meanwhile."""
    runtime.state.waiting[cable.session_uid] = work
    record.amend(cable, problem=SETTLING)
    _call_operator()


def _call_operator() -> None:
    """Have a timer start the operator, which a handler cannot do itself."""
    if not bpy.app.timers.is_registered(_start_operator):
        bpy.app.timers.register(_start_operator)


def count() -> int:
    """Count the cables that wait."""
    return len(runtime.state.waiting)


def advance(seconds: float) -> float | None:
    """Continue the interrupted solves. Return the share done of one, or None once all are done."""
    end = time.monotonic() + seconds
    for work in filter(None, list(runtime.state.waiting.values())):
        for share in work.steps:
            if time.monotonic() > end:
                return share
    return None


def take() -> list[Object]:
    """Empty the queue, and return the cables that were in it."""
    found = [obj for obj in bpy.data.objects if obj.session_uid in runtime.state.waiting]
    runtime.state.waiting.clear()
    runtime.state.catching_up.clear()
    return found


def cancel() -> None:
    """Cancel all waiting work. Each cable keeps its last shape until something about it changes."""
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
