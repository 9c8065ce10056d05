"""Adds, removes and orders a cable's own modifiers. It has only those that its look uses."""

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
    """The job of one of our modifiers, in the order of the stack.

    WEIGHTS comes before OBJECTS, since loads hang from the whole line and end pieces shorten it.
    """

    UNPACK, POLES, FACES, BREAKS, TAPER, SWAY, SMOOTH, KINKS = range(8)
    WEIGHTS, OBJECTS, BUNDLE, STYLE, PREVIEW, COLOR, MATERIALS, REAL, DATA = range(8, 17)

    @property
    def modifier_name(self) -> str:
        return "Catenary" if self is Place.STYLE else f"Catenary {self.name.title()}"


Recipes = dict[Place, Recipe | None]
# Each stage, by the first word of its recipe's name. Any other modifier group is a style.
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
    """Return our modifiers that are in use on an object, by their stage."""
    return {place: each for place, each in _marked(cable)[::-1] if not is_idle(each)}


def is_idle(modifier: Modifier) -> bool:
    """Whether a modifier is a library's that is turned off, since an override cannot remove it."""
    return _is_all_off(modifier) and _is_from_library(modifier)


def allows_lean(cable: Object, lean: Recipe) -> bool:
    """Whether a cable may use a lean group instead of its style's full one.

    It may not if a modifier of the user's comes first, or if it is a library override that would
    need a second modifier for it.
    """
    names = [groups.recipe_name(modifier) for modifier in cable.modifiers]
    is_ours = [name is not None for name in names]
    is_at_hand = lean.name in names or not cable.override_library
    return is_at_hand and is_ours == sorted(is_ours, reverse=True)


def turned_off(cable: Object) -> str:
    """Return a message if the user has turned one of our modifiers off."""
    present = ours(cable)
    for place, modifier in present.items():
        is_stood_in_for = place is Place.STYLE and Place.PREVIEW in present
        if not (modifier.show_render or place is Place.PREVIEW):
            return f'The modifier "{modifier.name}" is turned off in renders. Press Rebuild'
        if not (modifier.show_viewport or is_stood_in_for):
            return f'The modifier "{modifier.name}" is turned off in viewports. Press Rebuild'
    return ""


def is_damaged(cable: Object) -> bool:
    """Whether nodes or inner groups were deleted from any of a cable's groups."""
    return any(groups.is_damaged(modifier.node_group) for modifier in ours(cable).values())


def mend(cable: Object) -> None:
    """Turn our modifiers on, and mark damaged groups so that the next `fit` rebuilds them."""
    for modifier in ours(cable).values():
        modifier.show_viewport = modifier.show_render = True
        groups.retire_damaged(modifier.node_group)


def fit(target: Object, recipes: Recipes) -> dict[Place, NodesModifier]:
    """Make an object's modifiers match `recipes`, and return ours by their stage.

    A stage whose recipe is None loses its modifier, and one that is not listed is left alone. New
    modifiers go ahead of the user's own.
    """
    present: dict[Place, NodesModifier] = {}
    marked = sorted(_marked(target), key=lambda pair: _is_all_off(pair[1]))
    had_preview = any(place is Place.PREVIEW and not is_idle(each) for place, each in marked)
    for place, modifier in marked:
        if place not in recipes:
            if not is_idle(modifier):
                present.setdefault(place, modifier)
        elif _reuse(target, modifier, None if place in present else recipes[place]):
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
    """List an object's modifiers that use our groups, each with its stage."""
    found = []
    for modifier in target.modifiers:
        if isinstance(modifier, NodesModifier) and (name := groups.recipe_name(modifier)):
            place = _PLACES.get(name.split()[0], Place.STYLE)
            if place is not None and getattr(modifier.node_group, "is_modifier", False):
                found.append((place, modifier))
    return found


def _reuse(target: Object, modifier: NodesModifier, recipe: Recipe | None) -> bool:
    """Give a modifier a recipe's group, or else remove or disable it. Return whether it is used."""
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
    """Add an empty modifier for a stage, after ours of the earlier stages."""
    modifiers = target.modifiers
    modifier = modifiers.new(place.modifier_name, "NODES")
    assert isinstance(modifier, NodesModifier)
    # On a curve it goes last: there it would turn the points into a mesh before hooks act.
    if target.type == "MESH" and len(modifiers) > 1:
        before = [modifiers.find(other.name) for at, other in present.items() if at < place]
        modifiers.move(modifiers.find(modifier.name), max(before, default=-1) + 1)
    return modifier
