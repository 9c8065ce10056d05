"""The state of this run: all that is neither saved in the file nor can be worked out again.

Read it as `runtime.state.<field>` each time, since loading a file replaces the object. An undo does
not, so data-blocks are known by their session ids, and `handlers.after_undo` drops what an undo
outdates. A render's thread shares it with the main thread.

What can be dropped at any time belongs in a `Cache`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import bpy
from bpy.types import Object

Name = tuple[str, str | None]
"""An object's name and its library's path, which is its key in `bpy.data.objects`."""
Names = dict[int, Name]
"""Objects by session id. The name finds one again, and the id shows that it is the same."""
LayerKey = tuple[int, str]
"""A scene's session id, and the name of one of its view layers."""


class PileEntry(NamedTuple):
    """A colliding cable's place in the order of dropping, and its bounding box as last written."""

    order: int
    low: tuple[float, ...]
    high: tuple[float, ...]
    touches: tuple[int, ...] = ()
    """The orders of the cables that it touched at its last edit."""

    def meets(self, low: tuple[float, ...], high: tuple[float, ...]) -> bool:
        """Return whether its box overlaps another."""
        return all(map(float.__le__, (*self.low, *low), (*high, *self.high)))


class Settling(NamedTuple):
    """A solve that was interrupted to keep the window responsive."""

    digest: str
    """The digest of the problem that is being solved."""
    steps: Iterator[float]
    """Continues the solve, and yields the share that is done."""


class BakeSummary(NamedTuple):
    """What the panels show of a bake or a standalone copy."""

    cable_name: str
    note: str
    """The copy's note, as it is stored."""
    is_standalone: bool = False
    warning: str = ""


@dataclass(slots=True)
class ActiveObject:
    """What the panels show of the active object, and must not search for while they draw."""

    uid: int = 0
    """Its session id, or 0 if nothing is noted."""
    cables: Names = field(default_factory=dict)
    """The cables that hang from it."""
    diagnosis: str = ""
    """Its warning from `diagnosis.warning`, if it is a cable."""
    bake: BakeSummary | None = None
    """The bake that it has, or the bake or standalone copy that it is."""


@dataclass(slots=True)
class RunState:
    """Waiting work, locks and what the handlers saw last. An `int` key is a session id."""

    # Work that is waiting.
    waiting: dict[int, Settling | None] = field(default_factory=dict)
    """The cables left to the modal operator. None if the solve has not begun."""
    catching_up: dict[int, float] = field(default_factory=dict)
    """For those of them that must first play earlier frames, the share that is done."""
    cancelled: dict[int, str] = field(default_factory=dict)
    """For each cable whose settling was cancelled, the digest of the problem not to try again."""
    forced_calls: list[Callable[[], None]] = field(default_factory=list)
    """Steps that Blender refused to let write, and that a property's getter is about to run."""

    # Operations that are under way.
    held: set[int] = field(default_factory=set)
    """The cables that the handlers must not update, inside `handlers.holding`."""
    watchers: list[set[Object]] = field(default_factory=list)
    """The set of changed cables of each open `handlers.watching`, the innermost last."""
    nested_updates: int = 0
    """The number of open depsgraph updates that `handlers.after_edit` has started itself."""
    scratch_scenes: set[int] = field(default_factory=set)
    """Our temporary scenes for evaluating other frames, which the handlers ignore."""
    layouts_before_move: dict[int, dict[str, object]] = field(default_factory=dict)
    """Each cable's layout from before the interactive move, in case that is cancelled."""

    # What the handlers saw last.
    unit_scales: dict[LayerKey, float] = field(default_factory=dict)
    """Metres per unit. A view layer that is not listed has had no update yet."""
    newest_uids: dict[LayerKey, int] = field(default_factory=dict)
    """The highest session id in any update. Blender counts them up, so a higher one is new."""
    piles: dict[LayerKey, dict[int, PileEntry]] = field(default_factory=dict)
    """Where the colliding cables lay, so that what lay on a deleted one can be found."""
    block_counts: tuple[int, int] = (0, 0)
    """The numbers of node groups and materials. When they change, some may have been appended."""
    checked_appends: set[int] = field(default_factory=set)
    """The appended node groups and materials that were already checked for being duplicates."""
    start_frames: dict[int, int] = field(default_factory=dict)
    """Each scene's first frame as saved, if the command line overrides it."""
    scenes_with_cables: set[int] = field(default_factory=set)
    """If Lock Interface is off in one of these scenes, the user wants it off."""
    own_empties: dict[int, set[int]] = field(default_factory=dict)
    """The empties that were made for each cable, which cannot be asked once it is deleted."""
    shapes_read: set[int] = field(default_factory=set)
    """The objects whose evaluated geometry some cable reads, or once did."""
    has_substitutes: bool = False
    """Whether any cable was seen with a bake or a standalone copy. If not, none is searched for."""
    rosters: defaultdict[object, Names] = field(default_factory=lambda: defaultdict(dict))
    """The members of each `Roster`. A cable that is not listed yet counts as new."""

    # What the interface draws.
    flagged: Names = field(default_factory=dict)
    """The cables that have a message."""
    active: ActiveObject = field(default_factory=ActiveObject)


state = RunState()


def reset() -> None:
    """Replace the state with an empty one."""
    global state
    state = RunState()


def name_of(obj: Object) -> Name:
    """Return an object's key in `bpy.data.objects`."""
    return obj.name, obj.library.filepath if obj.library else None


class Roster:
    """A remembered list of the objects that pass a test.

    It searches the file once, and again when a member is renamed or gone. `note` adds a new one.
    """

    def __init__(self, belongs: Callable[[Object], bool]) -> None:
        self._belongs = belongs

    @property
    def _names(self) -> Names:
        """The members by session id. The key 0 marks that the file was searched."""
        return state.rosters[self]

    def __contains__(self, cable: Object) -> bool:
        return cable.session_uid in self._names

    def __bool__(self) -> bool:
        return any(self._names)

    def cables(self) -> list[Object]:
        """Return the members."""
        known = {uid: name for uid, name in self._names.copy().items() if uid}
        found = [bpy.data.objects.get(name) for name in known.values()]
        if 0 not in self._names or [obj and obj.session_uid for obj in found] != list(known):
            self.forget()
            self._names[0] = "", None
            found = list(filter(self._belongs, bpy.data.objects))
            for cable in found:
                self.note(cable)
        return [obj for obj in found if obj and self._belongs(obj)]

    def find(self, uid: int) -> Object | None:
        """Return the object that has a session id, if it still exists."""
        found = bpy.data.objects.get(self._names[uid]) if uid in self._names else None
        if found and found.session_uid == uid:
            return found
        return next((each for each in bpy.data.objects if each.session_uid == uid), None)

    def note(self, cable: Object) -> None:
        """Add a member."""
        self._names[cable.session_uid] = name_of(cable)

    def forget(self) -> None:
        """Drop the list, so that the next use searches the file."""
        self._names.clear()
