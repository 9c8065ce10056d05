"""The viewport overlay: a span's measurements, tension colours, and faulty spans in red."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty
from bpy.types import Context, Object, Panel

from ..scene.data import record
from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_readable
from ..scene.models.elastic.physics import Physics
from ..scene.update import watch
from ..scene.viewport import drawing, drawn_spans, readouts
from ..scene.viewport.view import View
from ..scene.viewport.window import present
from . import gizmos

# The most cables, and the most spans of each, that are marked as faulty. More would slow redraws.
MAX_CABLES = 50
MAX_SPANS = 20_000
_SCENE: Any = bpy.types.Scene
_POPOVER: Any = bpy.types.VIEW3D_PT_overlay_object
_draw_handlers: list[object] = []


def _is_on(context: Any) -> bool:
    return context.scene.catenary_overlay and context.space_data.overlay.show_overlays


def _active_span(context: Context, view: View) -> tuple[Object, drawn_spans.DrawnSpans, int] | None:
    """Return the active cable, its drawn spans, and the number of the span to annotate.

    That is the one whose handle was last under the pointer, or else the one nearest the view's
    centre.
    """
    cable = context.active_object
    if not (is_readable(cable) and cable.select_get() and cable.visible_get()):
        return None
    found = drawn_spans.of(cable) if context.mode == "OBJECT" else None
    if found is None or not (spans := drawn_spans.nearby(found, view).tolist()):
        return None
    span = gizmos.hovered.get(cable.session_uid, -1)
    return cable, found, span if span in spans else spans[0]


def _draw_in_world() -> None:
    context: Any = bpy.context
    if not _is_on(context):
        return
    view = View.of(context.region)
    for cable in watch.flagged_cables(MAX_CABLES):
        if cable.visible_get(viewport=context.space_data) and (found := drawn_spans.of(cable)):
            rows = np.flatnonzero(found.status)[:MAX_SPANS]
            chords = np.stack((found.starts[rows], found.ends[rows]), 1)
            drawing.polylines(chords, drawing.WARNING, 4)
            marks = np.reshape(record.read(cable).figures.get("marks", ()), (-1, 3))
            drawing.marks(view, marks, drawing.CROSS, drawing.WARNING, 10)
    if active := _active_span(context, view):
        cable, found, span = active
        if settings_of(cable).view(Physics).show_tension:
            for segments, colour in readouts.tension_bands(cable):
                drawing.polylines(segments, colour, 6)
        drawing.marks(view, [found.lowest_point[span]], drawing.TICK, drawing.NEXT, 12)


def _draw_text() -> None:
    context = bpy.context
    view = View.of(context.region)
    if _is_on(context) and (active := _active_span(context, view)):
        cable, found, span = active
        pixel = view.project(drawn_spans.belly(cable, found, span))
        colour = (1.0, 0.45, 0.4, 1.0) if found.status[span] else drawing.NEXT
        if np.isfinite(pixel).all():
            lines = readouts.span_caption(cable, found, span)
            drawing.label(pixel, lines, colour)


def _draw_in_popover(panel: Panel, context: Context) -> None:
    present(panel.layout).prop(context.scene, "catenary_overlay", text="Cable Measurements")


def attach() -> None:
    """Add the scene's Overlay and Gizmos switches, and install the draw handlers."""
    _SCENE.catenary_overlay = BoolProperty(
        name="Overlay",
        description="Show the active span's measurements, and spans that are too short in red",
        default=True,
        options=set(),
    )
    _SCENE.catenary_gizmos = BoolProperty(
        name="Gizmos", description="Show handles on the active cable", default=True, options=set()
    )
    for draw, stage in ((_draw_in_world, "POST_VIEW"), (_draw_text, "POST_PIXEL")):
        _draw_handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))
    _POPOVER.append(_draw_in_popover)


def detach() -> None:
    """Undo `attach`."""
    _POPOVER.remove(_draw_in_popover)
    while _draw_handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_draw_handlers.pop(), "WINDOW")
    del _SCENE.catenary_overlay, _SCENE.catenary_gizmos
