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


class Stage(IntEnum):
    """The job of one of our modifiers, in the order of the stack.

    WEIGHTS comes before OBJECTS, since loads hang from the whole line and end pieces shorten it.
    """

    UNPACK, POLES, FACES, BREAKS, TAPER, SWAY, SMOOTH, KINKS = range(8)
    WEIGHTS, OBJECTS, BUNDLE, STYLE, PREVIEW, COLOR, MATERIALS, REAL, DATA = range(8, 17)

    @property
    def modifier_name(self) -> str:
        return "Catenary" if self is Stage.STYLE else f"Catenary {self.name.title()}"


Recipes = dict[Stage, Recipe | None]
# Each stage, by the first word of its recipe's name. Any other modifier group is a style.
_STAGES = {
    poles.PREFIX: Stage.POLES,
    faces.RECIPE.name: Stage.FACES,
    breaks.RECIPE.name: Stage.BREAKS,
    sway.RECIPE.name: Stage.SWAY,
    surfaces.UNPACK: Stage.UNPACK,
    taper.RECIPE.name: Stage.TAPER,
    smooth.RECIPE.name: Stage.SMOOTH,
    kinks.RECIPE.name: Stage.KINKS,
    hung.NAME.split()[0]: Stage.OBJECTS,
    bundle.PREFIX: Stage.BUNDLE,
    paint.PREFIX: Stage.COLOR,
    span_materials.PREFIX: Stage.MATERIALS,
    carried.PREFIX: Stage.WEIGHTS,
    preview.RECIPE.name: Stage.PREVIEW,
    real.PREFIX: Stage.REAL,
    real.SWAY_DATA.name.split()[0]: Stage.DATA,
    real.REALIZE.name: None,
    nodes.PREFIX: None,
}


def ours(cable: Object) -> dict[Stage, NodesModifier]:
    """Return our modifiers that are in use on an object, by their stage."""
    return {stage: each for stage, each in _marked(cable)[::-1] if not is_idle(each)}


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
    for stage, modifier in present.items():
        is_stood_in_for = stage is Stage.STYLE and Stage.PREVIEW in present
        if not (modifier.show_render or stage is Stage.PREVIEW):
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


def fit(target: Object, recipes: Recipes) -> dict[Stage, NodesModifier]:
    """Make an object's modifiers match `recipes`, and return ours by their stage.

    A stage whose recipe is None loses its modifier, and one that is not listed is left alone. New
    modifiers go ahead of the user's own.
    """
    present: dict[Stage, NodesModifier] = {}
    marked = sorted(_marked(target), key=lambda pair: _is_all_off(pair[1]))
    had_preview = any(stage is Stage.PREVIEW and not is_idle(each) for stage, each in marked)
    for stage, modifier in marked:
        if stage not in recipes:
            if not is_idle(modifier):
                present.setdefault(stage, modifier)
        elif _reuse(target, modifier, None if stage in present else recipes[stage]):
            present[stage] = modifier
    for stage, recipe in recipes.items():
        if recipe and stage not in present:
            present[stage] = _add(target, stage, present)
            present[stage].node_group = groups.node_group(recipe)
    _put_in_order(target, present)
    style, stand_in = present.get(Stage.STYLE), present.get(Stage.PREVIEW)
    if stand_in and stand_in.show_render:
        stand_in.show_render = False
    if style and (stand_in or had_preview) and style.show_viewport == bool(stand_in):
        style.show_viewport = not stand_in
    return present


def _marked(target: Object) -> list[tuple[Stage, NodesModifier]]:
    """List an object's modifiers that use our groups, each with its stage."""
    found = []
    for modifier in target.modifiers:
        if isinstance(modifier, NodesModifier) and (name := groups.recipe_name(modifier)):
            stage = _STAGES.get(name.split()[0], Stage.STYLE)
            if stage is not None and getattr(modifier.node_group, "is_modifier", False):
                found.append((stage, modifier))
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


def _put_in_order(target: Object, present: dict[Stage, NodesModifier]) -> None:
    modifiers = target.modifiers
    for later, earlier in pairwise(present[stage] for stage in sorted(present, reverse=True)):
        if (index := modifiers.find(earlier.name)) > (goal := modifiers.find(later.name)):
            earlier.use_pin_to_last = False
            modifiers.move(index, goal)


def _add(target: Object, stage: Stage, present: dict[Stage, NodesModifier]) -> NodesModifier:
    """Add an empty modifier for a stage, after ours of the earlier stages."""
    modifiers = target.modifiers
    modifier = modifiers.new(stage.modifier_name, "NODES")
    assert isinstance(modifier, NodesModifier)
    # On a curve it goes last: there it would turn the points into a mesh before hooks act.
    if target.type == "MESH" and len(modifiers) > 1:
        before = [modifiers.find(other.name) for at, other in present.items() if at < stage]
        modifiers.move(modifiers.find(modifier.name), max(before, default=-1) + 1)
    return modifier
