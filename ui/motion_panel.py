"""The Motion panel: how the cable swings and breaks as the timeline plays."""

from bpy.types import Context, UILayout

from ..scene.data.cable_settings import CableSettings
from ..scene.data.swing import Swing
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
            is_blown = swing.is_ever_on("gusts")
            swing.show(layout, "damping", "gusts", *["wind_direction"] * is_blown, "pre_roll")
        if settings.cable.type == "MESH" or swing.breaking_tension:
            swing.show(layout, "breaking_tension")
