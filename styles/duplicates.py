"""Merges the groups and materials that come with an appended cable into the file's own."""

from typing import Any

import bpy
from bpy.types import ID

from ..saved_format import GROUP, MATERIAL
from . import fingerprints, groups, materials


def appended() -> list[ID]:
    """List our groups and materials that were appended from another file.

    Blender marks them with `library_weak_reference`, which a user's copy does not have.
    """
    blocks = (block for block in (*bpy.data.node_groups, *bpy.data.materials) if block.users)
    return [b for b in blocks if b.library_weak_reference and (GROUP in b or MATERIAL in b)]


def merge(block: Any) -> None:
    """Replace an appended block by the file's own, if the two are alike in everything."""
    blocks: Any = bpy.data.node_groups if GROUP in block else bpy.data.materials
    own = blocks.get((block.library_weak_reference.id_name[2:], None))
    if own is None or block.name.rpartition(".")[0] != own.name:
        return
    is_ours = groups.is_shared(own) if GROUP in own else materials.is_untouched_default(own)
    if is_ours and fingerprints.of(block) == fingerprints.of(own):
        block.user_remap(own)
        blocks.remove(block)
