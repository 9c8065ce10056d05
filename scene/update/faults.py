"""Keeps one cable's trouble from stopping the others."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from bpy.types import Object

from ...solver import CatenaryError
from ..data import record
from ..data.context import EvalContext, NotEvaluated

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
PAUSE_SECONDS, MOST_PAUSES = 0.005, 1000


def contained(
    cables: list[Object],
    context: EvalContext,
    step: Callable[[*Arguments], Result],
    *given: *Arguments,
) -> Result | None:
    """Run a step of an update, which must bear repeating. A fault becomes the cables' message."""
    try:
        return _patiently(context, lambda: step(*given))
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
    _patiently(context, lambda: [record.amend(cable, problem=problem) for cable in cables])
    return None


def _patiently(context: EvalContext, step: Callable[[], Result]) -> Result:
    """Blender 4.3 refuses a render's writes while the interface draws a panel, so wait for that."""
    for _ in range(MOST_PAUSES):
        try:
            return step()
        except (AttributeError, RuntimeError) as error:
            # An edit runs on the interface's own thread, which would wait for itself.
            if context.is_edit or "Writing to ID classes" not in str(error):
                raise
        time.sleep(PAUSE_SECONDS)
    return step()
