"""Finds, builds and updates the node groups that all cables share, and sets modifier inputs.

Each group holds its recipe's name and version as custom properties, so it is found under any name.
One that the user has renamed or copied is theirs, and is never replaced.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import NodeTree

from ..saved_format import GIVEN_NAME, GROUP, GROUP_VERSION, NODE_COUNT
from ..settings import Block
from . import fingerprints, versions
from .builder import Builder
from .values import Value


@dataclass(frozen=True)
class Recipe:
    """How to build one node group, and how to recognise it in a file."""

    name: str
    """Identifies the group in saved files, so it never changes."""
    version: int
    """Raise it with any change to the nodes. Cables get the new group at their next edit."""
    build: Callable[[Builder], Value]
    is_modifier: bool = True
    stands_in_for: str = ""
    """For a lean group, the name of the full recipe that can do all that it does."""
    title: str = ""
    """The group's name in Blender, if that is not "Catenary" and the recipe's name."""
    description: str = ""


def node_group(recipe: Recipe) -> NodeTree:
    """Return the file's own group for a recipe, building it the first time."""
    marked = [group for group in bpy.data.node_groups if group.get(GROUP) == recipe.name]
    shared = [group for group in marked if is_shared(group) and not group.library]
    for group in shared:
        if group[GROUP_VERSION] == recipe.version:
            return group
    for older in shared:  # Bakes go on using it, but the plain name is for the present one.
        older.name = f"Catenary {recipe.name} v{older[GROUP_VERSION]}"
        older[GIVEN_NAME] = older.name
    renamed = [group for group in marked if group[GROUP_VERSION] == recipe.version]
    return adopt(build(recipe), renamed, bpy.data.node_groups)


def build(recipe: Recipe) -> NodeTree:
    """Make a new group from a recipe."""
    title = recipe.title or f"Catenary {recipe.name}"
    group: Any = bpy.data.node_groups.new(title, "GeometryNodeTree")
    group[GROUP], group[GROUP_VERSION], group[GIVEN_NAME] = recipe.name, recipe.version, group.name
    group.is_modifier, group.description = recipe.is_modifier, recipe.description
    builder = Builder(group)
    builder.finish(recipe.build(builder))
    group[NODE_COUNT] = len(group.nodes)
    return group


def adopt(fresh: Block, marked: list[Block], blocks: Any) -> Block:
    """Return a `marked` block that equals `fresh` but for its name, or else `fresh` itself.

    In the first case `fresh` is deleted, and the renamed block counts as ours again.
    """
    for block in marked:
        if not block.library and fingerprints.of(block) == fingerprints.of(fresh):
            blocks.remove(fresh)
            block[GIVEN_NAME] = block.name
            return block
    return fresh


def recipe_name(modifier: Any) -> str | None:
    """Return the name of the recipe of a modifier's group, or None if it is not ours."""
    group = modifier.node_group if modifier.type == "NODES" else None
    return group.get(GROUP) if group else None


def is_shared(group: NodeTree) -> bool:
    """Whether a group of ours still has the name that we gave it, and so is no user's copy."""
    return group.name == group.get(GIVEN_NAME, f"Catenary {group[GROUP]}")


def is_outdated(modifier: Any, recipe: Recipe) -> bool:
    """Whether a modifier needs another group for a recipe.

    A user's copy of the right group is kept, whatever its version.
    """
    group = modifier.node_group
    if group[GROUP] == recipe.stands_in_for:
        return _came_as_ours(group)
    return group[GROUP] != recipe.name or (
        group[GROUP_VERSION] < recipe.version and _came_as_ours(group)
    )


def is_damaged(group: Any) -> bool:
    """Whether nodes or inner groups were deleted, so that what is left cannot work."""
    if GROUP not in group:
        return False
    if len(group.nodes) < group.get(NODE_COUNT, 0) and is_shared(group):
        return True
    inner = (node.node_tree for node in group.nodes if node.type == "GROUP")
    return any(tree is None or is_damaged(tree) for tree in inner)


def retire_damaged(group: Any) -> None:
    """Make a damaged group, and the damaged ones inside it, count as outdated."""
    if group and is_damaged(group) and not group.library:
        group[GROUP_VERSION] = 0
        for node in group.nodes:
            retire_damaged(getattr(node, "node_tree", None))


def release(modifier: Any) -> None:
    """Give a fake user to a user's copy of a group, before the modifier lets go of it."""
    group = modifier.node_group
    if group.users == 1 and not (group.library or _came_as_ours(group)):
        group.use_fake_user = True


def _came_as_ours(group: NodeTree) -> bool:
    """Whether a group is ours, counting an appended one that got a number after its name."""
    origin, given = group.library_weak_reference, group.get(GIVEN_NAME, f"Catenary {group[GROUP]}")
    is_numbered = group.name.rpartition(".")[0] == given
    return is_shared(group) or bool(origin and origin.id_name[2:] == given and is_numbered)


def has_input(modifier: Any, name: str) -> bool:
    """Whether a modifier's group has an input of this name."""
    return name in modifier.node_group.interface.items_tree


def input_identifier(modifier: Any, name: str) -> str:
    """Return the key under which a modifier holds the input of this name."""
    return modifier.node_group.interface.items_tree[name].identifier


def inputs_of(modifier: Any) -> dict[str, tuple[str, object]]:
    """Return the identifier and the value of each input of a modifier, if it has a group."""
    tree = getattr(modifier, "node_group", None)
    return {
        item.name: (item.identifier, versions.get_input(modifier, item.identifier))
        for item in (tree.interface.items_tree if tree else ())
        if item.item_type == "SOCKET" and item.in_out == "INPUT"
        if item.socket_type != "NodeSocketGeometry"
    }


def set_inputs(modifier: Any, values: Mapping[str, object]) -> None:
    """Set those of the inputs that a modifier's group has.

    Equal values are not written, since each write makes Blender evaluate the object.
    """
    sockets = modifier.node_group.interface.items_tree
    for name, value in values.items():
        socket = sockets.get(name)
        if socket and _differs(versions.get_input(modifier, socket.identifier), value):
            versions.set_input(modifier, socket.identifier, value)


def _differs(stored: Any, value: Any) -> bool:
    """Whether a stored input differs from a value by more than float32's rounding."""
    if hasattr(value, "__len__") and not isinstance(value, str):
        return stored is None or any(map(_differs, stored, value))
    if isinstance(value, float) and isinstance(stored, float):
        return not math.isclose(stored, value, rel_tol=1e-7, abs_tol=1e-37)
    return stored != value
