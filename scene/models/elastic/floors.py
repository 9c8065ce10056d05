"""The level of an object that serves as a floor."""

from typing import Any

import numpy as np
from bpy.types import Object

from ....solver.arrays import Floats
from ...data import mesh_arrays
from ...data.context import EvalContext, transform

_WITH_SURFACE = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def top_of(floor: Object, up: Floats, context: EvalContext) -> float:
    """Return the height of an object's top, with modifiers and instances, or of its origin."""
    heights = []
    if floor.type in _WITH_SURFACE:
        context.require_evaluation()
        heights.append(_top(context.evaluated(floor), context.matrix(floor), up))
    if floor.is_instancer or any(modifier.type == "NODES" for modifier in floor.modifiers):
        context.require_evaluation()
        depsgraph: Any = context.depsgraph
        heights += [
            _top(each.object, each.matrix_world, up)
            for each in depsgraph.object_instances
            if each.is_instance and each.parent.original == floor and each.object.type == "MESH"
        ]
    top = max(heights, default=-np.inf)
    return float(context.matrix(floor).translation[:] @ up if top == -np.inf else top)


def _top(obj: Any, matrix: Any, up: Floats) -> float:
    is_plain = obj.type == "MESH" and not obj.data.is_editmode and obj.mode != "EDIT"
    mesh = obj.data if is_plain else obj.to_mesh()
    points = mesh_arrays.positions(mesh) if mesh else np.empty((0, 3))
    if not is_plain:
        obj.to_mesh_clear()
    return (transform(matrix, points) @ up).max(initial=-np.inf)
