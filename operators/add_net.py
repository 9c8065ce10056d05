from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.data.cables import is_cable
from ..scene.edit import makers
from ..solver import CatenaryError
from .base import AddOperator
from .maker import ONCE


class CATENARY_OT_add_net(AddOperator):
    """Hang the active mesh's edges as a net, held by a vertex group or by the selected vertices"""

    bl_idname = "catenary.add_net"
    bl_label = "Add Net"
    takes = ("length_factor", "style")

    pin_group: StringProperty(
        name="Pins", description="A vertex group. Empty takes the selected vertices", **ONCE
    )
    turned_over: BoolProperty(
        name="Turn Over", description="Let it hang upward, with its faces as a vault's shell"
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_ready = context.mode == "EDIT_MESH" and not cls.why_not(context)
        return is_ready or super().poll(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        guide = context.active_object
        return (
            ""
            if guide and guide.type == "MESH" and not is_cable(guide)
            else "Make a mesh the active object"
        )

    def run(self, context: Context) -> None:
        guide: Any = context.active_object
        was_editing, group = context.mode == "EDIT_MESH", guide.vertex_groups.active
        if group and not was_editing and not self.properties.is_property_set("pin_group"):
            self.pin_group = group.name
        given = self.given("length_factor", "style")
        given["gravity"] = (0, 0, 1 if self.turned_over else -1)
        if was_editing:
            bpy.ops.object.mode_set(mode="OBJECT")
        try:
            selection.select(makers.net(guide, self.pin_group or None, "Net", "MESH", given))
        except CatenaryError:
            if was_editing:
                bpy.ops.object.mode_set(mode="EDIT")
            raise
        self.report(
            {"INFO"}, f'The guide "{guide.name}" still renders. Hide it if it is in the way'
        )
