"""What was found on a line's poles. Finding it means going through every object in the file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from bpy.types import Collection, Object

from ...settings import Entries, EntryList, Group, Pick, Settings, Text, Toggle, Use, Whole
from ..data.context import EvalContext
from . import docks
from .source import Source


class Entry(Settings):
    default_use = Use.HIDDEN

    spare = Toggle("", "Not in use")


class PolePiece(Entry):
    object = Pick("", "A dock, or a part of a pole", Object)
    pole = Whole("", "The key of its pole in the list of anchors")
    number = Whole("", "Its place among that pole's docks")


class Wire(Entry):
    start = Whole("", "An index into the docks")
    end = Whole("", "An index into the docks")


class Wiring(Settings):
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
        """Name a dock that has come to one of these poles since they were wired."""
        wired = {entry.object for entry in in_use(self.wiring.docks)}
        found = (dock for pole in filter(None, poles) for dock in docks.every_dock(pole, context))
        new = next((dock for dock in found if dock not in wired), None)
        return f'The dock "{new.name}" has no wire yet. Press Find Docks' if new else ""


Listed = TypeVar("Listed", bound=Entry)


def in_use(entries: EntryList[Listed]) -> list[Listed]:
    """Return the entries that are not spare."""
    return [entry for entry in entries if not entry.spare]


def refill(entries: EntryList[Listed], values: Sequence[Mapping[str, object]]) -> None:
    """Replace the entries. A library override cannot remove any, so there they become spare."""
    entries.stored.clear()
    for _ in range(len(values) - len(entries)):
        entries.add({})
    for index, entry in enumerate(entries):
        if entry.spare != (index >= len(values)):
            entry.spare = not entry.spare
        entry.assign({} if entry.spare else values[index])
