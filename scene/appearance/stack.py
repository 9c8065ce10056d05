"""A cable's own modifiers: poles, hung objects, style and others, each only where it is used."""

from enum import IntEnum
from itertools import pairwise

from bpy.types import Modifier, NodesModifier, Object

from ...styles import (
    breaks,
    bundle,
    carried,
    faces,
    groups,
    hung,
    kinks,
    nodes,
    paint,
    poles,
    preview,
    real,
    smooth,
    span_materials,
    surfaces,
    sway,
    taper,
)
from ...styles.groups import Recipe


class Place(IntEnum):
    """In the order of the stack. Weights hang from the whole line, which end pieces cut short."""

    UNPACK, POLES, FACES, BREAKS, TAPER, SWAY, SMOOTH, KINKS = range(8)
    WEIGHTS, OBJECTS, BUNDLE, STYLE, PREVIEW, COLOR, MATERIALS, REAL, DATA = range(8, 17)

    @property
    def modifier_name(self) -> str:
        return "Catenary" if self is Place.STYLE else f"Catenary {self.name.title()}"


Recipes = dict[Place, Recipe | None]
# By the first word of a group's mark. Any other group that is a modifier is a style's.
_PLACES = {
    poles.PREFIX: Place.POLES,
    faces.RECIPE.name: Place.FACES,
    breaks.RECIPE.name: Place.BREAKS,
    sway.RECIPE.name: Place.SWAY,
    surfaces.UNPACK: Place.UNPACK,
    taper.RECIPE.name: Place.TAPER,
    smooth.RECIPE.name: Place.SMOOTH,
    kinks.RECIPE.name: Place.KINKS,
    hung.NAME.split()[0]: Place.OBJECTS,
    bundle.PREFIX: Place.BUNDLE,
    paint.PREFIX: Place.COLOR,
    span_materials.PREFIX: Place.MATERIALS,
    carried.PREFIX: Place.WEIGHTS,
    preview.RECIPE.name: Place.PREVIEW,
    real.PREFIX: Place.REAL,
    real.SWAY_DATA.name.split()[0]: Place.DATA,
    poles.REALIZE.name: None,
    nodes.PREFIX: None,
}


def ours(cable: Object) -> dict[Place, NodesModifier]:
    """Return the modifier in use at each place."""
    return {place: each for place, each in _marked(cable)[::-1] if not is_idle(each)}


def is_idle(modifier: Modifier) -> bool:
    """Whether a modifier is off because it is not needed and an override cannot lose it."""
    return _is_all_off(modifier) and _is_from_library(modifier)


def may_wear(cable: Object, lean: Recipe) -> bool:
    """Whether no modifier of the user's acts first, and an override needs no second one for it."""
    names = [groups.recipe_name(modifier) for modifier in cable.modifiers]
    is_ours = [name is not None for name in names]
    is_at_hand = lean.name in names or not cable.override_library
    return is_at_hand and is_ours == sorted(is_ours, reverse=True)


def turned_off(cable: Object) -> str:
    """Say which of our modifiers the user has turned off, if any."""
    present = ours(cable)
    for place, modifier in present.items():
        is_stood_in_for = place is Place.STYLE and Place.PREVIEW in present
        if not (modifier.show_render or place is Place.PREVIEW):
            return f'The modifier "{modifier.name}" is turned off in renders'
        if not (modifier.show_viewport or is_stood_in_for):
            return f'The modifier "{modifier.name}" is turned off in viewports'
    return ""


def is_damaged(cable: Object) -> bool:
    """Whether one of its groups has lost an inner group, or its output."""
    return any(groups.is_damaged(modifier.node_group) for modifier in ours(cable).values())


def mend(cable: Object) -> None:
    """Turn our modifiers on, and have damaged groups built anew at the next `fit`."""
    for modifier in ours(cable).values():
        modifier.show_viewport = modifier.show_render = True
        groups.retire_damaged(modifier.node_group)


def fit(target: Object, recipes: Recipes) -> dict[Place, NodesModifier]:
    """Leave one modifier for each recipe, in order. New ones go ahead of the user's own."""
    present: dict[Place, NodesModifier] = {}
    marked = sorted(_marked(target), key=lambda pair: _is_all_off(pair[1]))
    had_preview = any(place is Place.PREVIEW and not is_idle(each) for place, each in marked)
    for place, modifier in marked:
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
    style, stand_in = present.get(Place.STYLE), present.get(Place.PREVIEW)
    if stand_in and stand_in.show_render:
        stand_in.show_render = False
    if style and (stand_in or had_preview) and style.show_viewport == bool(stand_in):
        style.show_viewport = not stand_in
    return present


def _marked(target: Object) -> list[tuple[Place, NodesModifier]]:
    found = []
    for modifier in target.modifiers:
        if isinstance(modifier, NodesModifier) and (name := groups.recipe_name(modifier)):
            place = _PLACES.get(name.split()[0], Place.STYLE)
            if place is not None and getattr(modifier.node_group, "is_modifier", False):
                found.append((place, modifier))
    return found


def _keep(target: Object, modifier: NodesModifier, recipe: Recipe | None) -> bool:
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


def _is_from_library(modifier: Modifier) -> bool:
    owner = modifier.id_data
    return bool(owner and owner.override_library) and modifier.is_override_data


def _is_all_off(modifier: Modifier) -> bool:
    return not (modifier.show_viewport or modifier.show_render or modifier.show_in_editmode)


def _put_in_order(target: Object, present: dict[Place, NodesModifier]) -> None:
    modifiers = target.modifiers
    for later, earlier in pairwise(present[place] for place in sorted(present, reverse=True)):
        if (index := modifiers.find(earlier.name)) > (goal := modifiers.find(later.name)):
            earlier.use_pin_to_last = False
            modifiers.move(index, goal)


def _add(target: Object, place: Place, present: dict[Place, NodesModifier]) -> NodesModifier:
    modifiers = target.modifiers
    modifier = modifiers.new(place.modifier_name, "NODES")
    assert isinstance(modifier, NodesModifier)
    # On a curve it goes last: there it would turn the points into a mesh before hooks act.
    if target.type == "MESH" and len(modifiers) > 1:
        before = [modifiers.find(other.name) for at, other in present.items() if at < place]
        modifiers.move(modifiers.find(modifier.name), max(before, default=-1) + 1)
    return modifier
