"""Runs the steps of an update safely.

One cable's error must not stop the others, and a render's thread must get round Blender's limits on
what it may write.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from functools import partial
from typing import TypeVar, TypeVarTuple

import bpy
from bpy.props import BoolProperty
from bpy.types import Object, WindowManager

from ...solver import CatenaryError
from ..data import record, runtime
from ..data.context import EvalContext, NotEvaluated

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
# The wait before a refused write is tried again. A redraw takes a few of these.
PAUSE_SECONDS = 0.005
# The tries before a write is forced, which come to a quarter of a second.
MOST_PAUSES = 50
# How long a render's thread waits for the main thread to begin a step, before it runs it itself.
MOST_WAIT_SECONDS = 10
_GETTER = "forced_cable_update"
_is_main = ContextVar("is_main", default=False)  # Each thread has its own.


def contained(
    cables: list[Object],
    context: EvalContext,
    step: Callable[[*Arguments], Result],
    *given: *Arguments,
) -> Result | None:
    """Run a step of an update, and return its result, or None if it failed.

    An error becomes the message of `cables`. The step may be run more than once.
    """
    try:
        return _with_retries(context, partial(step, *given))
    except NotEvaluated:
        context.is_provisional = True
        for cable in cables:
            cable.update_tag(refresh={"OBJECT"})  # The handler comes back to it with a graph.
        return None
    except CatenaryError as error:
        problem = str(error)
    except Exception as error:
        logging.getLogger(__name__).exception('Catenary could not update "%s"', cables[0].name)
        problem = f"Unexpected error, see the console: {error}"
    _with_retries(context, lambda: [record.amend(cable, problem=problem) for cable in cables])
    return None


def _with_retries(context: EvalContext, step: Callable[[], Result]) -> Result:
    """Run a step, retrying while Blender 4.3 refuses writes, as it does while it draws a panel."""
    # An edit runs on the interface's own thread, which would wait for itself.
    pauses = 1 if context.is_edit else MOST_PAUSES
    # A render that starts a frame during a redraw leaves the ban on for good. Then it is lifted
    # by force, though the end of the next redraw may put it back.
    for attempt in [step] * pauses + [partial(_forcibly, step)] * pauses:
        try:
            return attempt()
        except (AttributeError, RuntimeError) as error:
            if "Writing to ID classes" not in str(error):
                raise
        time.sleep(PAUSE_SECONDS)
    return _forcibly(step)


def _forcibly(step: Callable[[], Result]) -> Result:
    """Run a step inside a property's getter, which is exempt from the ban on writes."""
    outcome = Future[Result]()
    runtime.state.forced_calls.append(partial(_fulfil, outcome, step))
    getattr(bpy.data.window_managers[0], _GETTER)
    return outcome.result(0)


def on_main_thread(step: Callable[[], Result]) -> Result:
    """Run a step on the main thread, and wait for its result.

    With a window open, no other thread may add or remove data-blocks.
    """
    if bpy.app.background or _is_main.get():
        return step()
    outcome = Future[Result]()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            _fulfil(outcome, partial(_forcibly, step))

    bpy.app.timers.register(run)
    wait([outcome], MOST_WAIT_SECONDS)
    # If it has not begun, that thread is itself waiting for this one, and so draws nothing.
    return step() if outcome.cancel() else outcome.result()


def _fulfil(outcome: Future[Result], step: Callable[[], Result]) -> None:
    """Run a step, and store its result or its exception in a future."""
    try:
        outcome.set_result(step())
    except Exception as error:
        outcome.set_exception(error)


def _run_forced(_: object) -> bool:
    """Run the steps that `_forcibly` has queued. This is the property's getter."""
    calls = runtime.state.forced_calls
    while calls:
        calls.pop()()
    return False


def register() -> None:
    """Add the property in whose getter a refused step is run."""
    _is_main.set(True)
    setattr(WindowManager, _GETTER, BoolProperty(get=_run_forced, options={"HIDDEN"}))


def unregister() -> None:
    """Remove the property that `register` has added."""
    if hasattr(WindowManager, _GETTER):
        delattr(WindowManager, _GETTER)
