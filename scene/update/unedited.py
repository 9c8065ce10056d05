"""What is known of a moving cable from frame to frame, until an edit or a key may change it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import ID, Collection, Curve, Mesh, Object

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
    """None for one that is played, of which nothing is read."""
    record: Record
    attributes: tuple[str, ...]
    """The names of those that were written with its points."""


_known = Cache[int, Unedited]()  # By the session id of the cable's mesh or curve.


def recall(cable: Object, context: EvalContext) -> Unedited | None:
    """Take out what is known of a cable. `note` puts it back, once the update has gone well."""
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
    """Remember a cable on a frame, if nothing but its anchors shapes it from one to the next."""
    if context.is_edit:
        return
    if (last and last.problem) or not problem or _follows_anchors_alone(cable, problem, context):
        state = last.state if last else _state(cable, context)
        _known[state[0]] = Unedited(state, problem, record, attributes)


def forget_changed(changed: Iterable[ID], context: EvalContext) -> None:
    """Drop all that an update may have outdated. A script can edit between two frames too."""
    for block in changed if _known else ():
        if context.is_edit or isinstance(block, Collection):
            return forget()
        if isinstance(block, Mesh | Curve) and block.original:
            _known.pop(block.original.session_uid, None)


def forget() -> None:
    """Have every cable read in full."""
    _known.clear()


def _follows_anchors_alone(cable: Object, problem: Problem, context: EvalContext) -> bool:
    is_plain = problem.can_move() and not drivers.has_own_animation(cable)
    return is_plain and not model_of(context.settings(cable)).links()


def _state(cable: Any, context: EvalContext) -> tuple[Any, ...]:
    """All that a script can change of it with neither a callback nor an update."""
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
