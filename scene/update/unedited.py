"""Caches a cable's problem and record from frame to frame, while only its anchors shape it.

Any edit drops the cache, and a cable with keys or drivers of its own is never in it.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import ID, Curve, Mesh, Object

from ..data import drivers
from ..data.cables import data_of, stored_settings
from ..data.caches import Cache
from ..data.context import EvalContext
from ..data.record import Record
from ..models import model_of
from ..models.problem import Problem


class Unedited(NamedTuple):
    """A cable as its last frame left it. Only its anchors and its own matrix are read again."""

    state: tuple[Any, ...]
    problem: Problem | None
    """None for a cable that gets its shape from a history."""
    record: Record
    attributes: tuple[str, ...]
    """The names of the attributes that were written with its points."""


_known = Cache[int, Unedited]()  # By the session id of the cable's mesh or curve.


def recall(cable: Object, context: EvalContext) -> Unedited | None:
    """Remove a cable's entry from the cache, and return it if it is still valid.

    `note` puts it back once the update has gone well.
    """
    found = _known.pop(data_of(cable).session_uid, None)
    return (
        found if found and not context.is_edit and found.state == _state(cable, context) else None
    )


def note(
    cable: Object,
    problem: Problem | None,
    record: Record,
    attributes: tuple[str, ...],
    last: Unedited | None,
    context: EvalContext,
) -> None:
    """Cache a cable after a frame change, if nothing but its anchors shapes it."""
    if context.is_edit:
        return
    if (last and last.problem) or not problem or _follows_anchors_alone(cable, problem, context):
        state = last.state if last else _state(cable, context)
        _known[state[0]] = Unedited(state, problem, record, attributes)


def forget_changed(changed: Iterable[ID]) -> None:
    """Drop the cables whose mesh or curve a script has changed between two frames."""
    for block in changed if _known else ():
        if isinstance(block, Mesh | Curve) and block.original:
            _known.pop(block.original.session_uid, None)


def forget() -> None:
    """Drop all cables, so that each is read in full."""
    _known.clear()


def _follows_anchors_alone(cable: Object, problem: Problem, context: EvalContext) -> bool:
    is_plain = problem.can_move() and not drivers.has_own_animation(cable)
    return is_plain and not model_of(context.settings(cable)).links()


def _state(cable: Any, context: EvalContext) -> tuple[Any, ...]:
    """Return all that a script can change of a cable with neither a callback nor an update."""
    stored, keys, data = stored_settings(cable), cable.animation_data, cable.data
    return (
        data.session_uid,
        cable.session_uid,
        data.users,
        cable.mode,
        context.metres_per_unit,
        keys and (keys.action is None, len(keys.nla_tracks), len(keys.drivers)),
        [anchor.key for anchor in stored.anchors],
        len(stored.overrides),
        len(stored.weights),
    )
