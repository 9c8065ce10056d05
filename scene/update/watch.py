"""What the handlers note down, so that drawing never has to go through the scene."""

from typing import NamedTuple

import bpy
from bpy.types import Object

from ..data import record
from ..data.cables import is_cable
from ..data.caches import Cache
from ..data.context import EvalContext
from . import dependents, diagnosis, staleness, substitutes

Name = tuple[str, str | None]
Noted = dict[int, Name]
"""Cables by session id. The name finds one again, and the id tells that it is the same."""

_flagged = Cache[int, Name]()
# These are for the active object alone, by its session id.
_on_active, _diagnoses = Cache[int, Noted](), Cache[int, str]()
_bakes = Cache[int, "Bake"]()


class Bake(NamedTuple):
    """Of the active cable, or of the cable whose bake or standalone copy is active."""

    cable_name: str
    note: substitutes.Note
    is_standalone: bool = False
    warning: str = ""
    """For the panel of the bake. The cable's has it as its diagnosis."""


def note_cables(cables: list[Object], active: Object | None) -> None:
    """Note which of these cables have a message."""
    on_active = _on_active.get(active.session_uid) if active else None
    for cable in cables:
        _note(_flagged, cable, record.is_flagged(cable))
        if on_active is not None:
            _note(
                on_active,
                cable,
                bool(active and active.users > 1) and active in dependents.targets(cable),
            )


def note_active(obj: Object | None, context: EvalContext) -> None:
    """Search once when an object becomes active. From then on, cables report as they change."""
    _diagnoses.clear()
    _bakes.clear()
    if obj is None or obj.session_uid not in _on_active:
        _on_active.clear()
    if obj and not _on_active:
        cables = dependents.cables_on([obj])
        _on_active[obj.session_uid] = {cable.session_uid: _name_of(cable) for cable in cables}
    if obj and is_cable(obj):
        _diagnoses[obj.session_uid] = diagnosis.warning(obj, context)
        if bake := substitutes.of(obj, "BAKE"):
            _bakes[obj.session_uid] = Bake(obj.name, substitutes.note_of(bake))
    elif obj and (cable := substitutes.cable_of(obj)):
        about = not substitutes.of(cable, "BAKE"), staleness.warning(cable, context)
        _bakes[obj.session_uid] = Bake(cable.name, substitutes.note_of(obj), *about)


def bake_of(active: Object) -> Bake | None:
    """Return what was noted of the bake that the active object has, or is."""
    return _bakes.get(active.session_uid)


def forget_active() -> None:
    """Drop what was noted of the active object."""
    _on_active.clear()
    _diagnoses.clear()
    _bakes.clear()


def flagged_cables(most: int) -> list[Object]:
    """List the cables that have a message."""
    return _found(dict(list(_flagged.items())[-most:]))


def cables_on_active(obj: Object, most: int) -> tuple[list[Object], int]:
    """Return the first few cables on the active object, and how many there are."""
    cables = sorted(_found(_on_active.get(obj.session_uid, {})), key=lambda cable: cable.name)
    return cables[:most], len(cables)


def diagnosis_of(active: Object) -> str:
    """Return the cause that was noted for a cable's message."""
    return _diagnoses.get(active.session_uid, "")


def _note(noted: Noted, cable: Object, belongs: bool) -> None:
    if belongs:
        noted[cable.session_uid] = _name_of(cable)
    else:
        noted.pop(cable.session_uid, None)


def _found(noted: Noted) -> list[Object]:
    pairs = zip(noted, map(bpy.data.objects.get, noted.values()), strict=True)
    return [obj for uid, obj in pairs if is_cable(obj) and obj.session_uid == uid and obj.users]


def _name_of(cable: Object) -> Name:
    return cable.name, cable.library.filepath if cable.library else None
