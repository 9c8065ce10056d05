"""Appending a cable brings its groups and materials along. Those that the file has are merged."""

from typing import Any

import bpy

from . import fingerprints, groups, materials

# Session ids. Each data-block is judged once, as it arrives.
_judged: set[int] = set()


def merge() -> None:
    """Remove what is ours, was just appended, and is the same as the file's own in everything."""
    for blocks, mark in ((bpy.data.node_groups, groups.MARK), (bpy.data.materials, materials.MARK)):
        arrivals = [block for block in _arrivals(blocks, mark) if block.users]
        for block in arrivals:
            own = blocks.get((block.library_weak_reference.id_name[2:], None))
            if own and own != block and _is_twin(block, own):
                block.user_remap(own)
                blocks.remove(block)


def keep_present() -> None:
    """Have `merge` leave alone all that is in the file now."""
    _judged.clear()
    _arrivals(bpy.data.node_groups, groups.MARK)
    _arrivals(bpy.data.materials, materials.MARK)


def _arrivals(blocks: Any, mark: str) -> list[Any]:
    """Blender notes where an appended data-block came from, and a copy loses that note."""
    appended = [block for block in blocks if block.library_weak_reference and mark in block]
    new = [block for block in appended if block.session_uid not in _judged]
    _judged.update(block.session_uid for block in new)
    return new


def _is_twin(block: Any, own: Any) -> bool:
    is_ours = groups.is_shared(own) if groups.MARK in own else materials.is_untouched_default(own)
    is_unnamed = block.name.rpartition(".")[0] == own.name
    return is_ours and is_unnamed and fingerprints.of(block) == fingerprints.of(own)
