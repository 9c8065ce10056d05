"""What the sidebar's panels have in common."""

import textwrap
from typing import Any

from bpy.types import Context, Panel

from ..scene.data.cables import FORMAT_VERSION, is_cable, settings_of

# At an interface scale of 1: the width of an average letter, and what margins and an icon take.
LETTER_PIXELS, MARGIN_PIXELS = 6.2, 85


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Catenary"


class CablePanel(SidebarPanel):
    """A sub-panel for the active cable."""

    bl_parent_id = "CATENARY_PT_main"
    bl_options = {"DEFAULT_CLOSED"}
    sources: tuple[str, ...] = ()
    """The sources of spans that it is for, if not all."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cable: Any = context.active_object
        return shows_settings(cable) and (
            not cls.sources or settings_of(cable).source in cls.sources
        )

    def draw(self, context: Context) -> None:
        cable: Any = context.active_object
        self.draw_cable(context, split(self.layout), cable, settings_of(cable))

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        raise NotImplementedError


def shows_settings(obj: Any) -> bool:
    return is_cable(obj) and settings_of(obj).format_version <= FORMAT_VERSION


def split(layout: Any) -> Any:
    layout.use_property_split = True
    layout.use_property_decorate = False
    return layout


def paragraph(context: Any, layout: Any, text: str, icon: str = "INFO") -> None:
    """Labels do not wrap by themselves."""
    pixels = context.region.width / context.preferences.system.ui_scale - MARGIN_PIXELS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(text, max(12, int(pixels / LETTER_PIXELS)))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
