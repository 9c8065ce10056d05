"""Makes the contexts in which cables are read.

A cable that hangs from another needs that one's solution, which the layers that read it cannot
import. So each context from here carries the function that solves a cable. A bare `EvalContext()`
serves for all else, such as units and matrices.
"""

from bpy.types import Depsgraph

from ..data.context import EvalContext
from . import memory


def new_context(
    depsgraph: Depsgraph | None = None, frame_change: bool = False, trusting: bool = False
) -> EvalContext:
    """Return a context on a dependency graph, or on the originals. This evaluates nothing."""
    return EvalContext(depsgraph, frame_change, trusting, solve=memory.measure)
