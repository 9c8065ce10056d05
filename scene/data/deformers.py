"""Which modifiers only move a mesh's vertices."""

from bpy.types import Object

_KEEP_VERTICES = {
    *("ARMATURE", "CAST", "CLOTH", "COLLISION", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK"),
    *("LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY"),
    *("SURFACE_DEFORM", "TRIANGULATE", "WARP", "WAVE", "WEIGHTED_NORMAL"),
}


def keeps_vertices(obj: Object) -> bool:
    """Whether an index means the same vertex before the modifiers, after them, and in a render."""
    return all(modifier.type in _KEEP_VERTICES for modifier in obj.modifiers)
