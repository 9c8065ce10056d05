"""Whether a cable can hang from an object, or be shaped by it."""

from bpy.types import Object

from ...solver import CatenaryError
from ..data import upstream
from ..data.context import EvalContext


def usable(
    cable: Object, holder: Object | None, role: str, context: EvalContext, is_shape: bool = False
) -> Object:
    """Return an object that the cable reads, or raise if it is missing or depends on the cable.

    Messages call it the `role`. `is_shape` says that its geometry is read, and not only its place.
    """
    remedy = "Press Find Docks" if role == "dock" else "Pick another"
    if holder is None:
        raise CatenaryError(f"The {role} is missing. {remedy}")
    if context.is_deleted(holder):
        raise CatenaryError(f'The {role} "{holder.name}" was deleted. {remedy}, or undo')
    if not (is_shape or holder == cable or upstream.is_led(holder)):
        return holder
    ancestor = holder
    while ancestor:
        if ancestor == cable or (ancestor.constraints and _is_constrained_to(ancestor, cable)):
            raise CatenaryError(
                f'The {role} "{holder.name}" is this cable or moves with it. Pick another'
            )
        ancestor = ancestor.parent
    check_circle(cable, holder, role, context, is_shape)
    return holder


def check_circle(
    cable: Object, holder: Object, role: str, context: EvalContext, is_shape: bool
) -> None:
    """Raise if an object's place or shape depends on the cable, which would be a cycle."""
    if context.is_made_from(holder, cable, is_shape):
        raise CatenaryError(
            f'The {role} "{holder.name}" depends on this cable, so they would shape each other '
            "in a circle. Pick another"
        )


def _is_constrained_to(obj: Object, cable: Object) -> bool:
    return any(getattr(constraint, "target", None) == cable for constraint in obj.constraints)
