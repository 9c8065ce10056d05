"""The space in which a bake's points are kept, once the user has placed the bake anew."""

from collections.abc import Callable

from bpy.types import Object
from mathutils import Matrix

from ....styles.versions import is_place_animated
from ...appearance import traits
from ...data.context import EvalContext
from ...update import substitutes

OF_BASIS = {"location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"}


def space_of(
    cable: Object, is_sculpted: Callable[[Object], bool], context: EvalContext
) -> Callable[[EvalContext], Matrix] | None:
    """Return what gives that space on a frame, unless it is the cable's own.

    A move of the user's stays a move. But a parent that carries the anchors too would move the bake
    twice, and Set Origin or Apply has moved its points the other way.
    """
    if not (bake := substitutes.of(cable, "BAKE")) or not substitutes.is_writable(bake, cable):
        return None
    users = substitutes.changed_by_user(bake, traits.digests(cable))
    carriers = {obj for obj, _ in context.upstream_of(cable, True)}
    is_carried = "parent" in users and bake.parent in carriers
    was_fitted = substitutes.note_of(bake).is_fitted
    if not (is_carried or (users & OF_BASIS and (was_fitted or is_sculpted(bake)))):
        return None
    above, below = bake if is_carried else cable, cable if is_place_animated(bake) else bake

    def space(context: EvalContext) -> Matrix:
        parent = context.matrix(above) @ context.evaluated(above).matrix_basis.inverted_safe()
        return parent @ context.evaluated(below).matrix_basis

    return space
