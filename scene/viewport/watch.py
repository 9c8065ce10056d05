"""Names that the handlers note down, so that drawing never has to go through the scene."""

from bpy.types import Object

from .. import record, relations
from ..cables import Name, is_cable, name_of, named

_flagged: dict[int, Name] = {}
_on_active: dict[tuple[int, ...], list[Name]] = {}


def note_cables(cables: list[Object]) -> None:
    for cable in cables:
        if record.is_flagged(cable):
            _flagged[cable.session_uid] = name_of(cable)
        else:
            _flagged.pop(cable.session_uid, None)


def note_active(thing: Object | None) -> None:
    """A cable counts as a user of its anchors, so the search is repeated only when that changes."""
    if thing is None or thing.users < 2:
        _on_active.clear()
        return
    key = thing.session_uid, thing.users
    if key not in _on_active or not all(named(_on_active[key])):
        _on_active.clear()
        _on_active[key] = [name_of(cable) for cable in relations.cables_on([thing])]


def forget() -> None:
    _flagged.clear()
    _on_active.clear()


def flagged_cables(most: int) -> list[Object]:
    return _shown(list(_flagged.values())[-most:])


def cables_on_active(thing: Object, most: int) -> tuple[list[Object], int]:
    """The first few, and how many there are."""
    names = _on_active.get((thing.session_uid, thing.users), [])
    return _shown(names[:most]), len(names)


def _shown(names: list[Name]) -> list[Object]:
    return [cable for cable in named(names) if is_cable(cable)]
