"""The docks, parts and wires of a line's poles, as stored on the cable.

They are stored since finding them goes through every object in the file.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from bpy.types import Collection, Object

from ...settings import Entries, EntryList, Group, Pick, Settings, Text, Toggle, Use, Whole
from ..data.context import EvalContext
from . import docks
from .source import Source


class Entry(Settings):
    """An entry of a list that a library override can add to, but not remove from."""

    default_use = Use.HIDDEN

    spare = Toggle("", "Not in use")


class PolePiece(Entry):
    """A dock or a part, with the pole that it belongs to."""

    object = Pick("", "A dock, or a part of a pole", Object)
    pole = Whole("", "The key of its pole in the list of anchors")
    number = Whole("", "Its place among that pole's docks")


class Wire(Entry):
    """A span from one dock to another."""

    start = Whole("", "An index into the docks")
    end = Whole("", "An index into the docks")


class Wiring(Settings):
    """All that was found on a line's poles."""

    signature = Text("", "What it was found for. Empty to look again", use=Use.HIDDEN)
    notice = Text("", "What the user should know about it", use=Use.HIDDEN)
    docks = Entries("", "The docks in use", PolePiece)
    parts = Entries("", "The objects that make a pole", PolePiece)
    wires = Entries("", "Which dock is joined to which", Wire)


class Wired(Source):
    """A source that wires docks."""

    wiring = Group("The docks that were found", Wiring)

    def forget(self) -> None:
        self.wiring.signature = ""

    def changed(self, name: str) -> None:
        super().changed(name)
        if name in ("source", "object", "guide", "pole", "pole_kind", "pole_collection"):
            self.forget()

    def unwired(self, poles: Iterable[Object | Collection | None], context: EvalContext) -> str:
        """Return a message if one of these poles has gained a dock since it was wired."""
        wired = {entry.object for entry in in_use(self.wiring.docks)}
        found = (dock for pole in filter(None, poles) for dock in docks.every_dock(pole, context))
        new = next((dock for dock in found if dock not in wired), None)
        return f'The dock "{new.name}" has no wire yet. Press Find Docks' if new else ""


AnyEntry = TypeVar("AnyEntry", bound=Entry)


def in_use(entries: EntryList[AnyEntry]) -> list[AnyEntry]:
    """Return the entries that are not spare."""
    return [entry for entry in entries if not entry.spare]


def refill(entries: EntryList[AnyEntry], values: Sequence[Mapping[str, object]]) -> None:
    """Replace the entries. A library override cannot remove any, so there they become spare."""
    entries.stored.clear()
    for _ in range(len(values) - len(entries)):
        entries.add({})
    for index, entry in enumerate(entries):
        if entry.spare != (index >= len(values)):
            entry.spare = not entry.spare
        entry.assign({} if entry.spare else values[index])
