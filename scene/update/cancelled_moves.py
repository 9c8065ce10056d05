"""Gives cables their layouts back when a move is cancelled, for which Blender has no undo step."""

from collections.abc import Iterable

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ..data import runtime
from ..data.context import EvalContext
from ..geometry import pile
from ..models.general import saved
from ..models.general.problem import GeneralProblem
from .solutions import rest_of

_MOVE_OPERATORS = "TRANSFORM_OT_", "CATENARY_OT_drag_handle"


def note(cables: Iterable[Object]) -> None:
    """Remember the layouts of cables that are about to change, if something is being moved."""
    before = runtime.state.layouts_before_move
    for cable in cables if is_moving() else ():
        if cable.session_uid not in before:
            before[cable.session_uid] = saved.snapshot(cable)


def finish(context: EvalContext) -> list[Object]:
    """Restore the layouts if a move has ended where it began, and list the restored cables."""
    before = runtime.state.layouts_before_move
    if not (before and context.is_edit) or is_moving():
        return []
    cables = [each for each in pile.roster.cables() if each.session_uid in before]
    after = list(map(saved.snapshot, cables))
    for cable in cables:
        saved.restore(cable, before[cable.session_uid])
    before.clear()
    if all(_is_unmoved(each, context) for each in cables):
        return cables
    for cable, stored in zip(cables, after, strict=True):
        saved.restore(cable, stored)
    return []


def is_moving() -> bool:
    """Return whether a transform or one of our handles is being dragged in a window."""
    windows = (window for manager in bpy.data.window_managers for window in manager.windows)
    return any(
        op.bl_idname.startswith(_MOVE_OPERATORS) for each in windows for op in each.modal_operators
    )


def _is_unmoved(cable: Object, context: EvalContext) -> bool:
    """Return whether a cable's anchors and supports are where its stored layout has them."""
    try:
        problem = rest_of(cable, context).problem
    except CatenaryError:
        return False
    return isinstance(problem, GeneralProblem) and not problem.tracker.kept.is_pulled
