"""What a user should know about a cable now. Reads stored results only, so a panel can call it."""

from bpy.types import Object

from ...solver import Status
from ..appearance import review, stack
from ..data import record
from ..data.cable_settings import settings_of
from ..data.cables import locked_reason
from ..data.modes import IMPOSSIBLE


def warning(cable: Object, diagnosis: str = "") -> str:
    """Why the cable is not on its true curve or in its look, or an empty string."""
    if reason := locked_reason(cable):
        return reason
    look = review.read(cable)
    of_shape = about(record.read(cable)) if settings_of(cable).live else ""
    of_look = look.problem or stack.turned_off(cable) or look.hint
    return ". ".join(filter(None, (of_shape, of_look, diagnosis)))


def about(last: record.Record) -> str:
    """Gather what the panel says of a cable."""
    if last.problem or not last.flagged:
        return last.problem or last.notice
    cause = IMPOSSIBLE[Status(last.status)]
    if last.spans == 1 and last.flagged == 1:
        return f"{cause}, so it is drawn straight"
    others = f" and {last.flagged - 1:,} more are" if last.flagged > 1 else " is"
    return f"{cause}: span {last.worst_span}{others} drawn straight"
