"""What every source and structure declares."""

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
    """That which moves this end alone, if anything does."""
    anchor: AnchorSettings | None = None
    """Its entry in the list of anchors, if it has one of its own."""


class Sheet(NamedTuple):
    """Faces between the markers: those of a guide, or else a plank for every four."""

    guide: Object | None
    finish: Finish


class Layout(CableSettings, Kind):
    """What sources and structures have in common."""

    is_tied: ClassVar[bool] = False
    """Its spans are pieces that hold each other, and not one for each pair of anchors."""
    has_knots: ClassVar[bool] = False
    """Their ends find their own places, and of the shape inputs only the factor has an effect."""


class Source(Layout):
    """Says where spans run."""

    has_anchor_list: ClassVar[bool] = False
    takes_new_empties: ClassVar[bool] = False
    has_poles: ClassVar[bool] = False
    """Its markers are poles."""
    has_end_handles: ClassVar[bool] = False

    def prepare(self, context: EvalContext) -> None:
        """Store what takes a search to find, if that is out of date."""

    def spans(self, context: EvalContext) -> SpanSet:
        """Read the spans, and change nothing. Raise CatenaryError if something is missing."""
        raise NotImplementedError

    def moved(self, spans: SpanSet, context: EvalContext) -> SpanSet:
        """Read again only what a frame can change of spans that it gave as movable."""
        raise NotImplementedError

    def is_laid(self) -> bool:
        """Whether its spans have paths."""
        return False

    def has_leads(self) -> bool:
        """Whether its spans have leads."""
        return False

    def wires(self) -> int:
        """Count the spans that run side by side from dock to dock. With no docks, that is 0."""
        return 0

    def has_own_slack(self) -> bool:
        """Whether it gives each span's length factor, so that the cable's shape input is idle."""
        return False

    def links(self) -> list[Link]:
        """List what the spans move with."""
        return []

    def holders(self) -> list[tuple[Holder, Holder]]:
        """List what holds each span's ends, if they have holders of their own."""
        return []

    def carrier(self) -> Object | None:
        """Return the object that moves all spans, if one does."""
        return None

    def end_mover(self, span: int, end: int) -> Callable[[Floats], None] | None:
        """Return a function that moves an end with no holder by so much from where it is now."""
        return None

    def instanced_pole(self) -> Object | Collection | None:
        """Return what stands at the markers."""
        return None

    def pole_members(self) -> list[Member]:
        """List the objects that make up its poles, unless a whole collection is one."""
        return []

    def sheet(self) -> Sheet | None:
        """Return the faces that it has."""
        return None

    def forget(self) -> None:
        """Have `prepare` search afresh."""

    def diagnose(self, context: EvalContext) -> str:
        """Say what a search through the scene shows to be amiss."""
        return ""
