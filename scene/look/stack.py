"""A cable's own modifiers: poles, sway, hung objects and style, each only where it is used."""

from typing import Any

from bpy.types import Object

from ...styles import STYLES, carried, faces, groups, hung, poles, sway, versions
from ...styles.groups import Recipe
from ..cables import settings_of
from .carried import objects as carried_objects
from .inputs import has_faces, has_objects

POLES, FACES, SWAY, OBJECTS, CARRIED, STYLE = range(6)
NAMES = (
    "Catenary Poles",
    "Catenary Faces",
    "Catenary Sway",
    "Catenary Objects",
    "Catenary Weights",
    "Catenary",
)
_PLACES = {faces.RECIPE.name: FACES, sway.RECIPE.name: SWAY, hung.RECIPE.name: OBJECTS}
_PLACES |= dict.fromkeys((recipe.name for recipe in STYLES.values()), STYLE)
_BY_PREFIX = {poles.PREFIX: POLES, carried.PREFIX: CARRIED}


def ours(cable: Object) -> dict[int, Any]:
    """The modifier at each place."""
    found = {}
    for modifier in cable.modifiers:
        if name := groups.recipe_name(modifier):
            found.setdefault(_PLACES.get(name, _BY_PREFIX.get(name.split()[0])), modifier)
    found.pop(None, None)
    return found


def wanted(cable: Object) -> dict[int, Recipe | None]:
    """For a mesh. Poles are seen to on their own."""
    settings, loads = settings_of(cable), len(carried_objects(cable))
    return {
        FACES: faces.RECIPE if has_faces(settings) else None,
        CARRIED: carried.recipe(loads) if loads else None,
        STYLE: STYLES[settings.style],
        OBJECTS: hung.RECIPE if has_objects(settings) else None,
        SWAY: sway.RECIPE if sways(cable) else None,
    }


def sways(cable: Object) -> bool:
    """Now or on another frame, when no modifier can be added."""
    settings, animation = settings_of(cable), cable.animation_data
    if settings.sway or not animation:
        return bool(settings.sway)
    if animation.nla_tracks and settings.is_property_set("sway"):
        return True
    curves = versions.action_curves(cable)
    return bool(
        animation.drivers.find("catenary.sway") or (curves and curves.find("catenary.sway"))
    )


def fit(target: Object, recipes: dict[int, Recipe | None]) -> dict[int, Any]:
    """Add, change or remove modifiers. New ones go ahead of the user's own."""
    present = ours(target)
    for place, recipe in recipes.items():
        if recipe is None:
            if place in present:
                target.modifiers.remove(present.pop(place))
            continue
        if place not in present:
            present[place] = _add(target, place, present)
        if groups.is_outdated(present[place], recipe):
            present[place].node_group = groups.node_group(recipe)
    return present


def _add(target: Object, place: int, present: dict[int, Any]) -> Any:
    modifiers = target.modifiers
    modifier = modifiers.new(NAMES[place], "NODES")
    # On a curve it goes last: there it would turn the points into a mesh before hooks act.
    if target.type == "MESH" and len(modifiers) > 1:
        before = [modifiers.find(other.name) for at, other in present.items() if at < place]
        modifiers.move(modifiers.find(modifier.name), max(before, default=-1) + 1)
    return modifier
