"""Several cables at once, and the way from an anchor to its cables."""

from typing import Any

from bpy.types import Context, UILayout

from ..scene.data import modes
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.cables import is_readable
from ..scene.update import watch
from .base import CablePanel

MOST_LISTED = 8


def draw_cables_on(layout: Any, anchor: Any) -> bool:
    """Return whether there are any."""
    cables, count = watch.cables_on_active(anchor, MOST_LISTED)
    if not cables:
        return False
    box = layout.box()
    box.use_property_split = False
    box.label(text="Cables on This Anchor")
    for cable in filter(is_readable, cables):
        settings, column = settings_of(cable), box.column(align=True)
        button = column.operator("catenary.select_cables", text=cable.name, translate=False)
        button.name = cable.name
        column.prop(settings.stored, modes.MODES[settings.mode].setting)
    if count > 1:
        box.operator("catenary.select_cables", text=f"Select All {count:,}")
    return True


class CATENARY_PT_viewport(CablePanel):
    bl_label = "Selection and Viewport"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        column = layout.column()
        column.operator("catenary.select_anchors", icon="RESTRICT_SELECT_OFF")
        column.operator("catenary.copy_settings", icon="COPYDOWN")
        column = layout.column(heading="Show")
        column.prop(context.scene, "catenary_gizmos")
        column.prop(context.scene, "catenary_overlay")


CLASSES = (CATENARY_PT_viewport,)
