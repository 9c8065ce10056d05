"""The Engineering panel: real conductors, stretch, weather, tension and clearance."""

from bpy.types import Context, UILayout

from ..scene.data import record
from ..scene.data.cable_settings import CableSettings
from ..scene.models.elastic.physics import Physics
from ..scene.viewport import readouts
from . import base
from .base import CablePanel, section


class CATENARY_PT_engineering(CablePanel):
    bl_label = "Engineering"

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return base.is_offered(settings, "Physics")

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        physics = settings.view(Physics)
        physics.show(layout, "physics")
        layout.operator_menu_enum("catenary.set_material", "material", icon="PRESET")
        if physics.physics:
            _draw_loads(layout, physics)
            _draw_results(section(layout, "Tension and Clearance"), physics)
        layout.operator("catenary.export_table", icon="EXPORT")


def _draw_loads(layout: UILayout, physics: Physics) -> None:
    """Draw the material and the weather. A setting that needs another shows once that is on."""
    physics.show(layout, "weight", "stiffness")
    temperatures = ["reference_temperature", "temperature"] * physics.is_ever_on("expansion")
    physics.show(layout, "expansion", *temperatures)
    is_exposed = any(map(physics.is_ever_on, ("ice", "wind_pressure", "gusts")))
    physics.show(layout, "ice", "wind_pressure", *["diameter"] * is_exposed)
    if physics.is_ever_on("wind_pressure"):
        physics.show(layout, "wind_direction")


def _draw_results(layout: UILayout, physics: Physics) -> None:
    """Draw the tensions and the clearance of the last solve, and the settings for those."""
    figures = record.read(physics.cable).figures
    if rows := readouts.physics_rows(figures):
        column = layout.box().column(align=True)
        for name, value in rows.items():
            row = column.split(factor=0.5)
            row.alert = name == "Clearance" and bool(figures.get("marks"))
            row.label(text=name)
            row.label(text=value, translate=False)
    limit = ["clearance_limit"] * bool(physics.clearance_terrain)
    physics.show(layout, "show_tension", "clearance_terrain", *limit)
