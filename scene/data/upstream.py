"""Walks the dependencies of an object's transform or geometry, which Blender does not expose."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from bpy.types import Collection, NodeTree, Object

from ... import saved_format
from ...styles import groups
from . import drivers

_READ_SHAPE = {"FOLLOW_PATH", "CLAMP_TO", "SHRINKWRAP", "SPLINE_IK", "GEOMETRY_ATTRIBUTE"}
SIMULATED = {"CLOTH", "SOFT_BODY"}
_OF_TIME = {"INPUT_SCENE_TIME", "SIMULATION_OUTPUT", "BAKE"}
_CHANGE_WITH_TIME = SIMULATED | {"WAVE", "OCEAN", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}


class Need(NamedTuple):
    """A dependency on an object's geometry or on its transform."""

    obj: Object
    is_shape: bool
    """True for its evaluated geometry, False for its transform alone."""


def walk(start: Need) -> set[Need]:
    """Return all that `start` depends on, and itself."""
    found, waiting = {start}, [start]
    while waiting:
        obj, is_shape = waiting.pop()
        for need in _of_shape(obj) if is_shape else _of_place(obj):
            if need not in found:
                found.add(need)
                waiting.append(need)
    return found


def is_animated(needs: set[Need]) -> bool:
    """Whether any of these may change from frame to frame."""
    for obj, is_shape in needs:
        if drivers.has_own_animation(obj) or (obj.rigid_body and obj.rigid_body.type == "ACTIVE"):
            return True
        if is_shape and (data := obj.data):
            owners = data, getattr(data, "shape_keys", None)
            keyed = (getattr(owner, "animation_data", None) for owner in owners)
            if any(keyed) or any(map(_changes_with_time, obj.modifiers)):
                return True
    return False


def is_simulated(needs: set[Need]) -> bool:
    """Return whether cloth, a soft body or rigid body physics moves any of these."""
    return any(
        obj.rigid_body or (is_shape and any(each.type in SIMULATED for each in obj.modifiers))
        for obj, is_shape in needs
    )


def _changes_with_time(modifier: Any) -> bool:
    texture, tree = (getattr(modifier, name, None) for name in ("texture", "node_group"))
    is_keyed = bool(texture and texture.animation_data)
    return modifier.type in _CHANGE_WITH_TIME or is_keyed or _tells_time(tree, set())


def _tells_time(tree: Any, seen: set[NodeTree]) -> bool:
    """Return whether a node tree that is not ours depends on the frame."""
    if not tree or tree in seen or saved_format.GROUP in tree:
        return False
    seen.add(tree)
    return bool(tree.animation_data) or any(
        node.type in _OF_TIME or _tells_time(getattr(node, "node_tree", None), seen)
        for node in tree.nodes
    )


def depends_on_others(obj: Object) -> bool:
    """Whether an object's place may depend on another object."""
    is_driven = (animation := obj.animation_data) and animation.drivers
    return bool(obj.parent or obj.constraints or obj.pose or is_driven)


def is_path(parent: Object) -> bool:
    """Whether an object's children ride along it."""
    return parent.type == "CURVE" and getattr(parent.data, "use_path", False)


def _of_place(obj: Object) -> Iterator[Need]:
    """Yield what an object's transform depends on directly."""
    if parent := obj.parent:
        yield Need(parent, is_path(parent) or obj.parent_type in ("VERTEX", "VERTEX_3"))
    bones = obj.pose.bones if obj.pose else ()
    for constraint in (each for owner in (obj, *bones) for each in owner.constraints):
        if target := getattr(constraint, "target", None):
            on_group = target.type == "MESH" and bool(getattr(constraint, "subtarget", ""))
            yield Need(target, on_group or constraint.type in _READ_SHAPE)
    yield from _of_drivers(obj, ours=False)


def _of_shape(obj: Object) -> Iterator[Need]:
    """Yield what an object's geometry depends on directly."""
    yield Need(obj, is_shape=False)
    yield from _of_drivers(obj, ours=True)
    picked: list[object] = [obj.instance_collection]
    if obj.type == "CURVE":
        picked += [getattr(obj.data, name) for name in ("bevel_object", "taper_object")]
    for modifier in obj.modifiers:
        picked += [getattr(modifier, name) for name in _pointers(type(modifier))]
        if tree := getattr(modifier, "node_group", None):
            picked += (value for _, value in groups.inputs_of(modifier).values())
            picked += _in_tree(tree, set())
    for each in picked:
        members = each.all_objects if isinstance(each, Collection) else (each,)
        yield from (Need(member, is_shape=True) for member in members if isinstance(member, Object))


def _of_drivers(obj: Object, ours: bool) -> Iterator[Need]:
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        if drivers.is_ours(curve) == ours and curve.driver:
            for target in (each for var in curve.driver.variables for each in var.targets):
                if isinstance(target.id, Object):
                    yield Need(target.id, drivers.reads_shape(target.data_path))


def _in_tree(tree: Any, seen: set[NodeTree]) -> Iterator[Object | Collection | None]:
    """Yield the objects and collections that a tree's nodes pick. Our groups pick none."""
    if tree in seen or saved_format.GROUP in tree:
        return
    seen.add(tree)
    for node in tree.nodes:
        if node.type in ("OBJECT_INFO", "COLLECTION_INFO", "GROUP"):
            sockets = (each for each in node.inputs if each.type in ("OBJECT", "COLLECTION"))
            yield from (socket.default_value for socket in sockets if not socket.is_linked)
            if node.type == "GROUP" and node.node_tree:
                yield from _in_tree(node.node_tree, seen)


@cache
def _pointers(modifier_type: Any) -> list[str]:
    """Return the properties of a type of modifier that point at an object or a collection."""
    fields = modifier_type.bl_rna.properties
    pointers = (field for field in fields if field.type == "POINTER")
    return [p.identifier for p in pointers if p.fixed_type.identifier in ("Object", "Collection")]


_KEEP_VERTICES = {
    *("ARMATURE", "CAST", "CLOTH", "COLLISION", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK"),
    *("LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY"),
    *("SURFACE_DEFORM", "TRIANGULATE", "WARP", "WAVE", "WEIGHTED_NORMAL"),
}


def keeps_vertices(obj: Object) -> bool:
    """Whether an index means the same vertex before the modifiers, after them, and in a render."""
    return all(modifier.type in _KEEP_VERTICES for modifier in obj.modifiers)
