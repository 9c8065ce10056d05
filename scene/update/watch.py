"""Notes what the panels and the overlay show, so that drawing never has to search the scene."""

from typing import NamedTuple

import bpy
from bpy.types import Object

from ...saved_format import NOTE
from ..data import record, runtime
from ..data.cables import is_cable
from ..data.context import EvalContext
from ..data.runtime import ActiveObject, BakeSummary, Names, name_of
from . import dependents, diagnosis, staleness, substitutes


class Bake(NamedTuple):
    """The active cable's bake, or the bake or standalone copy that is active."""

    cable_name: str
    note: substitutes.Note
    is_standalone: bool
    warning: str
    """Why the copy is out of date, for its own panel. The cable's panel has it as its diagnosis."""


def note_cables(cables: list[Object], active: Object | None) -> None:
    """Note which of these cables have a message, and which hang from the active object."""
    flagged, noted = runtime.state.flagged, runtime.state.active
    is_noted = active is not None and active.session_uid == noted.uid
    for cable in cables:
        _note(flagged, cable, record.is_flagged(cable))
        if is_noted and active:
            _note(noted.cables, cable, active.users > 1 and active in dependents.targets(cable))


def note_active(obj: Object | None, context: EvalContext) -> None:
    """Note what the panels show of the active object.

    Its cables are searched for once, when it becomes active. `note_cables` keeps them up to date.
    """
    if obj is None:
        runtime.state.active = ActiveObject()
        return
    last = runtime.state.active
    runtime.state.active = noted = ActiveObject(obj.session_uid, last.cables)
    if last.uid != noted.uid:
        noted.cables = {each.session_uid: name_of(each) for each in dependents.cables_on([obj])}
    if is_cable(obj):
        noted.diagnosis = diagnosis.warning(obj, context)
        if bake := substitutes.of(obj, "BAKE"):
            noted.bake = BakeSummary(obj.name, bake.get(NOTE, "{}"))
    elif cable := substitutes.cable_of(obj):
        is_standalone = not substitutes.of(cable, "BAKE")
        warning = staleness.warning(cable, context)
        noted.bake = BakeSummary(cable.name, obj[NOTE], is_standalone, warning)


def bake_of(active: Object) -> Bake | None:
    """Return what was noted of the bake that the active object has, or is."""
    if not (bake := _noted_of(active).bake):
        return None
    return Bake(
        bake.cable_name, substitutes.parse_note(bake.note), bake.is_standalone, bake.warning
    )


def flagged_cables(most: int) -> list[Object]:
    """List the last few cables that got a message."""
    return _found(dict(list(runtime.state.flagged.items())[-most:]))


def cables_on_active(obj: Object, most: int) -> tuple[list[Object], int]:
    """Return the first few cables on the active object, and how many there are."""
    cables = sorted(_found(_noted_of(obj).cables), key=lambda cable: cable.name)
    return cables[:most], len(cables)


def diagnosis_of(active: Object) -> str:
    """Return the warning that a search of the scene found for the active cable, if any."""
    return _noted_of(active).diagnosis


def _noted_of(obj: Object) -> ActiveObject:
    noted = runtime.state.active
    return noted if noted.uid == obj.session_uid else ActiveObject()


def _note(names: Names, cable: Object, belongs: bool) -> None:
    if belongs:
        names[cable.session_uid] = name_of(cable)
    else:
        names.pop(cable.session_uid, None)


def _found(names: Names) -> list[Object]:
    """Look up cables, leaving out those that were since renamed or deleted."""
    pairs = zip(names, map(bpy.data.objects.get, names.values()), strict=True)
    return [obj for uid, obj in pairs if is_cable(obj) and obj.session_uid == uid and obj.users]
