"""A copy of a cable that keeps its modifiers, for what is to play without the extension."""

from typing import Any

from bpy.types import Object

from ...styles import groups, versions
from ..appearance import review, stack
from ..appearance.inputs import Look
from ..data.cables import data_of
from ..data.context import EvalContext
from ..geometry.lines import Lines
from ..update import substitutes


def of(cable: Object, name: str, context: EvalContext, is_planar: bool = True) -> Object:
    """Return a copy that renders, with its own data and keys, in no collection. It is a cable yet.

    Unless it `is_planar`, it gets the groups that can follow any line.
    """
    data: Any = data_of(cable).copy()
    copy = cable.copy()
    if cable.override_library:
        copy.make_local()
    for modifier in filter(stack.is_idle, cable.modifiers):
        copy.modifiers.remove(copy.modifiers[modifier.name])
    stack.fit(copy, {stack.Place.PREVIEW: None})
    copy.data = data
    copy.name = data.name = name
    for owner in (copy, data):
        versions.own_action(owner)
    substitutes.show_as_before(copy, cable)
    copy.hide_render = copy.hide_viewport = False
    if not is_planar and cable.type == "MESH":
        look = Look(cable, context)
        inputs = look.inputs() | {"Vertex Limit": review.vertex_limit(look, Lines(cable))}
        for modifier in stack.fit(copy, look.recipes("MESH")).values():
            groups.set_inputs(modifier, inputs)
    return copy
