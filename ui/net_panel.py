"""A net's guide and pins, or the structure between a cable's anchors."""

from typing import Any

from ..scene.appearance.inputs import has_faces
from ..scene.sources.structures import SETTINGS
from .base import CablePanel


class CATENARY_PT_net(CablePanel):
    bl_label = "Net and Structure"

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        column = layout.column()
        if settings.source == "NET":
            column.prop(settings, "guide")
            if settings.guide:
                column.prop_search(settings, "pin_group", settings.guide, "vertex_groups")
            column.prop(settings, "shell")
        else:
            for name in ("structure", *SETTINGS.get(settings.structure, ())):
                column.prop(settings, name)
        if has_faces(settings):
            column.prop(settings, "face_material")


CLASSES = (CATENARY_PT_net,)
