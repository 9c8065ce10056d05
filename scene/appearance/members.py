"""The objects that each of a cable's groups needs, beyond those that were picked themselves."""

from bpy.types import Collection, Object

from ...styles import families, style_of
from ...styles.families import Member
from ...styles.hung import Hung
from ..data.cable_settings import CableSettings
from ..geometry import relatives
from ..geometry.parts import Parts
from ..sources import source_of
from . import carried
from .stack import Place


def prefix(place: Place) -> str:
    """Return what the names of a group's inputs for its members start with."""
    return "" if place is Place.POLES else f"{place.name.title()} "


def by_place(settings: CableSettings, parts: Parts) -> dict[Place, list[Member]]:
    """List the members for the groups that have any."""
    hung, loads = settings.view(Hung), carried.objects(settings, parts).values()
    roots = {
        Place.OBJECTS: hung.models(),
        Place.WEIGHTS: dict(enumerate(loads, start=families.FIRST_LOAD)),
        Place.BUNDLE: {families.TIE: settings.tie_piece if settings.is_tied_up() else None},
        Place.STYLE: {families.PIECE: style_of(settings).model()},
    }
    found = {
        place: [
            Member(each, root, slot) for slot, root in own.items() for each in parts.below(root)
        ]
        for place, own in roots.items()
    }
    if hung.hung == "COLLECTION" and (choice := parts.usable(hung.hung_collection)):
        found[Place.OBJECTS] += _of_collection(choice, parts)
    poles = source_of(settings).pole_members()
    found[Place.POLES] = [each._replace(obj=parts.usable(each.obj)) for each in poles]
    return {place: members for place, members in found.items() if members}


def _of_collection(collection: Collection, parts: Parts) -> list[Member]:
    """Nodes read a collection of single objects by themselves, whatever its size."""
    picks = parts.picks(collection)
    if not any(parts.below(each) for each in picks if isinstance(each, Object)):
        return []
    found = []
    for slot, pick in enumerate(picks, start=families.FIRST_PICK):
        if isinstance(pick, Collection):
            shown = [each for each in pick.all_objects if relatives.is_shown(each)] or [None]
            found += (Member(each, None, slot, pick.instance_offset[:]) for each in shown)
        else:
            shown = [pick] * relatives.is_shown(pick) + parts.below(pick) or [pick]
            found += (Member(each, pick, slot) for each in shown)
    return found
