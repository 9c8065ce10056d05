"""Spares the handler the cables that a setting's callback has just brought up to date.

Blender lists such a cable as changed, and cannot say whether anything else was done to it since.
"""

from collections.abc import Sequence

from bpy.types import ID, Curve, Material, Mesh, NodeTree, Object

from ..data import drivers, record
from ..data.cable_settings import settings_of
from ..data.cables import data_of, is_cable, locked_reason
from ..data.caches import Cache
from ..data.context import EvalContext
from ..geometry import integrity
from ..models.elastic.physics import Physics

_states = Cache[int, str]()


def note(cables: list[Object], context: EvalContext) -> None:
    """Remember cables that were updated with no need of an evaluated scene."""
    for cable in cables:
        if context.is_provisional or drivers.has_own_animation(cable) or cable.constraints:
            _states.pop(cable.session_uid, None)
        else:
            _states[cable.session_uid] = _state(cable, context)


def explains(changed: Sequence[ID], context: EvalContext) -> bool:
    """Whether such cables are all that has changed, and are still as they were left."""
    states = _states.copy()
    _states.clear()
    if not (states and context.is_edit):
        return False
    cables = [each.original for each in changed if isinstance(each, Object)]
    if not all(isinstance(each, Object | Mesh | Curve | Material | NodeTree) for each in changed):
        return False
    return all(
        is_cable(cable)
        and states.get(cable.session_uid) == _state(cable, context)
        and _is_whole(cable)
        for cable in cables
    )


def _state(cable: Object, context: EvalContext) -> str:
    """All that a script can change on a cable with no callback, but for its points."""
    settings = settings_of(cable)
    blocks = [cable.data, *(slot.material for slot in cable.material_slots)]
    blocks += [getattr(modifier, "node_group", None) for modifier in cable.modifiers]
    blocks += [link.target for link in drivers.current(cable)]
    lists = (
        [entry.key for entry in settings.anchors],
        len(settings.overrides),
        len(settings.view(Physics).weights),
    )
    others = drivers.has_own_animation(cable), cable.modifiers.keys(), data_of(cable).users
    matrix = [row[:] for row in context.matrix(cable)]
    return repr(([block and block.session_uid for block in blocks], lists, others, matrix))


def _is_whole(cable: Object) -> bool:
    last = record.read(cable)
    is_at_fault = last.problem or locked_reason(cable) or integrity.why_frozen(cable, last)
    return not is_at_fault and integrity.is_unmoved(cable, last)
