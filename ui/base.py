"""What the sidebar's panels have in common."""

import textwrap
from typing import Literal

from bpy.types import Context, Panel, UILayout

from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.cables import is_readable
from ..scene.models import features
from ..scene.viewport.window import present, ui_scale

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

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_readable(cable := context.active_object) and cls.applies(settings_of(cable))

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        """Whether the panel is for this cable."""
        return True

    def draw(self, context: Context) -> None:
        if is_readable(cable := context.active_object):
            self.draw_cable(context, split(self.layout), settings_of(cable))

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        """Fill the panel."""
        raise NotImplementedError


def split(layout: UILayout | None) -> UILayout:
    """Return the layout, set to draw labels left of their fields."""
    layout = present(layout)
    layout.use_property_split = True
    layout.use_property_decorate = False
    return layout


def section(layout: UILayout, title: str) -> UILayout:
    """Start a group of fields under a heading."""
    layout.separator(factor=0.6, type="LINE")
    (column := layout.column()).label(text=title)
    return column


def fold(layout: UILayout, name: str, title: str) -> UILayout | None:
    """Draw a heading that starts closed. Return the layout under it, or None while it is closed."""
    header, body = layout.panel(f"catenary_{name}", default_closed=True)
    header.label(text=title)
    return body


def paragraph(
    context: Context, layout: UILayout, text: str, icon: Literal["INFO", "ERROR"] = "INFO"
) -> None:
    """Draw a text wrapped to the sidebar's width, which a label does not do by itself."""
    pixels = present(context.region).width / ui_scale() - MARGIN_PIXELS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(text, max(12, int(pixels / LETTER_PIXELS)))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def is_offered(settings: CableSettings, feature: str) -> bool:
    """Whether it could be given a feature, or has it on, which must be there to turn off."""
    is_idle = features.barred_by(settings, feature) or features.asks(settings, "arch")
    return not is_idle or features.asks(settings, feature)


def show_offered(layout: UILayout, settings: CableSettings, **names: str) -> None:
    """Draw those settings, each given with its feature, that are offered."""
    settings.show(
        layout, *(name for name, feature in names.items() if is_offered(settings, feature))
    )
