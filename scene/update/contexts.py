"""Makes the contexts in which cables are read.

A cable that hangs from another needs that one's solution, which the layers that read it cannot
import. So each context from here carries the function that solves a cable. A bare `EvalContext()`
serves for all else, such as units and matrices.
"""

from collections.abc import Callable
from typing import TypeVar

import bpy
from bpy.types import Depsgraph

from ..data.context import EvalContext, NotEvaluated
from . import memory


def new_context(
    depsgraph: Depsgraph | None = None, frame_change: bool = False, trusting: bool = False
) -> EvalContext:
    """Return a context on a dependency graph, or on the originals. This evaluates nothing."""
    return EvalContext(depsgraph, frame_change, trusting, solve=memory.measure)


Result = TypeVar("Result")


def with_context(read: Callable[[EvalContext], Result], first: EvalContext | None = None) -> Result:
    """Call `read`, evaluating the scene only if it turns out to need that."""
    try:
        return read(first or new_context())
    except NotEvaluated:
        return read(evaluated_context())


def evaluated_context() -> EvalContext:
    """Evaluate the scene, and return a context on it."""
    return new_context(bpy.context.evaluated_depsgraph_get())
