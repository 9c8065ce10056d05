"""Digests that tell whether two node groups or materials differ in anything but their names."""

import hashlib
from collections.abc import Iterator
from typing import Any

from bpy.types import ID, Node

from .. import saved_format

# What Blender keeps on every data-block or changes by itself, and the ways back up a tree.
_IGNORED = {
    *ID.bl_rna.properties.keys(),
    *("select", "use_nodes", "parent", "node", "internal_links", "texture_paint_images"),
    *("texture_paint_slots", "paint_active_slot", "paint_clone_slot"),
}
_LAYOUT = {"location", "location_absolute", "width", "height"}  # It differs between Blenders.
_OUR_MARKS = (saved_format.MATERIAL, saved_format.GIVEN_NAME)


def of(block: ID) -> str:
    """Return a digest of all that a user can set on a material or a node group."""
    facts = list(_of_block(block, set()))
    return hashlib.sha1(repr(facts).encode(), usedforsecurity=False).hexdigest()


def _of_block(block: ID, seen: set[object]) -> Iterator[object]:
    """Yield the facts of a data-block: its flags, its custom properties and its RNA."""
    yield block.use_fake_user, bool(block.asset_data)
    for key in sorted(set(block.keys()) - set(block.bl_rna.properties.keys())):
        if not key.startswith(_OUR_MARKS):
            yield key, repr(block[key])
    yield from _of_struct(block, seen)


def _of_struct(struct: Any, seen: set[object]) -> Iterator[object]:
    """Yield the editable values in a struct, recursively. `seen` stops cycles."""
    key = struct.bl_rna.identifier, struct.as_pointer()
    yield key[0], None if isinstance(struct, ID) else getattr(struct, "name", None)
    if key in seen:
        yield getattr(struct, "identifier", None)
        return
    seen.add(key)
    for option in struct.bl_rna.properties:
        name = option.identifier
        if name in _IGNORED or (name in _LAYOUT and isinstance(struct, Node)):
            continue
        if option.type == "COLLECTION":
            for member in getattr(struct, name):
                yield from _of_pointer(member, seen)
        elif option.type == "POINTER":
            yield from _of_pointer(getattr(struct, name), seen)
        elif not option.is_readonly:
            value = getattr(struct, name)
            yield repr(value[:]) if getattr(option, "is_array", False) else value


def _of_pointer(target: object, seen: set[object]) -> Iterator[object]:
    """Yield the facts of a pointer's target. Of data-blocks, only node trees are entered."""
    if not isinstance(target, ID):
        yield from _of_struct(target, seen) if target else (None,)
    elif target.id_type == "NODETREE":  # An appended group brings its own inner groups.
        yield from _of_block(target, seen)
    else:
        yield target.session_uid
