"""The panels that sources, structures and models fill themselves."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..scene.data.cable_settings import CableSettings
from ..scene.data.cables import stored_settings
from ..scene.models import MODELS
from ..scene.models.model import Model
from ..scene.sources import SOURCES, source_of
from ..scene.sources.structures import sheet_of, structure_of
from .base import CablePanel


class CATENARY_UL_anchors(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _data: object,
        item: Any,
        _icon: int,
        _active: object,
        _name: str,
        index: int,
    ) -> None:
        row = layout.split(factor=0.15)  # The number leaves a place to click that selects the row.
        row.label(text=str(index))
        if item.kind == "POINT":
            row.label(text="Point", icon="WORLD")
        else:
            row.prop(item, "object", text="")


class SourcePanel(CablePanel):
    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return source_of(settings).title == cls.bl_label

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        source_of(settings).draw(layout)


class CATENARY_PT_structure(CablePanel):
    bl_label = "Structure"

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return not source_of(settings).is_tied

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        settings.show(layout, "structure")
        structure_of(settings).draw(layout)
        settings.show(layout, *["face_material"] * bool(sheet_of(settings)))


class ModelPanel(CablePanel):
    model: type[Model]

    def draw_header(self, context: Context) -> None:
        if self.layout and self.model.toggle and context.active_object:
            self.layout.prop(stored_settings(context.active_object), self.model.toggle, text="")

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        settings.view(self.model).draw(layout)


def of_sources() -> list[type]:
    """Make a panel for each title among the sources."""
    titles = dict.fromkeys(source.title for source in SOURCES.values())
    return [_panel(SourcePanel, title) for title in titles if title]


def of_models() -> list[type]:
    """Make a panel for each model that has a title."""
    return [_panel(ModelPanel, model.title, model=model) for model in MODELS if model.title]


def _panel(base: type[CablePanel], title: str, **more: object) -> type:
    return type(f"CATENARY_PT_{title.split()[0].lower()}", (base,), {"bl_label": title, **more})
