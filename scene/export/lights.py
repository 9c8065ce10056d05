"""Lights that a cable instances. No mesh can hold them, so they become objects."""

from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix

from ...solver import CatenaryError
from ..data.context import evaluated_context

MAX_LIGHTS = 5000
Placed = list[tuple[Object, Matrix]]


def instanced_by(obj: Object) -> Placed:
    """Each light, and where it is in the world."""
    found: Placed = []
    depsgraph = evaluated_context().depsgraph
    for instance in depsgraph.object_instances if depsgraph and bpy.data.lights else ():
        light: Any = instance.object
        if (owner := instance.parent) and light.type == "LIGHT" and owner.original == obj:
            found.append((light.original, instance.matrix_world.copy()))
            if len(found) > MAX_LIGHTS:
                raise CatenaryError(f"That would make over {MAX_LIGHTS:,} lights. Bake it instead")
    return found


def as_children(lights: Placed, parent: Object, matrix: Matrix) -> list[Object]:
    """The copies share their light's data, and are in no collection yet."""
    made = []
    for light, place in lights:
        made.append(copy := bpy.data.objects.new(light.name, light.data))
        copy.parent, copy.matrix_basis = parent, place
        copy.matrix_parent_inverse = matrix.inverted_safe()
    return made
