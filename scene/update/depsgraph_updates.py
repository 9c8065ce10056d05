"""Filters Blender's list of updates, to spare the handler cables that have not changed.

Blender lists every object whenever it rebuilds its graph. It also lists a cable that a setting's
callback has just updated, and cannot say whether anything else was done to it since.
"""

from collections.abc import Sequence

import bpy
from bpy.types import ID, Collection, Curve, Depsgraph, Material, Mesh, NodeTree, Object, Scene

from .. import geometry
from ..data import drivers, record, runtime
from ..data.cable_settings import settings_of
from ..data.cables import data_of, is_cable, locked_reason
from ..data.caches import Cache
from ..data.context import EvalContext
from ..models.elastic.physics import Physics

_refreshed = Cache[int, str]()  # By a cable's session id, its `_refresh_key`.


def changed(depsgraph: Depsgraph, layer: runtime.LayerKey, is_edit: bool) -> list[ID]:
    """List the data-blocks that have changed. If some were only added, leave the others out."""
    listed = [(update, block) for update in depsgraph.updates if (block := update.id)]
    blocks = [block for _, block in listed]
    if not (is_edit and any(isinstance(block, Collection) for block in blocks)):
        return blocks
    originals = [block.original or block for block in blocks]
    uids = [original.session_uid for original in originals]
    newest = runtime.state.newest_uids.get(layer, 0)
    runtime.state.newest_uids[layer] = max(*uids, newest)
    kept = []
    for (update, block), original, uid in zip(listed, originals, uids, strict=True):
        is_touched = update.is_updated_geometry or update.is_updated_transform
        if isinstance(original, Object) and not is_touched:
            if not drivers.is_connected(original):  # Clearing them sets no flag.
                kept.append(block)
        elif newest and _concerns_no_other(original, uid > newest, is_touched):
            kept.append(block)
        else:
            return blocks
    return kept


def _concerns_no_other(block: ID, is_new: bool, is_touched: bool) -> bool:
    """Return whether a data-block's update cannot have changed any other object."""
    if isinstance(block, Scene):
        return not is_touched
    if isinstance(block, Collection):
        return block.is_embedded_data or not _is_used(block)
    return is_new and not getattr(block, "parent", None)


def _is_used(collection: Collection) -> bool:
    """Return whether a collection, or one that holds it, may serve as a pole or hung objects."""
    holders = (each for each in bpy.data.collections if collection in each.children_recursive)
    return any(each.users > 1 for each in (collection, *holders))


def note_refreshed(cables: list[Object], context: EvalContext) -> None:
    """Remember the cables that a callback has updated with no need of an evaluated scene."""
    for cable in cables:
        if context.is_provisional or drivers.has_own_animation(cable) or cable.constraints:
            _refreshed.pop(cable.session_uid, None)
        else:
            _refreshed[cable.session_uid] = _refresh_key(cable, context)


def are_only_refreshed(changed: Sequence[ID], context: EvalContext) -> bool:
    """Return whether only such cables are listed, and they have not changed since."""
    states = _refreshed.copy()
    _refreshed.clear()
    if not (states and context.is_edit):
        return False
    cables = [each.original for each in changed if isinstance(each, Object)]
    if not all(isinstance(each, Object | Mesh | Curve | Material | NodeTree) for each in changed):
        return False
    return all(
        is_cable(cable)
        and states.get(cable.session_uid) == _refresh_key(cable, context)
        and _is_intact(cable)
        for cable in cables
    )


def _refresh_key(cable: Object, context: EvalContext) -> str:
    """Return all that a script can change of a cable with no callback, but for its points."""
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


def _is_intact(cable: Object) -> bool:
    """Return whether a cable has no error, and its points are as they were written."""
    last = record.read(cable)
    is_at_fault = last.problem or locked_reason(cable) or geometry.why_frozen(cable, last)
    return not is_at_fault and geometry.is_unmoved(cable, last)
