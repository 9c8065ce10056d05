"""Keeps the modifier that instances a guide's poles in step with the cable's settings."""

from typing import Any

from bpy.types import Object

from ...styles import groups, poles
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..sources.guide_poles import pole_of
from . import parts, stack


def fit(cable: Object) -> None:
    pole = pole_of(cable)
    if pole is None or any(parts.holds(each, cable) for each in (pole, *_family(cable)) if each):
        stack.fit(cable, {stack.POLES: None})
        return
    if isinstance(pole, Object):
        family = _family(cable)
        recipe = poles.recipe(len(family))
        inputs: dict[str, Any] = {"Pole": pole}
        for number, part in enumerate(family):
            inputs[poles.part_input(number)] = part
            inputs[poles.whole_input(number)] = not parts.is_generated(part)
    else:
        recipe, inputs = poles.recipe(None), {"Collection": pole}
    groups.set_inputs(stack.fit(cable, {stack.POLES: recipe})[stack.POLES], inputs)


def triangles(cable: Object, context: EvalContext) -> int:
    """Of one pole."""
    pole = pole_of(cable)
    family = _family(cable) if isinstance(pole, Object) else [pole]
    return sum(parts.triangles(part, context) for part in family)


def _family(cable: Object) -> list[Object]:
    return [entry.object for entry in settings_of(cable).wiring.in_use("parts")]
