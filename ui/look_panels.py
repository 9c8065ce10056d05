"""The Style and Hung Objects panels."""

from itertools import islice

from bpy.types import Context, UILayout

from .. import fields
from ..scene.data import record
from ..scene.data.cable_settings import CableSettings
from ..scene.data.stiffness import Stiffness
from ..scene.models.elastic.physics import Physics
from ..scene.sources.structures import has_knots, is_network
from ..styles import style_of
from ..styles.hung import Hung
from ..styles.kinks import Kinks
from ..styles.paint import Paint
from ..styles.taper import Taper
from . import base
from .base import CablePanel, fold, split

MAX_WEIGHTS_SHOWN = 20  # A script may add thousands, which would stall the sidebar.
# Settings whose defaults nearly always do. They are in closed sub-panels.
_DETAILS = "caps", "roll"
_PLACEMENT = "hung_align", "hung_margin", "hung_across"


class CATENARY_PT_style(CablePanel):
    bl_label = "Style"

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        style, paint = style_of(settings), settings.view(Paint)
        is_mesh = settings.cable.type == "MESH"
        names = style.fields() if is_mesh else ("sides", "caps") * style.has_surface
        style.show(layout, *(name for name in names if name not in _DETAILS))
        settings.show(layout, *["models_as_drawn"] * settings.models_as_drawn)
        if style.has_surface and (slots := settings.cable.material_slots):
            layout.prop(slots[0], "material", text="Material")
        details = ["viewport_detail"] * (is_mesh and not style.is_light)
        details += [name for name in names if name in _DETAILS]
        _draw_folded(layout, "Details", settings, details)

        layout.separator(factor=0.6, type="LINE")
        settings.show(layout, *settings.bundle_fields())
        if is_mesh and not style.is_arch:
            layout.separator(factor=0.6, type="LINE")
            _draw_kinks(layout, settings)
        if is_mesh and _palette_panel(settings) == "STRANDS":
            layout.separator(factor=0.6, type="LINE")
            _draw_palette(layout, paint)


class CATENARY_PT_hung(CablePanel):
    bl_label = "Hung Objects"

    @classmethod
    def applies(cls, settings: CableSettings) -> bool:
        return settings.cable.type == "MESH" or base.is_offered(settings, "weights")

    def draw_cable(self, context: Context, layout: UILayout, settings: CableSettings) -> None:
        if settings.cable.type == "MESH":
            _draw_hung(layout, settings)
        if base.is_offered(settings, "weights"):
            layout.separator(factor=0.6, type="LINE")
            _draw_weights(layout, settings.view(Physics))


def _draw_folded(layout: UILayout, title: str, settings: CableSettings, names: list[str]) -> None:
    """Draw settings in a sub-panel that starts closed, if there are any."""
    if names and (body := fold(layout, title.lower(), title)):
        settings.show(split(body), *names)


def _draw_kinks(layout: UILayout, settings: CableSettings) -> None:
    kinks, physics = settings.view(Kinks), settings.view(Physics)
    may_curl, is_on = physics.physics and physics.free_end, bool(kinks.kinks or kinks.curl)
    kinks.show(layout, "kinks", *["curl"] * bool(may_curl or kinks.curl), *["kink_size"] * is_on)
    is_thinned = style_of(settings).tapers or settings.view(Hung).hung != "NONE"
    if is_thinned or settings.is_packed() or settings.view(Taper).taper:
        settings.show(layout, "taper")


def _palette_panel(settings: CableSettings) -> str:
    """Return what the palette is shown beside: "HUNG", "STRANDS" or "NONE"."""
    if (use := settings.view(Paint).palette_use) != "NONE":
        return use
    if settings.view(Hung).hung != "NONE":
        return "HUNG"
    return "STRANDS" if settings.strands > 1 and style_of(settings).has_surface else "NONE"


def _draw_palette(layout: UILayout, paint: Paint) -> None:
    """Draw the Palette menu, and the colors if it is on."""
    paint.show(column := layout.column(), "palette_use")
    if paint.palette_use != "NONE":
        paint.show(column, "palette_size")
        row = fields.labelled(column, "Colors")
        for name in paint.palette():
            row.prop(paint.stored, name, text="")
        paint.show(column, *["palette_order"] * (paint.palette_size > 1))


def _draw_hung(layout: UILayout, settings: CableSettings) -> None:
    """Draw what hangs along the cable, and then its end pieces and clips."""
    hung, paint = settings.view(Hung), settings.view(Paint)
    along, jitter, ends, clips = hung.field_groups()
    has_joints = record.read(settings.cable).spans > 1 and not is_network(settings)
    may_part = has_joints and not settings.view(Stiffness).is_stiff()  # Stiff spans are joined.
    along = [name for name in along if may_part or name != "hung_across"]
    hung.show(layout, *(name for name in along if name not in _PLACEMENT))
    if _palette_panel(settings) == "HUNG":
        _draw_palette(layout, paint)
    _draw_folded(layout, "Placement", settings, [name for name in along if name in _PLACEMENT])
    _draw_folded(layout, "Irregularity", settings, jitter)
    layout.separator(factor=0.6, type="LINE")
    hung.show(layout, *ends, *clips * (has_joints or hung.clips))


def _draw_weights(layout: UILayout, settings: Physics) -> None:
    for index, weight in enumerate(islice(settings.weights, MAX_WEIGHTS_SHOWN)):
        column = layout.box().column(align=True)
        row = column.row(align=True)
        row.prop(weight.stored, "vertex" if has_knots(settings) else "place")
        row.operator("catenary.remove_weight", text="", icon="X").index = index
        weight.show(column, "mass", "object", *["slides"] * (not has_knots(settings)), align=True)
    if (hidden := len(settings.weights) - MAX_WEIGHTS_SHOWN) > 0:
        layout.label(text=f"And {hidden:,} more")
    layout.operator("catenary.add_weight", icon="ADD")
