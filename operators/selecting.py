"""What the operators that select have in common."""

from bpy.types import Object

from ..scene import selection
from ..solver import CatenaryError


def select_visible(things: list[Object], otherwise: str) -> None:
    shown = [thing for thing in things if thing.visible_get() and not thing.hide_select]
    if not shown:
        raise CatenaryError(otherwise)
    selection.select(shown[-1], shown)
