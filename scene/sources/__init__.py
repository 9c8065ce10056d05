"""Where a cable's spans come from. Each source is a module with the functions of `Source`."""

from typing import TYPE_CHECKING, Protocol

from bpy.types import Object

from ..data.context import EvalContext
from ..data.drivers import Link
from . import anchors, arrays, guide, net, poles
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings


class Source(Protocol):
    def layout(
        self, cable: Object, settings_eval: "CableSettings", context: EvalContext
    ) -> SpanSet:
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
