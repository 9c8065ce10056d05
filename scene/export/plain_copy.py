"""A copy of a cable that keeps its modifiers, for what is to play without the extension."""

from typing import Any

from bpy.types import Object

from ...styles import groups, versions
from ..appearance import review, stack
from ..appearance.inputs import Look
from ..data.cables import data_of
from ..data.context import EvalContext
from ..geometry.lines import Lines


def of(cable: Object, name: str, context: EvalContext, is_planar: bool = True) -> Object:
    """Return a copy with data and keys of its own, in no collection. It is still a cable.

    Unless it `is_planar`, it gets the groups that can follow any line.
    """
    data: Any = data_of(cable).copy()
    copy = cable.copy()
    if cable.override_library:
        cable.override_library.is_system_override = False  # Or hiding it would not be saved.
        copy.make_local()
    for modifier in filter(stack.is_idle, cable.modifiers):
        copy.modifiers.remove(copy.modifiers[modifier.name])
    stack.fit(copy, {stack.Place.PREVIEW: None})
    copy.data = data
    copy.name = data.name = name
    for animation in (copy.animation_data, data.animation_data):
        if animation and animation.action:
            animation.action = animation.action.copy()
    if not is_planar and cable.type == "MESH":
        look = Look(cable, context)
        inputs = look.inputs() | {"Vertex Limit": review.vertex_limit(look, Lines(cable))}
        for modifier in stack.fit(copy, look.recipes("MESH")).values():
            groups.set_inputs(modifier, inputs)
    return copy


def render_in_place_of(cable: Object, copy: Object) -> None:
    """Both would show in a render, and on a farm the live one would stand still."""
    set_rendered(copy, True)
    set_rendered(cable, False)


def set_rendered(obj: Object, is_rendered: bool) -> None:
    """Show an object in renders as its keys say, or hide it whatever they say."""
    obj.hide_render = not is_rendered
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    for curve in (*versions.action_curves(obj), *drivers):
        if curve.data_path == "hide_render":
            curve.mute = not is_rendered
