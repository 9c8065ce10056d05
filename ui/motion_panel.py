"""The Motion panel: how the cable swings and breaks as the timeline plays."""

from bpy.types import Context, UILayout

from ..scene.data.cable_settings import CableSettings
from ..scene.data.swing import Swing
from ..scene.models.elastic.physics import Physics
from . import base
from .base import CablePanel


class CATENARY_PT_motion(CablePanel):
    bl_label = "Motion"

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return base.is_offered(settings, "inertia")

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        swing = settings.view(Swing)
        if not swing.can_come_loose():  # A cable that breaks or is let go always swings.
            swing.show(layout, "inertia")
        if swing.has_inertia():
            # With a steady Wind, its direction is under Engineering.
            is_windy = settings.view(Physics).physics and swing.is_ever_on("wind_pressure")
            is_blown = swing.is_ever_on("gusts") and not is_windy
            swing.show(layout, "damping", "gusts", *["wind_direction"] * is_blown, "pre_roll")
        if settings.cable.type == "MESH" or swing.breaking_tension:
            swing.show(layout, "breaking_tension")
