from typing import Any

from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context

from ..scene.data import record, selection
from ..scene.data.cable_settings import settings_of
from ..scene.edit import makers
from ..scene.update import messages
from ..styles.arch import Arch
from .base import AddOperator, selected
from .maker import ONCE

_LOOK = ("arch_form", "stones", "weighted", "foot_ratio")


class CATENARY_OT_add_arch(AddOperator):
    """Stand a live arch on the selected objects: a hanging cable, turned over"""

    bl_idname = "catenary.add_arch"
    bl_label = "Add Arch"
    takes = ("length", "radius", "arch_form", "stones", "weighted", "foot_ratio")
    forgets = ("radius",)

    by: EnumProperty(
        name="By",
        description="What decides the curve",
        items=[
            ("HEIGHT", "Height", "The crown's height above the line between the feet"),
            ("LENGTH", "Length", "The length along the centre line"),
        ],
        **ONCE,
    )
    height: FloatProperty(
        name="Height",
        description="Above the line between the feet",
        min=0,
        max=1e12,
        unit="LENGTH",
        precision=4,
        **ONCE,
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more for its feet"

    def run(self, context: Context) -> None:
        is_set, given = self.properties.is_property_set, self.given(*_LOOK)
        if is_set("length") and not is_set("by"):
            self.by = "LENGTH"
        if self.by == "LENGTH":
            given["length"] = self.length
        elif is_set("height"):
            given["sag"] = self.height
        if is_set("radius"):
            given["radius"] = self.radius
        feet = makers.in_route_order(selected(context), context.active_object, "PATH")
        selection.select(arch := makers.arch(feet, "Arch", given))

        last = record.read(arch)
        self.by, self.radius = self.by, settings_of(arch).radius
        if self.by == "LENGTH":
            self.height = last.sag
        else:
            self.height, self.length = settings_of(arch).sag, last.length / last.spans
        if warning := messages.warning(arch):
            self.report({"WARNING"}, warning)

    def draw(self, _: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.row().prop(self, "by", expand=True)
        for name in (self.by.lower(), "radius", *_LOOK[: 4 if self.value(Arch.weighted) else 3]):
            layout.prop(self, name)
