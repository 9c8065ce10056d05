"""Keeps the modifier that instances a guide's poles in step with the cable's settings."""

from typing import Any

from bpy.types import Object

from ...styles import groups, poles
from ..cables import settings_of
from ..sources.guide_poles import pole_of


def find(cable: Object) -> Any:
    ours = (m for m in cable.modifiers if (groups.recipe_name(m) or "").startswith(poles.PREFIX))
    return next(ours, None)


def fit(cable: Object) -> None:
    settings = settings_of(cable)
    pole = pole_of(cable)
    modifier: Any = find(cable)
    if pole is None:
        if modifier:
            cable.modifiers.remove(modifier)
        return

    if isinstance(pole, Object):
        parts = [entry.object for entry in settings.wiring.in_use("parts")]
        recipe = poles.recipe(len(parts))
        inputs: dict[str, Any] = {"Pole": pole}
        for number, part in enumerate(parts):
            inputs[poles.part_input(number)] = part
            inputs[poles.whole_input(number)] = not _is_generated(part)
    else:
        recipe, inputs = poles.recipe(None), {"Collection": pole}
    if modifier is None:
        modifier = cable.modifiers.new("Catenary Poles", "NODES")
        cable.modifiers.move(cable.modifiers.find(modifier.name), 0)
    if groups.recipe_name(modifier) != recipe.name:
        modifier.node_group = groups.node_group(recipe)
    groups.set_inputs(modifier, inputs)


def _is_generated(part: Object | None) -> bool:
    """What an object generates vanishes from its instances when it is hidden, so that is copied."""
    if part is None:
        return False
    has_nodes = any(modifier.type == "NODES" for modifier in part.modifiers)
    return has_nodes or part.type in ("CURVE", "SURFACE", "FONT") or bool(part.instance_collection)
