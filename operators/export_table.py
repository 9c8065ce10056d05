from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ExportHelper

from ..scene.data.cables import is_cable
from ..scene.export import span_table
from .base import CatenaryOperator, chosen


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
        cables = list(filter(is_cable, chosen(context)))
        rows = span_table.write(cables, bpy.path.abspath(self.filepath))
        self.report({"INFO"}, f"Saved {rows:,} span{'s' * (rows > 1)}")
