"""The base classes of sources and structures, and the checks on the objects that they read."""

from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from bpy.types import Collection, Object

from ...settings import Kind
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.hierarchies import Member
from ...styles.materials import Finish
from ..data import upstream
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


class SpanMaker(CableSettings, Kind):
    """The base of sources and structures, which together make a cable's spans."""

    is_network: ClassVar[bool] = False
    """Whether its spans are tied to each other, as in a net, a web or a bridge."""
    has_knots: ClassVar[bool] = False
    """Whether its knots are solved for, as in a net or a web. Its one shape input is Slack."""


class Source(SpanMaker):
    """Says where a cable's spans run. Each subclass is listed in `SOURCES`."""

    has_anchor_list: ClassVar[bool] = False
    """Whether it uses the cable's list of anchors."""
    takes_any_anchor: ClassVar[bool] = False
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
    if not (is_shape or holder == cable or upstream.depends_on_others(holder)):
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


class Structure(SpanMaker):
    """Builds a network on a cable's spans. This base class is the choice None."""

    label, description, number = "None", "Plain spans", 0
    starts_with: ClassVar[Mapping[str, float]] = {}
    """The starting values of its settings, with lengths in metres."""
    route_of_new: ClassVar[str] = "PATH"
    """The route by which a new one joins the selected objects."""
    uses_docks: ClassVar[bool] = True
    """Whether a new one hangs from the selected objects' docks, if they have any."""
    finish: ClassVar[Finish | None] = None
    """The material that it gets in place of a plain tube's."""

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        """Return the network's spans. `sags` are those of the source's spans with no load."""
        return spans

    def sheet(self, source: Source) -> Sheet | None:
        """Return its deck, if it has one."""
        return None
