"""What the operators that select have in common."""

from bpy.types import Object

from ..scene.data import selection
from ..solver import CatenaryError


def select_visible(things: list[Object], otherwise: str) -> None:
    shown = [obj for obj in things if obj.visible_get() and not obj.hide_select]
    if not shown:
        raise CatenaryError(otherwise)
    selection.select(shown[-1], shown)
