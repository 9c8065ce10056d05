"""Keeps a cable's modifier, or its bevel, in step with its settings."""

import math
from typing import TYPE_CHECKING, Any

from bpy.types import Object

from ...solver import CatenaryError
from ...styles import STYLES, groups
from ..cables import settings_of
from . import pole_modifier

if TYPE_CHECKING:
    from ..properties import CableSettings

_STYLE_GROUPS = {recipe.name for recipe in STYLES.values()}


def style_modifier(cable: Object) -> Any:
    return next((m for m in cable.modifiers if groups.recipe_name(m) in _STYLE_GROUPS), None)


def fit_modifier(cable: Object) -> None:
    """Give the cable the modifier for its style, ahead of the user's own."""
    if getattr(cable.data, "polygons", None):
        return  # The user has applied it.
    recipe = STYLES[settings_of(cable).style if cable.type == "MESH" else "LINE"]
    modifier: Any = style_modifier(cable)
    if modifier is None:
        modifier = cable.modifiers.new("Catenary", "NODES")
        # On a curve it goes last: there it would turn the points into a mesh before hooks act.
        if cable.type == "MESH" and len(cable.modifiers) > 1:
            cable.modifiers.move(
                cable.modifiers.find(modifier.name), pole_modifier.find(cable) is not None
            )
    if groups.recipe_name(modifier) != recipe.name:
        modifier.node_group = groups.node_group(recipe)


def dress(cable: Object, animated: "CableSettings") -> None:
    radius, settings = animated.radius, settings_of(cable)
    if not math.isfinite(radius):
        raise CatenaryError("The radius is not a number")
    if cable.type == "CURVE":
        _set_bevel(cable.data, radius if settings.style != "LINE" else 0.0, settings.sides)
    else:
        inputs = {"Radius": radius, "Sides": settings.sides, "Material": _material(cable)}
        _set_inputs(cable, inputs)
        if settings.source == "GUIDE":
            pole_modifier.fit(cable)


def pass_on_material(cable: Object) -> None:
    _set_inputs(cable, {"Material": _material(cable)})


def _material(cable: Object) -> Any:
    """A mesh that nodes make knows nothing of the object's slots, so it is told."""
    slots = cable.material_slots
    return slots[0].material if slots else None


def _set_inputs(cable: Object, values: dict[str, Any]) -> None:
    if modifier := style_modifier(cable):
        groups.set_inputs(modifier, values)


def _set_bevel(data: Any, radius: float, sides: int) -> None:
    resolution = min(max((sides - 4) // 2, 0), 32)
    if (data.bevel_depth, data.bevel_resolution) != (radius, resolution):
        data.bevel_depth, data.bevel_resolution = radius, resolution
