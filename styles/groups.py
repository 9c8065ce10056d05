"""Shared node groups, known by a mark inside them, so that a user may rename them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from . import versions
from .builder import Builder
from .values import Value

MARK = "catenary_group"
VERSION = "catenary_group_version"


@dataclass(frozen=True)
class Recipe:
    name: str
    """Also the mark in saved files, so it never changes."""
    version: int
    build: Callable[[Builder], Value]
    is_modifier: bool = True


def node_group(recipe: Recipe) -> Any:
    """Return the file's own group for a recipe, building it the first time."""
    for group in bpy.data.node_groups:
        if (
            group.get(MARK) == recipe.name
            and group[VERSION] == recipe.version
            and not group.library
        ):
            return group
    group: Any = bpy.data.node_groups.new(f"Catenary {recipe.name}", "GeometryNodeTree")
    group[MARK], group[VERSION] = recipe.name, recipe.version
    group.is_modifier = recipe.is_modifier
    builder = Builder(group)
    builder.finish(recipe.build(builder))
    return group


def recipe_name(modifier: Any) -> str | None:
    """Which of our groups a modifier uses, if any."""
    group = modifier.node_group if modifier.type == "NODES" else None
    return group.get(MARK) if group else None


def is_outdated(modifier: Any, recipe: Recipe) -> bool:
    return recipe_name(modifier) != recipe.name or modifier.node_group[VERSION] < recipe.version


def input_identifier(modifier: Any, name: str) -> str:
    return modifier.node_group.interface.items_tree[name].identifier


def set_inputs(modifier: Any, values: dict[str, Any]) -> None:
    """Set those inputs that the group has. Equal values are left, since a write re-evaluates."""
    sockets = modifier.node_group.interface.items_tree
    for name, value in values.items():
        socket = sockets.get(name)
        if socket and _differs(versions.get_input(modifier, socket.identifier), value):
            versions.set_input(modifier, socket.identifier, value)


def _differs(stored: Any, value: Any) -> bool:
    """Blender may have rounded what it stored to float32."""
    if isinstance(value, tuple):
        return stored is None or any(map(_differs, stored, value))
    if isinstance(value, float) and isinstance(stored, float):
        return not math.isclose(stored, value, rel_tol=1e-7, abs_tol=1e-37)
    return stored != value
