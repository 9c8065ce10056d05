"""The file's cables of one kind, known without a search through all of its objects."""

from collections.abc import Callable

import bpy
from bpy.types import Object

from . import runtime


class Roster:
    """A remembered list of the objects that pass a test.

    It searches the file once, and again when a member is renamed or gone. `note` adds a new one.
    """

    def __init__(self, belongs: Callable[[Object], bool]) -> None:
        self._belongs = belongs

    @property
    def _names(self) -> runtime.Names:
        """The members by session id. The key 0 marks that the file was searched."""
        return runtime.state.rosters[self]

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
        self._names[cable.session_uid] = runtime.name_of(cable)

    def forget(self) -> None:
        """Drop the list, so that the next use searches the file."""
        self._names.clear()
