"""Where a cable's spans come from. Each source is a module with the functions of `Source`."""

from typing import TYPE_CHECKING, Protocol

from bpy.types import Object

from ..links import Link
from ..world import World
from . import anchors, arrays, guide, net, poles
from .layout import Layout

if TYPE_CHECKING:
    from ..properties import CableSettings


class Source(Protocol):
    def layout(self, cable: Object, animated: "CableSettings", world: World) -> Layout:
        """The spans now. Raises CatenaryError if something that they need is missing."""
        ...

    def dependencies(self, cable: Object) -> list[Link]:
        """What the spans move with."""
        ...


SOURCES: dict[str, Source] = {
    "ANCHORS": anchors,
    "POLES": poles,
    "GUIDE": guide,
    "ARRAYS": arrays,
    "NET": net,
}


def source_of(settings: "CableSettings") -> Source:
    return SOURCES[settings.source]
