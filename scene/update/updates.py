"""Sifts Blender's list of updates. Whenever it rebuilds its graph, it lists every object."""

import bpy
from bpy.types import ID, Collection, Depsgraph, Object, Scene

from ..data import drivers, runtime


def changed(depsgraph: Depsgraph, layer: runtime.LayerKey, is_edit: bool) -> list[ID]:
    """List what has changed. If things were only added, the other objects are left out."""
    listed = [(update, block) for update in depsgraph.updates if (block := update.id)]
    blocks = [block for _, block in listed]
    if not (is_edit and any(isinstance(block, Collection) for block in blocks)):
        return blocks
    originals = [block.original or block for block in blocks]
    numbers = [original.session_uid for original in originals]
    newest = runtime.state.newest_uids.get(layer, 0)
    runtime.state.newest_uids[layer] = max(*numbers, newest)
    kept = []
    for (update, block), original, number in zip(listed, originals, numbers, strict=True):
        is_touched = update.is_updated_geometry or update.is_updated_transform
        if isinstance(original, Object) and not is_touched:
            if not drivers.is_connected(original):  # Clearing them sets no flag.
                kept.append(block)
        elif newest and _concerns_no_other(original, number > newest, is_touched):
            kept.append(block)
        else:
            return blocks
    return kept


def _concerns_no_other(block: ID, is_new: bool, is_touched: bool) -> bool:
    if isinstance(block, Scene):
        return not is_touched
    if isinstance(block, Collection):
        return block.is_embedded_data or not _is_used(block)
    return is_new and not getattr(block, "parent", None)


def _is_used(collection: Collection) -> bool:
    """Whether it, or one that holds it, may be a pole or hung objects."""
    holders = (each for each in bpy.data.collections if collection in each.children_recursive)
    return any(each.users > 1 for each in (collection, *holders))
