"""The buttons of the Physics panel."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ExportHelper

from ..scene import list_edits, record
from ..scene.cables import is_cable, settings_of
from ..scene.outputs import span_table
from ..scene.physics.conditions import GRAVITY
from ..scene.physics.materials import MATERIALS
from ..scene.world import World
from .base import CableOperator, CatenaryOperator, selected


class CATENARY_OT_set_material(CableOperator):
    """Give the selected cables the weight, stiffness, expansion and diameter of a real one"""

    bl_idname = "catenary.set_material"
    bl_label = "Cable Material"

    material: EnumProperty(
        name="Material",
        description="The kind of cable",
        items=[
            (name, m.label, f"{m.weight} N/m, EA {m.stiffness / 1e6:g} MN")
            for name, m in MATERIALS.items()
        ],
    )

    def run(self, context: Context) -> None:
        self.for_each_selected(context, lambda cable: list_edits.set_material(cable, self.material))


class CATENARY_OT_add_weight(CableOperator):
    """Hang a weight from the active cable, as heavy as one of its spans"""

    bl_idname = "catenary.add_weight"
    bl_label = "Add Weight"

    def run(self, context: Context) -> None:
        cable = self.active(context)
        settings, last = settings_of(cable), record.read(cable)
        spans = max(last.spans, 1)
        mass = settings.weight * last.length * World().metres_per_unit / spans / GRAVITY
        place = (0.5 / spans + 0.382 * len(settings.weights)) % 1
        list_edits.add_weight(cable, place, min(float(f"{mass:.2g}"), 1e12), None, False)


class CATENARY_OT_remove_weight(CableOperator):
    """Take this weight off the cable"""

    bl_idname = "catenary.remove_weight"
    bl_label = "Remove Weight"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(description="Its place in the list", min=0)

    def run(self, context: Context) -> None:
        list_edits.remove_weight(self.active(context), self.index)


class CATENARY_OT_export_table(CatenaryOperator, ExportHelper):
    """Save the length, sag, tensions and clearance of each span of the selected cables"""

    bl_idname = "catenary.export_table"
    bl_label = "Export Span Table"
    bl_options = set()
    filename_ext = ".csv"

    filter_glob: StringProperty(
        description="The files to list", default="*.csv", options={"HIDDEN"}
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if is_cable(context.active_object) else "Make a cable the active object"

    def run(self: Any, context: Context) -> None:
        chosen: list[Any] = list(dict.fromkeys((context.active_object, *selected(context))))
        rows = span_table.write(list(filter(is_cable, chosen)), bpy.path.abspath(self.filepath))
        self.report({"INFO"}, f"Saved {rows:,} span{'s' * (rows > 1)}")
