"""The base classes of sources and structures, and the checks on the objects that they read."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from bpy.types import Collection, Object

from ...settings import Kind
from ...solver.arrays import Floats
from ...styles.families import Member
from ...styles.materials import Finish
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..data.drivers import Link
from .span_set import SpanSet


class Holder(NamedTuple):
    """What holds one end of a span."""

    object: Object | None
    """The object that moves this end and no other, if there is one."""
    anchor: AnchorSettings | None = None
    """Its entry in the list of anchors, if it has one of its own."""


class Sheet(NamedTuple):
    """A shell or a deck: faces whose corners are the markers."""

    guide: Object | None
    """The mesh whose faces it copies. With None, every four markers make a plank."""
    finish: Finish


class Layout(CableSettings, Kind):
    """The base of sources and structures, which together make a cable's spans."""

    is_tied: ClassVar[bool] = False
    """Whether its spans are tied to each other, as in a net, a web or a bridge."""
    has_knots: ClassVar[bool] = False
    """Whether its knots are solved for, as in a net or a web. Its one shape input is Slack."""


class Source(Layout):
    """Says where a cable's spans run. Each subclass is listed in `SOURCES`."""

    has_anchor_list: ClassVar[bool] = False
    """Whether it uses the cable's list of anchors."""
    takes_new_empties: ClassVar[bool] = False
    """Whether any object or point can be added to that list, and not only a pole."""
    has_poles: ClassVar[bool] = False
    """Whether its markers stand for poles."""
    has_end_handles: ClassVar[bool] = False
    """Whether the ends of its spans can be dragged in the viewport."""

    def prepare(self, context: EvalContext) -> None:
        """Search for what `spans` needs, such as docks, and store it. It is called on edits."""

    def spans(self, context: EvalContext) -> SpanSet:
        """Read the spans, and change nothing. Raise CatenaryError if something is missing."""
        raise NotImplementedError

    def moved(self, spans: SpanSet, context: EvalContext) -> SpanSet:
        """Return its earlier `spans` with their ends as on this frame, if they are movable."""
        raise NotImplementedError

    def is_laid(self) -> bool:
        """Return whether its spans are laid along paths, and do not simply hang."""
        return False

    def has_leads(self) -> bool:
        """Return whether an end piece or a sleeve holds any span straight at an anchor."""
        return False

    def wires(self) -> int:
        """Count the spans that run side by side from dock to dock. With no docks, that is 0."""
        return 0

    def has_own_slack(self) -> bool:
        """Return whether it gives each span a length factor, in place of the shape input."""
        return False

    def links(self) -> list[Link]:
        """List the objects that the spans depend on."""
        return []

    def holders(self) -> list[tuple[Holder, Holder]]:
        """List what holds each span's ends, if they have holders of their own."""
        return []

    def carrier(self) -> Object | None:
        """Return the object that moves all spans, if one does."""
        return None

    def end_mover(self, span: int, end: int) -> Callable[[Floats], None] | None:
        """Return a function that shifts a span's end by a vector, if no object holds that end."""
        return None

    def instanced_pole(self) -> Object | Collection | None:
        """Return the object or the collection that is copied to each marker."""
        return None

    def pole_members(self) -> list[Member]:
        """List the objects that make up its poles, unless a whole collection is one."""
        return []

    def sheet(self) -> Sheet | None:
        """Return its shell, if it has one."""
        return None

    def forget(self) -> None:
        """Drop what `prepare` has stored, so that it searches again."""

    def diagnose(self, context: EvalContext) -> str:
        """Search the scene for a fault, such as a dock with no wire, and return a message."""
        return ""
