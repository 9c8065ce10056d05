"""A cable's own modifiers: poles, sway, hung objects and style, each only where it is used."""

from itertools import pairwise
from typing import Any

from bpy.types import Object

from ...styles import STYLES, carried, faces, groups, hung, poles, sway, versions
from ...styles.groups import Recipe
from ..data.cables import settings_of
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
    """The modifier in use at each place."""
    return {place: each for place, each in _marked(cable)[::-1] if not is_idle(each)}


def is_idle(modifier: Any) -> bool:
    """A library override cannot lose a modifier, so one that is not needed is turned off."""
    return _is_all_off(modifier) and _is_from_library(modifier)


def turned_off(cable: Object) -> str:
    """Say which of our modifiers the user has turned off, if any."""
    for modifier in ours(cable).values():
        for where, is_on in (
            ("renders", modifier.show_render),
            ("viewports", modifier.show_viewport),
        ):
            if not is_on:
                return f'The modifier "{modifier.name}" is turned off in {where}'
    return ""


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
    """Leave one modifier for each recipe, in order. New ones go ahead of the user's own."""
    present: dict[int, Any] = {}
    for place, modifier in sorted(_marked(target), key=lambda pair: _is_all_off(pair[1])):
        if place not in recipes:
            if not is_idle(modifier):
                present.setdefault(place, modifier)
        elif _keep(target, modifier, None if place in present else recipes[place]):
            present[place] = modifier
    for place, recipe in recipes.items():
        if recipe and place not in present:
            present[place] = _add(target, place, present)
            present[place].node_group = groups.node_group(recipe)
    _put_in_order(target, present)
    return present


def _marked(target: Object) -> list[tuple[int, Any]]:
    named = ((groups.recipe_name(modifier), modifier) for modifier in target.modifiers)
    placed = ((_PLACES.get(n, _BY_PREFIX.get(n.split()[0])), each) for n, each in named if n)
    return [(place, modifier) for place, modifier in placed if place is not None]


def _keep(target: Object, modifier: Any, recipe: Recipe | None) -> bool:
    """Have a modifier serve a recipe, or get it out of the way. Return whether it serves."""
    if _is_from_library(modifier):
        # With another group it would lose its inputs on reopening, so a local one stands in.
        serves = recipe is not None and not groups.is_outdated(modifier, recipe)
        if serves == _is_all_off(modifier):
            modifier.show_viewport = modifier.show_render = modifier.show_in_editmode = serves
        return serves
    if recipe is None:
        groups.release(modifier)
        target.modifiers.remove(modifier)
    elif groups.is_outdated(modifier, recipe):
        groups.release(modifier)
        modifier.node_group = groups.node_group(recipe)
    return recipe is not None


def _is_from_library(modifier: Any) -> bool:
    return bool(modifier.id_data.override_library) and modifier.is_override_data


def _is_all_off(modifier: Any) -> bool:
    return not (modifier.show_viewport or modifier.show_render or modifier.show_in_editmode)


def _put_in_order(target: Object, present: dict[int, Any]) -> None:
    modifiers = target.modifiers
    for later, earlier in pairwise(present[place] for place in sorted(present, reverse=True)):
        if (index := modifiers.find(earlier.name)) > (goal := modifiers.find(later.name)):
            earlier.use_pin_to_last = False
            modifiers.move(index, goal)


def _add(target: Object, place: int, present: dict[int, Any]) -> Any:
    modifiers = target.modifiers
    modifier = modifiers.new(NAMES[place], "NODES")
    # On a curve it goes last: there it would turn the points into a mesh before hooks act.
    if target.type == "MESH" and len(modifiers) > 1:
        before = [modifiers.find(other.name) for at, other in present.items() if at < place]
        modifiers.move(modifiers.find(modifier.name), max(before, default=-1) + 1)
    return modifier
