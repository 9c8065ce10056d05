"""Nets on a guide, and ready-made structures."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ..scene import makers, messages, selection
from ..scene.cables import is_cable
from ..scene.shared_properties import shared
from ..solver import CatenaryError
from .base import CatenaryOperator, selected
from .maker import ONCE


class CATENARY_OT_add_net(CatenaryOperator):
    """Hang the active mesh's edges as a net, held by a vertex group or by the selected vertices"""

    bl_idname = "catenary.add_net"
    bl_label = "Add Net"

    pin_group: StringProperty(
        name="Pins", description="A vertex group. Empty takes the selected vertices", **ONCE
    )
    length_factor: shared("length_factor")
    style: shared("style")
    turned_over: BoolProperty(
        name="Turn Over", description="Let it hang upward, with its faces as a vault's shell"
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_ready = context.mode == "EDIT_MESH" and not cls.why_not(context)
        return (
            is_ready
            or (cls.just_ran(context) and is_cable(context.active_object))
            or super().poll(context)
        )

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
        given = {"length_factor": self.length_factor, "style": self.style}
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


class CATENARY_OT_add_structure(CatenaryOperator):
    """Build a spider web, an overhead line or a bridge between the selected objects"""

    bl_idname = "catenary.add_structure"
    bl_label = "Add Structure"

    structure: EnumProperty(
        name="Structure",
        description="What to build",
        items=[
            ("WEB", "Spider Web", "Between three objects or more"),
            ("OVERHEAD", "Overhead Line", "Along a row of poles"),
            ("BRIDGE", "Bridge", "From the top of one tower to the next"),
        ],
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (cls.just_ran(context) and is_cable(context.active_object)) or super().poll(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more"

    def run(self, context: Context) -> None:
        given = {
            "structure": self.structure,
            "route": "LOOP" if self.structure == "WEB" else "PATH",
        }
        anchors = makers.without_pole_parts(selected(context))
        anchors = makers.in_route_order(anchors, context.active_object, given["route"])
        name = {"OVERHEAD": "Overhead Line"}.get(self.structure, self.structure.title())
        selection.select(made := makers.through_anchors(anchors, None, name, "MESH", given))
        if warning := messages.warning(made):
            self.report({"WARNING"}, warning)
